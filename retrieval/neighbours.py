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

    def __call__(self, query: np.ndarray, vectors: np.ndarray, cosines: np.ndarray) -> np.ndarray:
        """Return the (n,) cosines, each raised where the picture lies among the same neighbours as the query."""
        if len(cosines) < 4 * NEIGHBOURS:
            return cosines
        best = np.argsort(-cosines, kind="stable")[: self.considered]
        points = np.vstack([query, vectors[best]])
        for _ in range(PASSES):
            likeness = points @ points.T
            least = np.maximum(np.partition(likeness, -NEIGHBOURS, axis=1)[:, -NEIGHBOURS], self.least)
            points = (likeness * likeness * (likeness >= least[:, None])) @ points
            points /= np.linalg.norm(points, axis=1, keepdims=True) + 1e-12
        raised = cosines.copy()
        raised[best] = np.maximum(cosines[best], self.trust * (points[1:] @ points[0]))
        return raised


AMONG_DESIGNS = Vouching(considered=400, least=0, trust=0.4)
AMONG_TWINS = Vouching(considered=100, least=0.4, trust=0.6)
