"""Complex wavelet statistics in YCbCr (Khanapuri)."""

from dataclasses import dataclass

import numpy as np

from retrieval.descriptors import dual_tree
from retrieval.descriptors.base import Descriptor, Scaling
from retrieval.descriptors.pixels import magnitude_statistics, resize, unit, ycbcr
from retrieval.space import Distance, Space, euclidean

SIZE = 256
LEVELS = 8
NOISE = 1e-5


@dataclass(frozen=True)
class Wavelet(Descriptor):
    transforms: tuple[str, ...] = ("cwt", "rcwf")
    mean_colour: bool = True
    """Append the mean Y, Cb and Cr, which the paper does not."""
    colour_weight: float = 10.0
    standardise: bool = True
    distance: Distance = euclidean
    """Canberra is meant for features that are not standardised."""

    @property
    def space(self) -> Space:
        return Space(self.distance, non_negative=not self.standardise)

    def scaling(self, catalogue: np.ndarray) -> Scaling:
        if not self.standardise:
            return Scaling()
        weights = np.ones(catalogue.shape[-1], dtype=np.float32)
        if self.mean_colour:
            weights[-3:] = self.colour_weight
        return Scaling.standardising(catalogue, weights)

    def describe(self, rgb: np.ndarray) -> np.ndarray:
        """Six energies and six deviations by transform, channel and level; then the mean colour."""
        channels = np.ascontiguousarray(np.moveaxis(ycbcr(resize(unit(rgb), SIZE, SIZE)), -1, 0))
        means = channels.mean(axis=(1, 2), dtype=np.float64).astype(np.float32)
        # The taps have eight decimals, so a mean left in would leak into the coarse bands.
        channels -= means[:, None, None]
        parts = [
            magnitude_statistics(bands, NOISE).ravel()
            for kind in self.transforms
            for channel in channels
            for bands in dual_tree.transform(channel, kind, LEVELS)
        ]
        if self.mean_colour:
            parts.append(means.round(5))  # Grey pictures then agree exactly on Cb and Cr.
        return np.concatenate(parts)
