"""Finds roughly the nearest among millions of vectors, with faiss.

One pass scans 56 bytes a row, and a second compares some thousands of candidates at four bits a dimension. Nothing
rests on the vectors lying in clusters.
"""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

SCANNED_WIDTH = 224
LEAST_HEIGHT = 0.7
"""Higher, and a handicap cancels more exactly for the second anchor, but the codes blur more."""
TRAINING_ROWS = 4096
ROWS_A_STEP = 16_384
CANDIDATES_A_ROW, DOUBLINGS = 8, 4
MOST_COMPARED = 20_000
"""Up to so many allowed rows go straight to the second pass."""
TRIALS, TRIAL_COUNT, TRIAL_LEADERS, TRIAL_RECALL = 32, 400, 100, 0.995


@dataclass(frozen=True)
class Blend:
    """How one question compares rows."""

    weights: dict[str, float]
    """Of the index's parts. Joined, they make a unit vector whose cosine is the weighted sum."""
    handicapped: bool = False
    """Whether the rows' handicaps come off their cosines."""

    def joined(self, parts: dict[str, np.ndarray]) -> np.ndarray:
        if len(self.weights) == 1:
            return parts[next(iter(self.weights))].astype(np.float32, copy=False)
        return np.hstack([parts[part].astype(np.float32) * weight**0.5 for part, weight in self.weights.items()])

    def points(self, parts: dict[str, np.ndarray], handicaps: np.ndarray) -> np.ndarray:
        """Place rows so that distance orders them. Unlike a dot product, it blurs least between near-ties."""
        return np.column_stack([self.joined(parts), _height(handicaps)]) if self.handicapped else self.joined(parts)

    def anchors(self, vectors: np.ndarray, handicaps: np.ndarray) -> np.ndarray:
        """Place (k, d) vectors among those points. Twins vouch for one another whatever their handicaps.

        So the first is placed again at the rows' own height, from where handicaps make next to no difference.
        """
        if not self.handicapped:
            return vectors
        usual = _height(handicaps[:: 1 + len(handicaps) // 1000]).mean()
        return np.vstack([np.pad(vectors, [(0, 0), (0, 1)]), np.append(vectors[0], usual)])


def _height(handicaps: np.ndarray) -> np.ndarray:
    """A further coordinate, whose square adds to the distance what the handicap takes off the cosine."""
    return np.sqrt(np.maximum(2 * handicaps + LEAST_HEIGHT**2, 0))


@dataclass(frozen=True)
class Finder:
    stored: np.ndarray
    """The bytes that `build` wrote. The second pass reads them where they lie."""
    release: Callable[[], object]
    """Gives back the memory that reading them has taken."""

    def nearest(self, anchors: np.ndarray, count: int, allowed: np.ndarray) -> np.ndarray:
        """Return the positions of about the `count` nearest allowed rows to each of (k, d) anchors."""
        index = self._index  # Held here, as its parts die with it and two threads may each have loaded one.
        few = np.count_nonzero(allowed) <= MOST_COMPARED
        positions = np.flatnonzero(allowed) if few else _scan(index, anchors, count, allowed)
        if len(positions) <= count:
            return positions
        return positions[np.unique(_compare(index, anchors, count, positions))]

    @functools.cached_property
    def _index(self) -> Any:
        faiss = _faiss()
        index = faiss.read_index(faiss.ZeroCopyIOReader(faiss.swig_ptr(self.stored), len(self.stored)))
        self.release()  # The first pass has copied its share.
        return index


def _scan(index: Any, anchors: np.ndarray, count: int, allowed: np.ndarray) -> np.ndarray:
    faiss, chosen = _faiss(), np.zeros_like(allowed)
    # A selector slows the scan, so a few rows that are not allowed are dropped afterwards.
    narrow = np.count_nonzero(allowed) < 0.9 * len(allowed)
    selector = faiss.IDSelectorBitmap(np.packbits(allowed, bitorder="little")) if narrow else None
    _, found = index.base_index.search(
        anchors, int(index.k_factor * count), params=faiss.SearchParameters(sel=selector)
    )
    chosen[found[found >= 0]] = True
    return np.flatnonzero(chosen & allowed)


def _compare(index: Any, anchors: np.ndarray, count: int, positions: np.ndarray) -> np.ndarray:
    """faiss compares a query with a whole index only, so the rows' codes are put into one."""
    faiss = _faiss()
    rotated = faiss.downcast_index(index.refine_index)
    every, some = faiss.downcast_index(rotated.index), faiss.IndexScalarQuantizer()
    some.d, some.sq, some.code_size, some.is_trained = every.d, every.sq, every.code_size, True
    codes = faiss.rev_swig_ptr(every.codes.data(), every.codes.size()).reshape(-1, every.code_size)
    some.add_sa_codes(codes.take(positions, axis=0))
    return some.search(rotated.chain.at(0).apply(anchors), count)[1]


def build(points: Callable[[slice], np.ndarray], count: int, write: Callable[[bytes], int]) -> None:
    """Write a finder of `count` rows, which `points` gives a stretch at a time."""
    faiss, sample = _faiss(), points(slice(0, count, math.ceil(count / TRAINING_ROWS)))
    width = sample.shape[1]
    padded = max(SCANNED_WIDTH, 16 * math.ceil(width / 16))
    # Random rotations share a few strong directions out among all the codes.
    scan = f"{'PCAR' if width > SCANNED_WIDTH else 'RR'}{SCANNED_WIDTH},PQ{SCANNED_WIDTH // 2}x4fs"
    index = faiss.index_factory(width, f"{scan},Refine(RR{padded},SQ4)")
    index.train(sample)
    for start in range(0, count, ROWS_A_STEP):
        index.add(points(slice(start, min(start + ROWS_A_STEP, count))))
    index.k_factor = _candidates_needed(index, sample[:: math.ceil(len(sample) / TRIALS)])
    faiss.write_index(index, faiss.PyCallbackIOWriter(write))


def _candidates_needed(index: Any, trials: np.ndarray) -> float:
    """The more rows there are, and the more evenly they are spread, the deeper the scan must go for the nearest."""

    def leaders(candidates: float) -> np.ndarray:
        index.k_factor = candidates * TRIAL_COUNT / TRIAL_LEADERS
        return index.search(trials, TRIAL_LEADERS)[0]

    # Rows make easier trials than photos do, so the least depth is the one that photos were found to need.
    depths = CANDIDATES_A_ROW * max(0.5, (index.ntotal / 1e6) ** 0.25) * 2 ** np.arange(DOUBLINGS + 1)
    farthest = leaders(depths[-1])[:, -1:]
    return next(depth for depth in depths if (leaders(depth) <= farthest).mean() >= TRIAL_RECALL)


def _faiss() -> Any:
    """Imported late, as a small catalogue needs none of it."""
    import faiss

    # Each thread has this setting of its own. More would spin on the cores that other requests need.
    faiss.omp_set_num_threads(1)
    return faiss
