"""Says in which directions to search a large index after marks: those in which the score rises fastest."""

from collections.abc import Callable

import numpy as np

from retrieval.feedback.base import Evidence
from retrieval.surface.projection import unit

MOST_DIRECTIONS = 60
"""So few probes are too few to vouch for one another."""
STEP = 0.01


def bearings(evidence: Evidence, score: Callable[[np.ndarray], np.ndarray], most: int) -> np.ndarray:
    """Return (k, d) unit vectors: the photo, and the score's slope near up to `most` groups of closer marks."""
    query, closer = evidence.query, evidence.marked[evidence.grades > 0]
    if not len(evidence.grades):
        return query[None]
    directions = np.linalg.svd(np.vstack([query, evidence.marked]), full_matrices=False)[2][:MOST_DIRECTIONS]
    liked = np.vstack([query, closer]).mean(axis=0)
    groups = np.array_split(closer, min(len(closer), most)) if len(closer) else [query[None]]
    # A real picture is only about as near to a mark as the marks are to the photo.
    nearness = np.clip((evidence.marked @ query).mean(), 0.1, 1) ** 0.5

    def slope(place: np.ndarray) -> np.ndarray:
        scores = score(np.vstack([place, place + STEP * directions]))
        return (scores[1:] - scores[0]) @ directions

    return unit(np.stack([query, *(slope(nearness * unit(unit(group.mean(axis=0)) + liked / 2)) for group in groups)]))
