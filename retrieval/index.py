"""The catalogue's vectors: a large frozen part, and the products that have changed since it was written."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from retrieval.finder import Finder

COLUMNS: dict[str, type] = {"photos": np.int64, "products": np.int64, "handicaps": np.float32, "confirmed": np.bool_}
MOST_FETCHED = 20_000


@dataclass(frozen=True)
class Rows:
    """One row a picture."""

    photos: np.ndarray
    products: np.ndarray
    handicaps: np.ndarray
    """Taken off the row's score for the exact question."""
    confirmed: np.ndarray
    """True for a photo that staff confirmed. `photos` then names the catalogue photo to show in its place, or is 0."""
    parts: dict[str, np.ndarray]
    """(n, d) vectors by name, such as the exact and the design projection."""

    def __len__(self) -> int:
        return len(self.photos)

    def take(self, which: np.ndarray | slice, parts: Sequence[str] | None = None) -> "Rows":
        columns = {name: getattr(self, name)[which] for name in COLUMNS}
        return Rows(**columns, parts={name: self.parts[name][which] for name in parts or self.parts})

    @staticmethod
    def empty(parts: Iterable[str]) -> "Rows":
        columns: dict[str, np.ndarray] = {name: np.zeros(0, dtype) for name, dtype in COLUMNS.items()}
        return Rows(**columns, parts={part: np.zeros((0, 0), np.float16) for part in parts})

    @staticmethod
    def join(pieces: Sequence["Rows"]) -> "Rows":
        """Concatenate, in the first piece's parts. An empty piece need not know its parts' widths."""
        full = [piece for piece in pieces if len(piece)] or pieces[:1]
        if len(full) == 1:
            return full[0]
        columns = {name: np.concatenate([getattr(piece, name) for piece in full]) for name in COLUMNS}
        parts = {name: np.concatenate([piece.parts[name] for piece in full]) for name in pieces[0].parts}
        return Rows(**columns, parts=parts)


@dataclass(frozen=True)
class Index:
    """Immutable, so that searches in other threads never see half a change."""

    frozen: Rows
    recent: Rows
    alive: np.ndarray
    """Which frozen rows still count."""
    by_product: np.ndarray
    """The positions of the frozen rows, in order of product."""
    finders: dict[str, Finder] = field(default_factory=dict)
    """For each question, what finds the nearest frozen rows. A small index has none."""
    fetch: Callable[[np.ndarray], np.ndarray] | None = None
    """Reads scattered frozen rows' vectors, as records with a field for each part."""

    @classmethod
    def of(cls, rows: Rows) -> "Index":
        return cls(rows, rows.take(np.arange(0)), np.ones(len(rows), bool), np.argsort(rows.products, kind="stable"))

    def __len__(self) -> int:
        return int(np.count_nonzero(self.alive)) + len(self.recent)

    def batches(self, size: int) -> Iterator[Rows]:
        alive = np.flatnonzero(self.alive)
        for start in range(0, len(alive), size):
            yield self.frozen.take(alive[start : start + size])
        if len(self.recent):
            yield self.recent

    def replacing(self, products: np.ndarray, rows: Rows) -> "Index":
        """Return the index in which `rows` are all that these products have."""
        kept = self.recent.take(~np.isin(self.recent.products, products))
        alive = self.alive.copy()
        alive[self._positions(products)] = False
        return replace(self, recent=Rows.join([kept, rows]), alive=alive)

    def _positions(self, products: np.ndarray) -> np.ndarray:
        """Find the frozen rows that these products still have, without reading the others."""
        wanted = np.unique(products)
        starts = np.searchsorted(self.frozen.products, wanted, "left", self.by_product)
        counts = np.searchsorted(self.frozen.products, wanted, "right", self.by_product) - starts
        found = self.by_product[np.arange(counts.sum()) + np.repeat(starts - (counts.cumsum() - counts), counts)]
        return found[self.alive[found]]

    def gather(self, parts: Sequence[str], products: np.ndarray | None = None) -> Rows:
        """Return the rows of some products, or of all."""
        if products is None:
            return self.gather_at(np.flatnonzero(self.alive), parts)
        rows = self.gather_at(np.sort(self._positions(products)), parts)
        return rows.take(np.isin(rows.products, products))

    def gather_at(self, positions: np.ndarray, parts: Sequence[str]) -> Rows:
        """Return the frozen rows at some positions, and all the recent ones."""
        # In photo order, so that ties fall the same way whichever part of the index holds a row.
        rows = self._read(positions[np.argsort(self.frozen.photos[positions], kind="stable")], parts)
        if not len(self.recent):
            return rows
        rows = Rows.join([rows, self.recent.take(slice(None), parts)])
        return rows.take(np.argsort(rows.photos, kind="stable"))

    def _read(self, positions: np.ndarray, parts: Sequence[str]) -> Rows:
        if not self.fetch or len(positions) > MOST_FETCHED:
            return self.frozen.take(positions, parts)
        columns, records = replace(self.frozen, parts={}).take(positions), self.fetch(positions)
        return replace(columns, parts={part: records[part] for part in parts})


def best_of_each_product(products: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return the positions of each product's best row, best product first."""
    order = np.argsort(-scores, kind="stable")
    _, firsts = np.unique(products[order], return_index=True)
    return order[np.sort(firsts)]
