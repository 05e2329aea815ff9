"""Lets look-alikes vouch for one another, so that a family's odd one out is found through the rest of it."""

from dataclasses import dataclass

import numpy as np

NEIGHBOURS = 16
PASSES = 2


@dataclass(frozen=True)
class Vouching:
    considered: int
    """How many of the best pictures take part."""
    least: float
    """The cosine below which two pictures are no neighbours."""
    trust: float
    """What likeness through neighbours is worth beside direct likeness."""

    def lift(self, query: np.ndarray, vectors: np.ndarray, cosines: np.ndarray) -> np.ndarray:
        """Return the (n,) cosines, each raised where the picture lies among the same neighbours as the query."""
        lifted = cosines.copy()
        if len(best := self._best(cosines)):
            points = np.vstack([query, vectors[best]])
            for _ in range(PASSES):
                points = self._links(points) @ points
                points /= np.linalg.norm(points, axis=1, keepdims=True) + 1e-12
            lifted[best] = np.maximum(cosines[best], self.trust * (points[1:] @ points[0]))
        return lifted

    def share(self, vectors: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """Return the (n,) scores, each averaged with its neighbours'."""
        shared = scores.copy()
        if len(best := self._best(scores)):
            links = self._links(vectors[best])
            shared[best] = links @ scores[best] / (links.sum(axis=1) + 1e-12)
        return shared

    def _best(self, scores: np.ndarray) -> np.ndarray:
        """In a small catalogue every picture would be every other's neighbour, so none takes part."""
        return np.argsort(-scores, kind="stable")[: self.considered if len(scores) >= 4 * NEIGHBOURS else 0]

    def _links(self, points: np.ndarray) -> np.ndarray:
        likeness = points @ points.T
        least = np.maximum(np.partition(likeness, -NEIGHBOURS, axis=1)[:, -NEIGHBOURS], self.least)
        return likeness * likeness * (likeness >= least[:, None])


AMONG_DESIGNS = Vouching(considered=400, least=0, trust=0.4)
AMONG_TWINS = Vouching(considered=100, least=0.4, trust=0.6)
