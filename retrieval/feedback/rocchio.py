"""Rocchio's rule, which stands in for the query update of Khanapuri's complex-wavelet system."""

from dataclasses import dataclass

import numpy as np

from retrieval.feedback.base import Evidence
from retrieval.space import Space


@dataclass(frozen=True)
class Rocchio:
    """Each round moves the query to alpha·query + beta·mean(closer) − gamma·mean(wrong)."""

    alpha: float = 1.0
    beta: float = 1.0
    gamma: float = 1.0

    def __call__(self, evidence: Evidence, candidates: np.ndarray, space: Space) -> np.ndarray:
        return -space.distance(self.moved_query(evidence, space), candidates)

    def moved_query(self, evidence: Evidence, space: Space) -> np.ndarray:
        query = evidence.query
        for number in np.unique(evidence.rounds):
            given = evidence.rounds == number
            marked, grades = evidence.marked[given], evidence.grades[given]
            closer = _mean(marked, grades, otherwise=query)
            wrong = _mean(marked, -grades, otherwise=(query + closer) / 2)
            query = self.alpha * query + self.beta * closer - self.gamma * wrong
            if space.non_negative:
                query = np.maximum(query, 0)
        return query.astype(np.float32)


def _mean(marked: np.ndarray, grades: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
    """The mean of the marks with a positive grade, weighted by it."""
    weights = np.maximum(grades, 0)
    return weights @ marked / weights.sum() if weights.any() else otherwise
