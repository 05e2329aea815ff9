"""Gabor texture features (Manjunath and Ma, 1996), as Frigui's fuzzy feedback uses them."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from retrieval.descriptors.base import Descriptor, Scaling
from retrieval.descriptors.pixels import grey, magnitude_statistics, shrink, unit
from retrieval.space import Space, euclidean


@dataclass(frozen=True)
class Gabor(Descriptor):
    scales: int = 4
    orientations: int = 6
    lowest: float = 0.05
    highest: float = 0.4
    """Centre frequencies, in cycles a pixel."""
    size: int = 256

    @property
    def space(self) -> Space:
        return Space(euclidean)

    def scaling(self, catalogue: np.ndarray) -> Scaling:
        return Scaling.standardising(catalogue)

    def describe(self, rgb: np.ndarray) -> np.ndarray:
        """Mean and deviation of each filter's magnitude, finest scale first."""
        from scipy import fft

        image = shrink(grey(unit(rgb)), self.size)
        spectrum = fft.fft2(image - image.mean())
        bands = (fft.ifft2(spectrum * scale, overwrite_x=True) for scale in _responses(self, *image.shape))
        return np.concatenate([magnitude_statistics(scale).T.ravel() for scale in bands])

    @property
    def step(self) -> float:
        """The ratio between neighbouring scales."""
        return (self.highest / self.lowest) ** (1 / (self.scales - 1))

    @property
    def widths(self) -> tuple[float, float]:
        """The finest filter's deviations along and across its direction, at which neighbours touch at half height."""
        half_height = 2 * math.log(2)
        along = (self.step - 1) * self.highest / ((self.step + 1) * math.sqrt(half_height))
        return along, math.tan(math.pi / (2 * self.orientations)) * math.sqrt(self.highest**2 / half_height - along**2)


@lru_cache(maxsize=4)
def _responses(bank: Gabor, height: int, width: int) -> np.ndarray:
    """(scales, orientations, height, width) frequency responses."""
    fy, fx = np.meshgrid(*(np.fft.fftfreq(side).astype(np.float32) for side in (height, width)), indexing="ij")
    angles = np.linspace(0, np.pi, bank.orientations, endpoint=False, dtype=np.float32)[:, None, None]
    zoom = (bank.step ** np.arange(bank.scales, dtype=np.float32))[:, None, None, None]
    u = zoom * (fx * np.cos(angles) + fy * np.sin(angles))
    v = zoom * (fy * np.cos(angles) - fx * np.sin(angles))
    along, across = bank.widths
    exponent = (((u - bank.highest) / along) ** 2 + (v / across) ** 2) / 2
    # The far tails would be denormal numbers, which make the transforms several times slower.
    responses = np.exp(-np.minimum(exponent, 30))
    responses[..., 0, 0] = 0
    return responses
