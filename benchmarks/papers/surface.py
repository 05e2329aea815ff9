"""The product's default method, measured on the same rows as the published ones."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.papers.suites import Suite, digest, kept_rows
from catalog.indexing.methods import SURFACE, VIEWS, extractor, network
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

    def calibrate() -> np.ndarray:
        features = suite.describe(extractor(SURFACE))
        rows = np.random.default_rng(0).permutation(suite.catalogue)[:CALIBRATION_SAMPLE]
        views = suite.describe(extractor(VIEWS), rows)
        specimens = [surface.Specimen(int(row), features[row], own) for row, own in zip(rows, views, strict=True)]
        return surface.fit(surface.Sample.of(specimens, lambda: surface.starter_specimens(network()))).exact(features)

    code = [file.read_bytes() for file in sorted(Path(surface.__file__).parent.glob("*.py"))]
    return kept_rows(digest(suite.fingerprint, CALIBRATION_SAMPLE, code), len(suite.items), calibrate)
