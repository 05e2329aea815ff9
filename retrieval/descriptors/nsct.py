"""Statistics of a non-subsampled contourlet transform, for patterned fabric (Xiang et al.)."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from retrieval.descriptors.base import Descriptor, Scaling
from retrieval.descriptors.pixels import COLOUR_SPACES, shrink, unit
from retrieval.descriptors.rtv import Rtv
from retrieval.space import Space, euclidean

RTV = Rtv()


@dataclass(frozen=True)
class Nsct(Descriptor):
    size: int = 256
    smoothing: Rtv | None = RTV
    colour_space: str = "hsv"
    """hsv, rgb, lab or ycbcr."""
    standardise: bool = False

    @property
    def space(self) -> Space:
        return Space(euclidean, non_negative=not self.standardise)

    def scaling(self, catalogue: np.ndarray) -> Scaling:
        return Scaling.standardising(catalogue) if self.standardise else Scaling()

    def describe(self, rgb: np.ndarray) -> np.ndarray:
        """33 means, 33 deviations and 33 energies: 11 sub-bands of each channel."""
        image = shrink(unit(rgb), self.size)
        if self.smoothing:
            image = self.smoothing(image)
        channels = np.moveaxis(COLOUR_SPACES[self.colour_space](image), -1, 0)
        return band_statistics(channels).ravel().astype(np.float32)


def band_statistics(channels: np.ndarray) -> np.ndarray:
    """The (3, c, 11) mean, deviation and energy of each sub-band of (c, h, w) channels, by Parseval's theorem."""
    from scipy import fft

    count, height, width = channels.shape
    level = channels.mean(axis=(1, 2), dtype=np.float64)
    power = np.abs(fft.fft2(channels - level[:, None, None], norm="forward")) ** 2
    variances = power.reshape(count, -1) @ _squared_responses(height, width).T
    variances[variances < 1e-12] = 0
    means = np.zeros_like(variances)
    means[:, 0] = level
    return np.stack([means, np.sqrt(variances), variances + means**2])


def responses(height: int, width: int) -> np.ndarray:
    """The (11, h, w) frequency responses, which sum to 1: the low-pass band, then 2, 4 and 4 directions."""
    wy, wx = 2 * np.pi * np.fft.fftfreq(height)[:, None], 2 * np.pi * np.fft.fftfreq(width)
    remaining = np.ones((height, width))
    bands: list[np.ndarray] = []
    for stage in range(3):
        a, b = 2**stage * wx, 2**stage * wy
        low = maximally_flat(np.cos(a)) * maximally_flat(np.cos(b))
        fan = maximally_flat((np.cos(b) - np.cos(a)) / 2)
        directions = [fan, 1 - fan]
        if stage < 2:
            checks = maximally_flat(np.sin(a) * np.sin(b))
            directions = [fan * checks, (1 - fan) * checks, (1 - fan) * (1 - checks), fan * (1 - checks)]
        bands = [remaining * (1 - low) * direction for direction in directions] + bands
        remaining = remaining * low
    return np.stack([remaining, *bands])


def maximally_flat(cosine: np.ndarray) -> np.ndarray:
    """A half-band filter: P(c) + P(−c) = 1."""
    s = (1 - cosine) / 2
    return np.square((1 - s) ** 2) * (1 + s * (4 + s * (10 + 20 * s)))


@lru_cache(maxsize=4)
def _squared_responses(height: int, width: int) -> np.ndarray:
    return (responses(height, width) ** 2).reshape(-1, height * width)
