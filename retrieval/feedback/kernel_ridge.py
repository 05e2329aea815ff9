"""The default feedback: kernel ridge regression on the photo and the marks."""

import numpy as np

from retrieval.feedback.base import Evidence
from retrieval.space import Space, cosine

RIDGE = 0.3


def kernel_ridge(
    evidence: Evidence, candidates: np.ndarray, space: Space, sharpness: float = 2, wrong: float = 0
) -> np.ndarray:
    """Predict 1 at the photo and the closer marks, `wrong` at the wrong ones, and 0 far from everything."""
    evidence = evidence.distinct()
    anchors = np.vstack([evidence.query, evidence.marked])
    grades = np.append(1.0, evidence.grades)
    among, to_candidates = _distances(anchors, candidates, space)
    # A half grade is a less certain mark, so the fit may stray further from it.
    gram = np.exp(-sharpness * among) + np.diag(RIDGE / grades**2)
    weights = np.linalg.solve(gram, np.where(grades > 0, 1.0, wrong))
    return weights @ np.exp(-sharpness * to_candidates)


def _distances(anchors: np.ndarray, candidates: np.ndarray, space: Space) -> tuple[np.ndarray, np.ndarray]:
    """Distances among the anchors and from them to the candidates, where 1 is that of an unrelated picture."""
    if space.distance is cosine:
        anchors = anchors / np.maximum(np.linalg.norm(anchors, axis=1, keepdims=True), 1e-12)
        return 1 - anchors @ anchors.T, 1 - anchors @ candidates.T
    pictures = np.vstack([anchors, candidates])
    distances = np.stack([space.distance(anchor, pictures) for anchor in anchors])
    apart = distances[0][distances[0] > 0]
    if apart.size:
        distances /= np.median(apart)
    return distances[:, : len(anchors)], distances[:, len(anchors) :]
