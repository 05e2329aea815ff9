"""A fit for fabrics and one for tiles, in one space, so that a search need not choose a kind."""

from dataclasses import dataclass

import numpy as np

from retrieval.surface.gauges import read_gauge
from retrieval.surface.projection import DIRECTIONS, Projection, Scatter, unit


@dataclass(frozen=True)
class ProjectionByKind:
    fabric: Projection
    tile: Projection
    tileness: np.ndarray
    """Gauges 0 for a fabric and 1 for a tile. A picture that could be either takes some of both projections."""
    width = DIRECTIONS

    def __call__(self, features: np.ndarray) -> np.ndarray:
        share = np.clip(read_gauge(self.tileness, features), 0, 1)[..., None]
        vectors = np.zeros((*features.shape[:-1], self.width), np.float32)
        vectors[..., : self.fabric.width] += (1 - share) * self.fabric(features)
        # Reversed, so that each kind's strong directions lie on the other's faint ones.
        vectors[..., -self.tile.width :] += share * self.tile(features)[..., ::-1]
        return unit(vectors)


@dataclass(frozen=True)
class ScatterByKind:
    fabric: Scatter
    tile: Scatter
    tileness: np.ndarray

    def projection(self, differences: np.ndarray | None = None) -> ProjectionByKind:
        return ProjectionByKind(self.fabric.projection(differences), self.tile.projection(differences), self.tileness)
