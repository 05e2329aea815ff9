"""Keeps what measurements compute in the cache folder, so that a second run is quick."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from django.core.files.base import ContentFile

from catalog.indexing.methods import Extractor
from catalog.photos.services import picture_key
from catalog.storage import AtomicFileStorage
from retrieval.photos import WHOLE, decode
from retrieval.surface.weights import cache_folder


def path_of(maker: str, key: str) -> Path:
    """`maker` names what computed it, with its version, as `Extractor.name` does."""
    return cache_folder() / "features" / maker.replace(":", "-") / key


def kept(maker: str, key: str, compute: Callable[[], bytes]) -> bytes:
    if (path := path_of(maker, key)).exists():
        return path.read_bytes()
    AtomicFileStorage(path.parent).save(path.name, ContentFile(data := compute()))
    return data


def key_of(content: bytes) -> str:
    """The `Photo.key` that a picture file has in the catalogue."""
    return picture_key(hashlib.sha256(content).hexdigest(), WHOLE)


def features_of(content: bytes, source: Extractor) -> np.ndarray:
    return source.unpack(kept(source.name, key_of(content), lambda: source.pack(source.compute(decode(content).rgb))))
