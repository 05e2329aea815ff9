"""Benchmark suites, and their pictures' features, which are kept on disk."""

import csv
import hashlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from tqdm import tqdm

from retrieval.descriptors.base import Descriptor
from retrieval.descriptors.wavelet import Wavelet
from retrieval.photos import decode

CACHE = user_cache_path("swatchfinder") / "papers"
RANKING_OPTIONS = ("distance", "standardise", "colour_weight")


@dataclass(frozen=True)
class Suite:
    """A CSV of `file,group,role`."""

    sheet: Path

    @cached_property
    def rows(self) -> list[dict[str, str]]:
        with self.sheet.open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    @cached_property
    def files(self) -> list[Path]:
        return [self.sheet.parent / row["file"] for row in self.rows]

    @cached_property
    def groups(self) -> np.ndarray:
        return np.array([row["group"] for row in self.rows])

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.rows, [file.stat().st_size for file in self.files])

    @cached_property
    def catalogue(self) -> np.ndarray:
        return np.flatnonzero([row["role"] != "query" for row in self.rows])

    def queries(self, sample: int | None = None) -> np.ndarray:
        """Row numbers of all queries, or of a sample that is the same in every run."""
        rows = np.flatnonzero([row["role"] != "catalogue" for row in self.rows])
        return np.sort(np.random.default_rng(0).permutation(rows)[:sample])

    def picture(self, row: int) -> np.ndarray:
        return decode(self.files[row].read_bytes()).rgb

    def describe(self, describe: Callable[[np.ndarray], np.ndarray], rows: Iterable[int]) -> np.ndarray:
        return np.stack([describe(self.picture(row)) for row in tqdm(rows, self.sheet.stem, leave=False, disable=None)])


def digest(*parts: object) -> str:
    return hashlib.sha256(re.sub(r" at 0x\w+", "", repr(parts)).encode()).hexdigest()[:24]


def kept(key: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
    """Compute an array once, for this run and later ones."""
    path = CACHE / f"{key}.npy"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial.npy")
        np.save(partial, compute())
        partial.replace(path)
    return np.load(path)


def _features_key(suite: Suite, descriptor: Descriptor) -> str:
    options = {name: value for name, value in vars(descriptor).items() if name not in RANKING_OPTIONS}
    return digest(suite.fingerprint, type(descriptor).__name__, descriptor.version, options)


@cache
def features(suite: Suite, descriptor: Descriptor) -> np.ndarray:
    """The (rows, d) features of every picture of the suite."""
    if isinstance(descriptor, Wavelet):
        whole = replace(descriptor, transforms=Wavelet.transforms, mean_colour=True)
        if descriptor != whole:
            return _wavelet_part(features(suite, whole), descriptor)
    return kept(_features_key(suite, descriptor), lambda: suite.describe(descriptor.describe, range(len(suite.rows))))


def _wavelet_part(whole: np.ndarray, descriptor: Wavelet) -> np.ndarray:
    parts = dict(zip(Wavelet.transforms, np.split(whole[:, :-3], 2, axis=1), strict=True))
    colour = [whole[:, -3:]] if descriptor.mean_colour else []
    return np.hstack([parts[kind] for kind in descriptor.transforms] + colour)


def disturbed_features(suite: Suite, descriptor: Descriptor, rows: np.ndarray) -> np.ndarray:
    """The features of these pictures, each one enlarged, turned or flipped at random."""

    def describe() -> np.ndarray:
        chance = np.random.default_rng(0)
        return suite.describe(lambda rgb: descriptor.describe(_disturb(rgb, chance)), rows)

    return kept(digest(_features_key(suite, descriptor), "disturbed", rows.tolist()), describe)


def _disturb(rgb: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    top, left = (np.array(rgb.shape[:2]) * chance.uniform(0.05, 0.2)).astype(int)
    versions = [rgb[top:-top, left:-left], np.rot90(rgb, int(chance.integers(1, 4))), np.fliplr(rgb)]
    return np.ascontiguousarray(versions[chance.integers(len(versions))])
