"""The search methods, as the catalogue stores and offers them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from django.conf import settings
from django.core.management import CommandError

from catalog.ids import newest_id
from catalog.models import MethodSwitch, Photo
from retrieval import surface
from retrieval.descriptors import DESCRIPTORS
from retrieval.runtime import in_picture_pool

SURFACE = "surface"
VIEWS = "surface-views"
"""The simulated photos that calibration learns from. They are queued and stored like a method's features."""

TITLES = {SURFACE: "Standard"} | {name: method.title for name, method in DESCRIPTORS.items()}


@dataclass(frozen=True)
class Extractor:
    name: str
    """Includes the version, so that features of an older one are never mistaken for current ones."""
    compute: Callable[[np.ndarray], np.ndarray]
    dtype: type

    def pack(self, features: np.ndarray) -> bytes:
        return features.astype(self.dtype).tobytes()

    def unpack(self, data: bytes | memoryview) -> np.ndarray:
        return np.frombuffer(data, self.dtype)


def network(for_pool: bool = False) -> surface.Network:
    """A lone photo is spread over the cores. A pool's threads have a core each, and would only hinder one another."""
    return surface.load_network(1 if for_pool or in_picture_pool() else settings.THREADS)


def extractor(method: str) -> Extractor:
    if method == SURFACE:
        return Extractor(f"{method}:{surface.VERSION}", lambda rgb: surface.describe(network(), rgb), np.float16)
    if method == VIEWS:
        name = f"{method}:{surface.VERSION}.{surface.VIEWS_VERSION}"
        return Extractor(name, lambda rgb: surface.describe_views(network(), rgb), np.float16)
    descriptor = DESCRIPTORS[method].descriptor
    return Extractor(f"{method}:{descriptor.version}", descriptor.describe, np.float32)


def model_family() -> str:
    """Begins the name of every stored model that today's features can be searched with."""
    return f"{extractor(VIEWS).name}."


def model_name() -> str:
    return f"{model_family()}{surface.MODEL_VERSION}"


def enabled_methods() -> list[str]:
    if published_are_outgrown():
        return [SURFACE]
    off = set(MethodSwitch.objects.filter(on=False).values_list("method", flat=True))
    return [method for method in TITLES if method == SURFACE or method not in off]


def published_are_outgrown() -> bool:
    """Each process holds a published method's every vector, and each search reads them all."""
    most = settings.PUBLISHED_METHOD_PHOTOS
    return newest_id(Photo) > most and Photo.objects.order_by()[most:].exists()


def refuse_if_outgrown(method: str) -> None:
    """Only a command can get this far, as no screen offers such a method."""
    if method != SURFACE and published_are_outgrown():
        raise CommandError(
            f"{method} is searched row by row in memory, so it is limited to {settings.PUBLISHED_METHOD_PHOTOS:,} "
            f"photos. Use {SURFACE}, or raise SWATCHFINDER_PUBLISHED_METHOD_PHOTOS."
        )
