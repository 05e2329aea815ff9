"""Finds roughly the nearest among millions of vectors, with faiss.

One pass scans 56 bytes a row, and a second compares some thousands of candidates at four bits a dimension. Nothing
rests on the vectors lying in clusters.
"""

import functools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

SCANNED_WIDTH = 224
LEAST_HEIGHT = 0.7
TRAINING_ROWS = 4096
ROWS_A_STEP = 16_384
CANDIDATES_A_ROW = (8, 16, 32, 64, 128)
MOST_COMPARED = 20_000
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
        total = int(np.count_nonzero(allowed))
        positions = np.flatnonzero(allowed) if total <= MOST_COMPARED else self._scan(anchors, count, allowed, total)
        return positions if len(positions) <= count else positions[np.unique(self._compare(anchors, positions, count))]

    def _scan(self, anchors: np.ndarray, count: int, allowed: np.ndarray, total: int) -> np.ndarray:
        faiss, depth = _faiss(), round(self._index.k_factor * count)
        selector = faiss.IDSelectorBitmap(np.packbits(allowed, bitorder="little"))
        # A selector slows the scan, so a few rows that are not allowed are dropped afterwards.
        narrowed = faiss.SearchParameters(sel=selector) if total < 0.9 * len(allowed) else None
        found = np.unique(self._index.base_index.search(anchors, depth, params=narrowed)[1])
        return found[(found >= 0) & allowed[found]]

    def _compare(self, anchors: np.ndarray, positions: np.ndarray, count: int) -> np.ndarray:
        """faiss compares a query with a whole index only, so the rows' codes are put into one."""
        faiss = _faiss()
        rotated = faiss.downcast_index(self._index.refine_index)
        every, some = faiss.downcast_index(rotated.index), faiss.IndexScalarQuantizer()
        some.d, some.sq, some.code_size, some.is_trained = every.d, every.sq, every.code_size, True
        codes = faiss.rev_swig_ptr(every.codes.data(), every.codes.size()).reshape(-1, every.code_size)
        some.add_sa_codes(codes.take(positions, axis=0))
        return some.search(rotated.chain.at(0).apply(anchors), count)[1]

    @functools.cached_property
    def _index(self) -> Any:
        faiss = _faiss()
        index = faiss.read_index(faiss.ZeroCopyIOReader(faiss.swig_ptr(self.stored), len(self.stored)))
        self.release()  # The first pass has copied its share.
        return index


def build(points: Callable[[slice], np.ndarray], count: int, write: Callable[[bytes], int]) -> None:
    """Write a finder of `count` rows, which `points` gives a stretch at a time."""
    faiss, sample = _faiss(), points(slice(0, count, math.ceil(count / TRAINING_ROWS)))
    width = sample.shape[1]
    padded = max(SCANNED_WIDTH, 16 * math.ceil(width / 16))
    # Random rotations share a few strong directions out among all the codes.
    scan = f"{'PCAR' if width > SCANNED_WIDTH else 'RR'}{SCANNED_WIDTH},PQ{SCANNED_WIDTH // 2}x4fs"
    index = faiss.index_factory(width, f"{scan},Refine(RR{padded},SQ4)")
    index.train(sample)
    for stretch in _stretches(count):
        index.add(points(stretch))
    index.k_factor = _candidates_needed(index, sample[:: math.ceil(len(sample) / TRIALS)])
    faiss.write_index(index, faiss.PyCallbackIOWriter(write))


def _stretches(count: int) -> Iterator[slice]:
    return (slice(start, min(start + ROWS_A_STEP, count)) for start in range(0, count, ROWS_A_STEP))


def _candidates_needed(index: Any, trials: np.ndarray) -> int:
    """The more evenly vectors are spread, the deeper the scan must go to hold their nearest."""

    def leaders(candidates: int) -> np.ndarray:
        index.k_factor = candidates * TRIAL_COUNT / TRIAL_LEADERS
        return index.search(trials, TRIAL_LEADERS)[0]

    farthest = leaders(CANDIDATES_A_ROW[-1])[:, -1:]
    return next(
        candidates for candidates in CANDIDATES_A_ROW if (leaders(candidates) <= farthest).mean() >= TRIAL_RECALL
    )


def _faiss() -> Any:
    """Imported late, as a small catalogue needs none of it."""
    import faiss

    # Each thread has this setting of its own. More would spin on the cores that other requests need.
    faiss.omp_set_num_threads(1)
    return faiss
