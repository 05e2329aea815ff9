"""Linear discriminant analysis: keep what tells pictures apart, ignore what varies between views of one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

DIRECTIONS = 256
SHRINKAGE = 0.35
"""The variation that no view simulates, against the variation that they do."""
DOUBT_DISPELLED = 40
FAINT = 1.5
"""A direction in which pictures differ only so many times as much as views of one do counts half."""
CHUNK = 100

Embed = Callable[[np.ndarray], np.ndarray]
"""Turns features into unit vectors."""


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


@dataclass(frozen=True)
class Projection:
    mean: np.ndarray
    matrix: np.ndarray

    @property
    def width(self) -> int:
        return int(self.matrix.shape[1])

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """Turn (..., LENGTH) features into float32 unit vectors."""
        return unit((features[..., : len(self.mean)] - self.mean) @ self.matrix)


class Scatter:
    """The costly half of a fit, from which projections with different lessons follow quickly."""

    def __init__(self, groups: np.ndarray, weights: np.ndarray, doubt: float = 0) -> None:
        """`groups` is (pictures, views, LENGTH). `weights` covers the leading features, which are all that is used.

        `doubt` adds to the shrinkage where the views are unlike life, and fades as real differences arrive.
        """
        groups = groups[..., : len(weights)]
        self._rows = groups.shape[0] * groups.shape[1]
        centres = groups.mean(axis=1, dtype=np.float32)
        within = np.zeros((len(weights), len(weights)), np.float32)
        for start in range(0, len(groups), CHUNK):
            deviations = (groups[start : start + CHUNK] - centres[start : start + CHUNK, None]).reshape(
                -1, len(weights)
            )
            within += deviations.T @ deviations
        self._mean = centres.mean(axis=0)
        self._scale = weights / (np.sqrt(within.diagonal() / self._rows + centres.var(axis=0)) + 1e-4)
        self._centres = (centres - self._mean) * self._scale
        within *= self._scale
        within *= self._scale[:, None]
        self._within, self._doubt = within, doubt

    def projection(self, differences: np.ndarray | None = None) -> Projection:
        """`differences` are (k, LENGTH) changes that real photos have shown not to matter; each counts as one view."""
        from scipy.linalg import cho_factor, cho_solve

        within, doubt = self._within.copy(), self._doubt
        if differences is not None and len(differences):
            scaled = differences[:, : len(self._scale)] * self._scale
            within += scaled.T @ scaled
            doubt /= 1 + DOUBT_DISPELLED * len(differences) / self._rows
        within[np.diag_indices_from(within)] += (SHRINKAGE + doubt) * within.diagonal().mean()
        factor = cho_factor(within.T, overwrite_a=True, check_finite=False)
        whitened = cho_solve(factor, self._centres.T, check_finite=False)
        # The leading directions come from the pictures' Gram matrix, which is much smaller than the covariance.
        strengths, mixtures = np.linalg.eigh(self._centres @ whitened)
        kept = np.flatnonzero(strengths > 1e-4 * strengths[-1])[::-1][:DIRECTIONS]
        lengths = np.sqrt(strengths[kept] + FAINT * len(self._centres) / self._rows)
        matrix = self._scale[:, None] * (whitened @ (mixtures[:, kept] / lengths))
        return Projection(self._mean, matrix * np.float32(self._rows**0.5))
