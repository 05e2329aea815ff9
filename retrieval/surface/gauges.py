"""Ridge regressions that read one number off a photo's features."""

import numpy as np

from retrieval.surface.features import COLOUR

STIFFNESS = 2.3
MOST_GAUGED = 700
"""Pictures that a gauge is fitted on."""
BLANK_GAUGE = np.zeros(COLOUR.stop + 1)


def read_gauge(gauge: np.ndarray, features: np.ndarray) -> np.ndarray:
    """Return a number for each of (..., LENGTH) features."""
    return features[..., : COLOUR.stop] @ gauge[:-1] + gauge[-1]


def fit_gauge(photos: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the gauge, and what it reads for each photo when that one is left out."""
    features = photos[:, : COLOUR.stop].astype(np.float32)
    mean, deviation = features.mean(axis=0), features.std(axis=0) + 1e-3
    standard = (features - mean) / deviation
    inverse = np.linalg.inv(standard @ standard.T + np.eye(len(photos), dtype=np.float32) * STIFFNESS * COLOUR.stop)
    dual = inverse @ (values - values.mean())
    weights = standard.T @ dual / deviation
    return np.append(weights, values.mean() - mean @ weights), values - dual / inverse.diagonal()
