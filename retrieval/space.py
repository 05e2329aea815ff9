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


def euclidean(query: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return np.linalg.norm(vectors - query, axis=1)


def cosine(query: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """One minus the cosine. The rows of `vectors` have unit length; the query may have any."""
    return 1 - vectors @ (query / max(float(np.linalg.norm(query)), 1e-12))


COSINE = Space(cosine)
