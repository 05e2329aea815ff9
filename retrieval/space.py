"""How a method compares pictures."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

Distance = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Takes a (d,) query and (n, d) vectors; gives (n,) distances, 0 for a perfect match."""


@dataclass(frozen=True)
class Space:
    """The rules that a method's vectors follow, which is all that feedback needs to know of the method."""

    distance: Distance
    non_negative: bool = False
    labels: int = 0
    """How many leading components name a category instead of measuring something."""


def euclidean(query: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return np.linalg.norm(vectors - query, axis=1)


def cosine(query: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """One minus the cosine. The rows of `vectors` have unit length; the query may have any."""
    return 1 - vectors @ (query / max(float(np.linalg.norm(query)), 1e-12))


def manhattan(query: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return np.abs(vectors - query).sum(axis=1)


def weighted_l1(query: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Σ |x − y| / (1 + x + y), for vectors that cannot be negative."""
    return (np.abs(vectors - query) / (1 + vectors + query)).sum(axis=1)


def canberra(query: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return ratio(np.abs(vectors - query), np.abs(vectors) + np.abs(query)).sum(axis=1)


def chi_square(query: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return ratio((vectors - query) ** 2, np.abs(vectors) + np.abs(query)).sum(axis=1)


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """Divide by a `below` that is not negative, with 0 / 0 = 0."""
    return above / np.where(below > 0, below, 1)


def inverse_spread(vectors: np.ndarray) -> np.ndarray:
    """The factor that standardises each component of (n, d) vectors; 0 for one that never varies."""
    spread = vectors.std(axis=0, dtype=np.float64)
    return np.divide(1, spread, out=np.zeros_like(spread), where=spread >= 1e-9).astype(np.float32)


COSINE = Space(cosine)
