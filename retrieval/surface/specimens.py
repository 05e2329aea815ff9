"""Catalogue pictures with their simulated views, as calibration takes them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from retrieval.surface.features import COLOUR, LENGTH, TEXTURE
from retrieval.surface.gauges import MOST_GAUGED, fit_gauge
from retrieval.surface.kinds import ScatterByKind
from retrieval.surface.projection import Scatter
from retrieval.surface.views import COLOURWAYS, PHOTOS

# The colour numbers are few, so each counts for more than one of the network's.
EXACT_WEIGHTS = np.repeat(np.array([1, 2.5], np.float32), [TEXTURE.stop, COLOUR.stop - COLOUR.start])
DESIGN_WEIGHTS = np.ones(TEXTURE.stop, np.float32)
DESIGN_DOUBT = 1.15
"""Real colourways differ in more ways than simulated ones."""
DESIGN_PHOTOS = [1, 3, 5]
"""A few of the simulated photos join the colourways. More would blur what tells designs apart."""
PADDED_BELOW = 300


class Specimen(NamedTuple):
    product: int
    features: np.ndarray
    """From `describe`."""
    views: np.ndarray
    """From `describe_views`."""
    is_tile: bool = False


@dataclass(frozen=True)
class Sample:
    products: np.ndarray
    """(n,); negative for generated padding."""
    pictures: np.ndarray
    """(n, LENGTH)"""
    photos: np.ndarray
    """(n, photos, LENGTH)"""
    colourways: np.ndarray
    """(n, COLOURWAYS, LENGTH)"""
    apart: np.ndarray
    """(n,) true for the tiles, if each kind has enough products for a fit of its own."""

    @classmethod
    def of(cls, specimens: Sequence[Specimen], padding: Callable[[], Sequence[Specimen]]) -> "Sample":
        """n pictures yield only n - 1 directions, so a small catalogue is padded."""
        used = [*specimens, *padding()] if len({one.product for one in specimens}) < PADDED_BELOW else specimens
        views = np.stack([one.views.reshape(PHOTOS + COLOURWAYS, LENGTH) for one in used])
        products, pictures = np.array([one.product for one in used]), np.stack([one.features for one in used])
        tiles = np.array([one.is_tile for one in used])
        enough = min(len(set(products[tiles])), len(set(products[~tiles]))) >= PADDED_BELOW
        return cls(products, pictures, views[:, :PHOTOS], views[:, PHOTOS:], tiles & enough)

    def __getitem__(self, which: np.ndarray) -> "Sample":
        return Sample(**{name: column[which] for name, column in vars(self).items()})

    def holding_out_photos(self, count: int) -> tuple["Sample", np.ndarray]:
        """Return the sample without some photos of each picture, and those as (n, count, LENGTH)."""
        order = np.random.default_rng(0).permuted(np.tile(np.arange(PHOTOS), (len(self.products), 1)), axis=1)
        shuffled = self.photos[np.arange(len(order))[:, None], order]
        return replace(self, photos=shuffled[:, count:]), shuffled[:, :count]

    def exact_groups(self) -> np.ndarray:
        return np.concatenate([self.pictures[:, None], self.photos], axis=1)

    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows of some pictures for a gauge, and (2, rows, LENGTH): those, and a simulated photo of each."""
        rows = np.arange(0, len(self.products), 1 + len(self.products) // MOST_GAUGED)
        return rows, np.stack([self.pictures[rows], self.photos[rows, np.arange(len(rows)) % self.photos.shape[1]]])

    def exact_scatter(self) -> Scatter | ScatterByKind:
        if not self.apart.any():
            return Scatter(self.exact_groups(), EXACT_WEIGHTS)
        rows, pairs = self.pairs()
        tileness, _ = fit_gauge(np.concatenate(pairs), np.tile(self.apart[rows], 2).astype(float))
        groups = self.exact_groups()
        fabric, tile = (Scatter(groups[kind], EXACT_WEIGHTS) for kind in (~self.apart, self.apart))
        return ScatterByKind(fabric, tile, tileness)

    def design_scatter(self) -> Scatter:
        groups = [self.pictures[:, None], self.photos[:, DESIGN_PHOTOS], self.colourways]
        return Scatter(np.concatenate(groups, axis=1), DESIGN_WEIGHTS, DESIGN_DOUBT)
