"""Picks the rows of an index that are worth scoring exactly."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from retrieval.index import Index, Rows
from retrieval.scan import dot_products, highest


class Shortlist(NamedTuple):
    rows: Rows
    complete: bool
    """Whether it holds every allowed row."""


@dataclass(frozen=True)
class Surroundings:
    """The index as seen from some anchors. It is scanned once at most, however many shortlists are drawn."""

    index: Index
    anchors: dict[str, np.ndarray]
    """(k, d) vectors for each part wanted. A row's nearness to an anchor is the sum of its parts' dot products."""
    handicapped: bool = False
    """Whether the rows' handicaps come off their nearness."""
    threads: int = 1

    def shortlist(self, count: int, products: np.ndarray | None = None, also: Sequence[str] = ()) -> Shortlist:
        """Gather at least the `count` rows nearest to each anchor, among `products`, with `also` these parts."""
        allowed = None if products is None else self.index.positions(products)
        total = np.count_nonzero(self.index.alive) if allowed is None else len(allowed)
        complete = bool(not self.index.codes or total <= count)
        chosen = allowed if complete else self._nearest(count, allowed)
        return Shortlist(self.index.gather([*self.anchors, *also], products, chosen), complete)

    def products(self, count: int) -> np.ndarray:
        """Name the products that a shortlist of `count` would hold, without reading its vectors."""
        return np.union1d(self.index.frozen.products[self._nearest(count)], self.index.recent.products)

    def _nearest(self, count: int, allowed: np.ndarray | None = None) -> np.ndarray:
        found = [
            highest(scores, count // share) if allowed is None else allowed[highest(scores[allowed], count // share)]
            for scores, share in self._orders
            if count >= share
        ]
        positions = np.unique(np.concatenate(found))
        return positions[self.index.alive[positions]]

    @functools.cached_property
    def _orders(self) -> list[tuple[np.ndarray, int]]:
        """Scores of the frozen rows, each with the number that divides a shortlist's count for it."""
        estimates = (dot_products(self.index.codes[part], each, self.threads) for part, each in self.anchors.items())
        nearness = functools.reduce(np.add, estimates)[:, : len(self.index.frozen)]
        nearness[:, np.flatnonzero(~self.index.alive)] = -np.inf
        if not self.handicapped:
            return [(scores, 1) for scores in nearness]
        # Twins vouch for one another by plain nearness to the photo, whatever their handicaps.
        return [(nearness[0], 4), *((scores - self.index.frozen.handicaps, 1) for scores in nearness)]
