"""Feedback by geometric similarity (Xiang et al.): an ellipsoid around the closer marks that shuts out the wrong."""

import math
from dataclasses import dataclass

import numpy as np

from retrieval.feedback.base import Evidence, no_feedback
from retrieval.space import Space


@dataclass(frozen=True)
class Shape:
    """The distance (x − centre)ᵀ A (x − centre) with det A = 1, kept in low-rank form."""

    centre: np.ndarray
    axes: np.ndarray
    """(r, d) orthonormal eigenvectors of A."""
    along: np.ndarray
    """(r,) their eigenvalues."""
    across: float
    """The eigenvalue of every other direction."""

    def distance(self, vectors: np.ndarray) -> np.ndarray:
        offsets = vectors - self.centre
        lengths = np.einsum("nd,nd->n", offsets, offsets)
        return self.across * lengths + (offsets @ self.axes.T) ** 2 @ (self.along - self.across)


@dataclass(frozen=True)
class Ellipsoid:
    shrinkage: float | None = 0.1
    """The share of the covariance given to a sphere; None is the cautious d / (d + n). 0 needs full rank."""
    reject_outliers: bool = True

    def __call__(self, evidence: Evidence, candidates: np.ndarray, space: Space) -> np.ndarray:
        evidence = evidence.distinct()
        closer = evidence.grades > 0
        if not closer.any():
            return no_feedback(evidence, candidates, space)
        positives = np.vstack([evidence.query, evidence.marked[closer]])
        trust = np.append(1.0, evidence.grades[closer])
        return -self.fit(positives, trust, evidence.marked[~closer]).distance(candidates)

    def fit(self, positives: np.ndarray, trust: np.ndarray, negatives: np.ndarray) -> Shape:
        """Drop the farthest positive, and favour those far from the intruders, until no negative lies inside."""
        fewest = max(2, math.ceil(len(positives) / 2))
        shape = self._enclose(positives, trust)
        while self.reject_outliers and len(positives) > fewest:
            reach = shape.distance(positives)
            intruders = negatives[shape.distance(negatives) < reach.max()]
            if not len(intruders):
                break
            live = np.arange(len(positives)) != reach.argmax()
            positives, trust = positives[live], trust[live]
            weights = trust * _mean_distance(shape, positives, intruders)
            shape = self._enclose(positives, weights if weights.sum() > 0 else trust)
        return shape

    def _enclose(self, positives: np.ndarray, weights: np.ndarray) -> Shape:
        count, size = positives.shape
        shares = np.maximum(weights, 0) / weights.sum()
        centre = shares @ positives
        _, singular, axes = np.linalg.svd(np.sqrt(shares)[:, None] * (positives - centre), full_matrices=False)
        variances = singular**2
        if variances.sum() < 1e-18:
            return Shape(centre, axes[:0], variances[:0], 1.0)
        shrinkage = size / (size + count) if self.shrinkage is None else self.shrinkage
        sphere = shrinkage * variances.sum() / size
        variances = (1 - shrinkage) * variances + sphere
        volume = np.exp(np.log(np.append(variances, np.full(size - len(axes), sphere))).mean())
        return Shape(centre, axes, volume / variances, volume / sphere if len(axes) < size else 0.0)


def _mean_distance(shape: Shape, vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Each vector's mean distance to the others: that to their centre, plus their own spread about it."""
    around = Shape(others.mean(axis=0, dtype=np.float64), shape.axes, shape.along, shape.across)
    return around.distance(vectors) + around.distance(others).mean()
