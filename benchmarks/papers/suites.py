"""A suite as arrays: its pictures by row number, and their features."""

import hashlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from tqdm import tqdm

from catalog.indexing.methods import Extractor
from retrieval.descriptors.base import Descriptor
from retrieval.descriptors.wavelet import Wavelet
from retrieval.photos import decode
from search.evaluation.cache import features_of, kept, key_of
from search.evaluation.suite import Item, read_suite

RANKING_OPTIONS = ("distance", "standardise", "colour_weight")


@dataclass(frozen=True)
class Suite:
    sheet: Path

    @cached_property
    def items(self) -> list[Item]:
        return read_suite(self.sheet)

    @cached_property
    def groups(self) -> np.ndarray:
        return np.array([item.group for item in self.items])

    @cached_property
    def fingerprint(self) -> str:
        return digest(
            [(key_of(one.path.read_bytes()), one.group, one.in_catalogue, one.is_query) for one in self.items]
        )

    @cached_property
    def catalogue(self) -> np.ndarray:
        return np.flatnonzero([item.in_catalogue for item in self.items])

    def queries(self, sample: int | None = None) -> np.ndarray:
        """Row numbers of all queries, or of a sample that is the same in every run."""
        rows = np.flatnonzero([item.is_query for item in self.items])
        return np.sort(np.random.default_rng(0).permutation(rows)[:sample])

    def picture(self, row: int) -> np.ndarray:
        return decode(self.items[row].path.read_bytes()).rgb

    def describe(self, source: Extractor, rows: Iterable[int] | None = None) -> np.ndarray:
        """The (n, d) features of these pictures, or of all."""
        items = self.items if rows is None else [self.items[row] for row in rows]
        progress = tqdm(items, self.sheet.stem, leave=False, disable=None)
        return np.stack([features_of(item.path.read_bytes(), source) for item in progress])


def digest(*parts: object) -> str:
    return hashlib.sha256(re.sub(r" at 0x\w+", "", repr(parts)).encode()).hexdigest()[:24]


def kept_rows(key: str, count: int, compute: Callable[[], np.ndarray]) -> np.ndarray:
    """Compute a (count, d) array once, for this run and later ones."""
    data = kept("papers", key, lambda: compute().astype(np.float32).tobytes())
    return np.frombuffer(data, np.float32).reshape(count, -1)


def _extractor(descriptor: Descriptor) -> Extractor:
    options = {name: value for name, value in vars(descriptor).items() if name not in RANKING_OPTIONS}
    name = f"{type(descriptor).__name__}:{descriptor.version}:{digest(options)}"
    return Extractor(name, descriptor.describe, np.float32)


@cache
def features(suite: Suite, descriptor: Descriptor) -> np.ndarray:
    """The (rows, d) features of every picture of the suite."""
    if isinstance(descriptor, Wavelet):
        whole = replace(descriptor, transforms=Wavelet.transforms, mean_colour=True)
        if descriptor != whole:
            return _wavelet_part(features(suite, whole), descriptor)
    return suite.describe(_extractor(descriptor))


def _wavelet_part(whole: np.ndarray, descriptor: Wavelet) -> np.ndarray:
    parts = dict(zip(Wavelet.transforms, np.split(whole[:, :-3], 2, axis=1), strict=True))
    colour = [whole[:, -3:]] if descriptor.mean_colour else []
    return np.hstack([parts[kind] for kind in descriptor.transforms] + colour)


def disturbed_features(suite: Suite, descriptor: Descriptor, rows: np.ndarray) -> np.ndarray:
    """The features of these pictures, each one enlarged, turned or flipped at random."""

    def describe() -> np.ndarray:
        chance = np.random.default_rng(0)
        return np.stack([descriptor.describe(_disturb(suite.picture(row), chance)) for row in rows])

    return kept_rows(digest(suite.fingerprint, _extractor(descriptor).name, rows.tolist()), len(rows), describe)


def _disturb(rgb: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    top, left = (np.array(rgb.shape[:2]) * chance.uniform(0.05, 0.2)).astype(int)
    versions = [rgb[top:-top, left:-left], np.rot90(rgb, int(chance.integers(1, 4))), np.fliplr(rgb)]
    return np.ascontiguousarray(versions[chance.integers(len(versions))])
