"""Lets look-alikes vouch for one another, so that a design's odd one out is found through the rest of its family."""

import numpy as np

CONSIDERED = 400
NEIGHBOURS = 16
PASSES = 2
TRUST = 0.4
"""Likeness through neighbours counts for less than direct likeness, so that true twins stay first."""


def through_neighbours(query: np.ndarray, vectors: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """Return the (n,) cosines, each raised where the picture lies among the same neighbours as the query."""
    if len(cosines) < 4 * NEIGHBOURS:
        return cosines
    best = np.argsort(-cosines, kind="stable")[:CONSIDERED]
    points = np.vstack([query, vectors[best]])
    for _ in range(PASSES):
        likeness = points @ points.T
        least = np.maximum(np.partition(likeness, -NEIGHBOURS, axis=1)[:, -NEIGHBOURS], 0)
        points = (likeness * likeness * (likeness >= least[:, None])) @ points
        points /= np.linalg.norm(points, axis=1, keepdims=True) + 1e-12
    raised = cosines.copy()
    raised[best] = np.maximum(cosines[best], TRUST * (points[1:] @ points[0]))
    return raised
