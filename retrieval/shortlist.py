"""Picks the rows of an index that are worth scoring exactly."""

import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from retrieval.finder import Finder
from retrieval.index import Index, Rows


class Selection:
    """A set of product ids that can be asked of a million rows at once."""

    def __init__(self, products: np.ndarray) -> None:
        self._chosen = np.zeros(products.max(initial=0) + 2, bool)  # The last place answers for all higher ids.
        self._chosen[products] = True
        self._last: tuple[Callable[[], np.ndarray | None], np.ndarray] = (lambda: None, self._chosen)

    def holds(self, products: np.ndarray) -> np.ndarray:
        return self._chosen.take(products, mode="clip")

    def rows_of(self, index: Index) -> np.ndarray:
        """Say which frozen rows are of these products. The answer is kept for as long as the index has those rows."""
        asked, held = self._last
        if asked() is not index.frozen.products:
            self._last = weakref.ref(index.frozen.products), (held := self.holds(index.frozen.products))
        return held & index.alive

    def replacing(self, products: np.ndarray, chosen: np.ndarray) -> "Selection":
        """Return the selection in which, of these products, only the `chosen` are."""
        kept = np.flatnonzero(self._chosen)
        return Selection(np.concatenate([kept[~np.isin(kept, products)], chosen]))


@dataclass(frozen=True)
class Surroundings:
    """The index as seen from some anchors. Without a finder, every row is near."""

    index: Index
    finder: Finder | None = None
    anchors: np.ndarray = field(default_factory=lambda: np.zeros((0, 0)))
    leading: int | None = None
    """How many of the anchors lead to results. The others only find the rows that vouch for those."""
    _found: dict[int, np.ndarray] = field(default_factory=dict)

    def shortlist(self, parts: Sequence[str], count: int, among: Selection | None = None, more: int = 0) -> Rows:
        """Gather the `count` rows nearest to each anchor, and the `more` nearest `among` some products."""
        positions = self._nearest(count) if count or not self.finder else np.zeros(0, np.int64)
        if among and self.finder:
            passing = self._search(self.anchors[: self.leading], more, among.rows_of(self.index))
            positions = np.union1d(positions, passing)
        return self.index.gather_at(positions, parts)

    def products(self, count: int) -> np.ndarray:
        """Name the products that a shortlist of `count` would hold, without reading its vectors."""
        return np.union1d(self.index.frozen.products[self._nearest(count)], self.index.recent.products)

    def _nearest(self, count: int) -> np.ndarray:
        if count not in self._found:
            self._found[count] = self._search(self.anchors, count, self.index.alive)
        return self._found[count]

    def _search(self, anchors: np.ndarray, count: int, allowed: np.ndarray) -> np.ndarray:
        """Where products have many photos each, go on until there are half as many products as rows were asked for."""
        wanted, total = count // 2, np.count_nonzero(allowed)
        while self.finder and count < total:
            found = self.finder.nearest(anchors, count, allowed)
            if len(np.unique(self.index.frozen.products[found])) >= wanted:
                return found
            count *= 2
        return np.flatnonzero(allowed)
