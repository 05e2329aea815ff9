"""Describes a picture's colours."""

import cv2
import numpy as np

OPPONENT = np.array([[1 / 3, 1 / 3, 1 / 3], [1, -1, 0], [0.5, 0.5, -1]], np.float32)
QUANTILES = (0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98)
STATISTICS = 30
# Lightness counts for less than hue, because exposure changes it from photo to photo.
LAB_WEIGHTS = np.array([0.7, 1, 1], np.float32)
ANCHOR_SPACING = 18


def _anchors() -> np.ndarray:
    """The points of a regular grid in Lab that lie nearest to some sRGB colour."""
    steps = np.linspace(0, 1, 17, dtype=np.float32)
    cube = np.stack(np.meshgrid(steps, steps, steps), axis=-1).reshape(-1, 1, 3)
    return np.unique(np.round(_lab(cube) / ANCHOR_SPACING), axis=0) * ANCHOR_SPACING


def _lab(rgb: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab).reshape(-1, 3) * LAB_WEIGHTS


ANCHORS = _anchors()


def colour_statistics(square: np.ndarray) -> np.ndarray:
    """Quantiles and covariance of log opponent colour, which the light hardly changes, and the mean in Lab."""
    small = _shrunk(square, 56)
    opponent = np.log(small.reshape(-1, 3) + 0.02) @ OPPONENT.T
    quantiles = np.quantile(opponent - opponent.mean(axis=0), QUANTILES, axis=0)
    covariance = np.cov(opponent.T)[np.triu_indices(3)]
    return np.concatenate([quantiles.ravel(), covariance, _lab(small).mean(axis=0) / 100])


def palette(square: np.ndarray) -> np.ndarray:
    """A soft histogram in Lab as a unit vector. The cosine of two is the overlap of their palettes."""
    colours = _lab(_shrunk(square, 28))
    squared = (colours**2).sum(axis=1)[:, None] - 2 * colours @ ANCHORS.T + (ANCHORS**2).sum(axis=1)
    shares = np.exp(np.maximum(squared / -(2 * (ANCHOR_SPACING / 2) ** 2), -40)).sum(axis=0)
    return np.sqrt(shares / shares.sum())


def _shrunk(square: np.ndarray, side: int) -> np.ndarray:
    return cv2.resize(square, (side, side), interpolation=cv2.INTER_AREA).astype(np.float32) / 255
