"""Region and orientation correlation descriptors (Xie, Huang, Guo, Zheng and Yan, 2020)."""

from dataclasses import dataclass

import numpy as np

from retrieval.descriptors.base import Descriptor
from retrieval.descriptors.pixels import Hsv72, UniformBins, unit
from retrieval.space import Distance, Space, manhattan, weighted_l1

HUE_STARTS = (25, 50, 80, 160, 195, 265, 285, 345)
THIRDS = Hsv72(HUE_STARTS, (1 / 3, 2 / 3))
SED = Hsv72(HUE_STARTS, (0.15, 0.8))
PER_PIXELS = 1000
GRAIN_WEIGHT = 15


@dataclass(frozen=True)
class Crocd(Descriptor):
    regions: bool = True
    orientations: bool = True
    quantiser: Hsv72 | UniformBins = THIRDS
    per_pixels: int | None = PER_PIXELS
    """Counts are given per so many pixels; None leaves them raw."""
    distance: Distance = weighted_l1

    @property
    def space(self) -> Space:
        return Space(self.distance, non_negative=True)

    def describe(self, rgb: np.ndarray) -> np.ndarray:
        cells, bins = window_cells(self.quantiser(unit(rgb))), self.quantiser.bins
        parts = [region_counts(cells, bins)] if self.regions else []
        if self.orientations:
            parts.append(row_statistics(orientation_counts(cells, bins)))
        scale = self.per_pixels / cells.size if self.per_pixels else 1
        return (np.concatenate(parts) * scale).astype(np.float32)


def grain_distance(query: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Weighted L1, plus how often and in which directions neighbours disagree. For the default 80 features.

    Not the paper's. It helps where pictures stand upright, and harms photos taken at any angle.
    """
    pairs = PER_PIXELS / 4
    agreeing = Hsv72.bins * np.vstack([query[-8::2], vectors[:, -8::2]])
    amount = np.log1p(np.maximum(pairs - agreeing, 0))
    direction = amount - amount.mean(axis=1, keepdims=True)
    grain = np.hstack([amount, GRAIN_WEIGHT * direction])
    return weighted_l1(query, vectors) + manhattan(grain[0], grain[1:])


def window_cells(labels: np.ndarray) -> np.ndarray:
    """The (4, n) cells a, b, c, d of every whole 2×2 window [[a, b], [c, d]]."""
    height, width = (side - side % 2 for side in labels.shape)
    return np.stack([labels[y:height:2, x:width:2].ravel() for y in (0, 1) for x in (0, 1)])


def region_counts(cells: np.ndarray, bins: int) -> np.ndarray:
    """Count, by label, the pixels whose label fills at least three cells of their window."""
    alike = (cells[:, None] == cells).sum(axis=1, dtype=np.uint8)
    return np.bincount(cells[alike >= 3], minlength=bins)


def orientation_counts(cells: np.ndarray, bins: int) -> np.ndarray:
    """Count, by label, the horizontal, vertical, diagonal and anti-diagonal pairs that agree: (4, bins)."""
    a, b, c, d = cells
    return np.stack([np.bincount(one[one == other], minlength=bins) for one, other in ((a, b), (a, c), (a, d), (b, c))])


def row_statistics(counts: np.ndarray) -> np.ndarray:
    """Each row's mean and sample deviation, interleaved. Only the sample form fits the paper's example."""
    return np.column_stack([counts.mean(axis=1), counts.std(axis=1, ddof=1)]).ravel()
