"""The copies of a photo that browsers get. Originals are never served, as they may carry a position."""

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from catalog.models import Photo
from retrieval.photos import WORKING_SIDE, Crop, Picture, decode, encode_jpeg, shrunk

SHORT_SIDES = {"thumbnail": 384, "large": 1280}


def read_picture(photo: Photo, side: int = WORKING_SIDE) -> Picture:
    with default_storage.open(photo.original.name) as file:
        return decode(file.read(), Crop.parse(photo.crop), side)


def rendition_name(key: str, size: str) -> str:
    return f"renditions/{key[:2]}/{key}-{size}.jpg"


def save_rendition(key: str, size: str, rgb: np.ndarray) -> None:
    default_storage.save(rendition_name(key, size), ContentFile(encode_jpeg(shrunk(rgb, SHORT_SIDES[size]))))
