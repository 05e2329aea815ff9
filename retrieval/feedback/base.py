"""What every feedback method is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from retrieval.space import Space


@dataclass(frozen=True)
class Evidence:
    """The photo and the marks that stand, as vectors of one space."""

    query: np.ndarray
    """(d,)"""
    marked: np.ndarray
    """(m, d); m may be 0."""
    grades: np.ndarray
    """(m,): 1 closer, 0.5 somewhat closer, -0.5 somewhat wrong, -1 wrong."""
    rounds: np.ndarray
    """(m,): the round in which each mark was given, from 0."""


Feedback = Callable[[Evidence, np.ndarray, Space], np.ndarray]
"""Scores (n, d) candidates: (n,), higher is better."""
