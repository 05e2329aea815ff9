"""The picture that a session started from, and its features."""

import numpy as np
from django.core.files.storage import default_storage

from catalog.indexing.methods import extractor
from catalog.indexing.vectors import stored_features
from catalog.models import Photo
from catalog.photos.renditions import read_picture
from catalog.storage import save_jpeg
from retrieval.photos import WORKING_SIDE, Crop, decode, encode_jpeg
from search.errors import SearchError
from search.models import QueryFeatures, SearchSession
from search.ranking import describe

KEPT_SIDE = 720
"""Just under a quarter of a 12 MP photo's short side, which JPEG decodes several times faster than a half."""
KEPT_SLACK = 1.1
LARGEST_KEPT_SIDE = 1440
"""For photos that the browser has shrunk to this already. The detail serves tight crops and zoom."""


def keep_photo(session: SearchSession, rgb: np.ndarray) -> None:
    session.photo = save_jpeg(f"queries/{session.pk.hex[:2]}/{session.pk.hex}", encode_jpeg(rgb, 90))


def kept_jpeg(session: SearchSession) -> bytes:
    """Raises `SearchError` once the photo has expired."""
    if not session.photo or not default_storage.exists(session.photo.name):
        raise SearchError("The photo of this search is no longer kept. Take a new one.")
    with default_storage.open(session.photo.name) as file:
        return file.read()


def read_query_photo(session: SearchSession, crop: str, side: int = WORKING_SIDE) -> np.ndarray:
    return decode(kept_jpeg(session), Crop.parse(crop), side).rgb


def describe_catalogue_picture(key: str, method: str) -> np.ndarray:
    if (features := stored_features(method, [key]).get(key)) is not None:
        return features
    if not (photo := Photo.objects.filter(key=key).first()):
        raise SearchError("The picture that this search started from has been deleted.")
    return describe(read_picture(photo).rgb, method)


def query_features(session: SearchSession, crop: str, method: str) -> np.ndarray:
    """Return the features of a session's picture. Only a new crop, method or extractor version needs inference."""
    source = extractor(method)
    if stored := session.features.filter(crop=crop, extractor=source.name).first():
        return source.unpack(stored.data)
    if session.photo_key:
        features = describe_catalogue_picture(session.photo_key, method)
    else:
        features = describe(read_query_photo(session, crop), method)
    keep_features(session, crop, method, features)
    return features


def keep_features(session: SearchSession, crop: str, method: str, features: np.ndarray) -> None:
    source = extractor(method)
    row = QueryFeatures(session=session, crop=crop, extractor=source.name, data=source.pack(features))
    QueryFeatures.objects.bulk_create([row], ignore_conflicts=True)
