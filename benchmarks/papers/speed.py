"""Processor time a picture, without decoding."""

import time
from collections.abc import Callable
from statistics import median

import numpy as np
from skimage.filters import gabor

from benchmarks.markdown import table
from benchmarks.papers.suites import Suite
from benchmarks.papers.surface import Surface
from retrieval.descriptors import DESCRIPTORS
from retrieval.descriptors.gabor import Gabor
from retrieval.descriptors.pixels import grey, resize, shrink, unit

SIDE = 512
PICTURES = 9


def times(suites: dict[str, Suite]) -> dict[str, str]:
    suite = suites["fabric-sets"]
    pictures = [resize(suite.picture(row), SIDE, SIDE) for row in suite.queries(PICTURES)]
    methods = {"surface": Surface(), **{name: method.descriptor for name, method in DESCRIPTORS.items()}}
    # The median leaves out the first picture's filter banks and imports.
    taken = {name: median(_ms(method.describe, rgb) for rgb in pictures) for name, method in methods.items()}
    rows = [[f"`{name}`", ms, ms / taken["surface"]] for name, ms in taken.items()]
    spatial = _ms(spatial_gabor, pictures[0])
    return {
        "times": table(["Descriptor", "ms", "Times `surface`"], rows),
        "spatial_ms": f"{spatial:,.0f}",
        "spatial_ratio": f"{spatial / taken['gabor']:.0f}",
    }


def spatial_gabor(rgb: np.ndarray) -> list[tuple[float, float]]:
    """The same bank on the same shrunken picture, through scikit-image."""
    bank = Gabor()
    image = shrink(grey(unit(rgb)), bank.size)
    features = []
    for scale, turn in np.ndindex(bank.scales, bank.orientations):
        zoom = bank.step**scale
        along, across = (zoom / (2 * np.pi * width) for width in bank.widths)
        angle = turn * np.pi / bank.orientations
        magnitude = np.hypot(*gabor(image, bank.highest / zoom, angle, sigma_x=along, sigma_y=across, mode="wrap"))
        features.append((magnitude.mean(), magnitude.std()))
    return features


def _ms(describe: Callable[[np.ndarray], object], rgb: np.ndarray) -> float:
    start = time.process_time()
    describe(rgb)
    return 1000 * (time.process_time() - start)
