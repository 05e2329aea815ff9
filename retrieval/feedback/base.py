"""What every feedback method is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps

import numpy as np

from retrieval.space import Space, euclidean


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
    """(m,): the round in which each mark was given, from 0. A picture marked in several rounds may stand in each."""

    def distinct(self) -> "Evidence":
        """The same evidence with each repeated mark counted once."""
        latest = {(vector.tobytes(), self.grades[row]): row for row, vector in enumerate(self.marked)}
        rows = sorted(latest.values())
        return Evidence(self.query, self.marked[rows], self.grades[rows], self.rounds[rows])


Feedback = Callable[[Evidence, np.ndarray, Space], np.ndarray]
"""Scores (n, d) candidates: (n,), higher is better."""


def no_feedback(evidence: Evidence, candidates: np.ndarray, space: Space) -> np.ndarray:
    """Rank by distance from the photo alone."""
    return -space.distance(evidence.query, candidates)


def from_marks(learn: Feedback) -> Feedback:
    """Make a feedback method of a function that needs a mark, a candidate, and vectors of measurements only.

    Marks overrule a space's categories, which are only a guess at what belongs together.
    """

    @wraps(learn)
    def score(evidence: Evidence, candidates: np.ndarray, space: Space) -> np.ndarray:
        if not len(evidence.grades) or not len(candidates):
            return no_feedback(evidence, candidates, space)
        if first := space.labels:
            evidence = replace(evidence, query=evidence.query[first:], marked=evidence.marked[:, first:])
            candidates, space = candidates[:, first:], Space(euclidean, space.non_negative)
        return learn(evidence, candidates, space)

    return score
