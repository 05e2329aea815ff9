"""The product's default method, measured on the same rows as the published ones."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks.papers.suites import Suite, digest, kept
from retrieval import surface
from retrieval.descriptors.base import Descriptor
from retrieval.space import COSINE, Space

CALIBRATION_SAMPLE = 150


@dataclass(frozen=True)
class Surface(Descriptor):
    @property
    def space(self) -> Space:
        return COSINE

    def describe(self, rgb: np.ndarray) -> np.ndarray:
        return surface.describe(surface.load_network(1), rgb)


@cache
def surface_vectors(suite: Suite) -> np.ndarray:
    """Every picture's vector for the exact question, calibrated without labels on a sample of the catalogue."""
    network = surface.load_network(1)

    def each(describe: Callable[..., np.ndarray], rows: np.ndarray) -> np.ndarray:
        # One picture's result in the key tells whether the kept ones are still good.
        key = digest(suite.fingerprint, rows.tolist(), describe(network, suite.picture(0)).tolist())
        return kept(key, lambda: suite.describe(partial(describe, network), rows))

    def calibrate() -> np.ndarray:
        features = each(surface.describe, np.arange(len(suite.rows)))
        rows = np.random.default_rng(0).permutation(suite.catalogue)[:CALIBRATION_SAMPLE]
        views = each(surface.describe_views, rows)
        specimens = [surface.Specimen(int(row), features[row], own) for row, own in zip(rows, views, strict=True)]
        return surface.fit(surface.Sample.of(specimens, lambda: surface.starter_specimens(network))).exact(features)

    code = [file.read_bytes() for file in sorted(Path(surface.__file__).parent.glob("*.py"))]
    return kept(digest(suite.fingerprint, CALIBRATION_SAMPLE, code), calibrate)
