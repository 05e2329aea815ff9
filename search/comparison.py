"""How each method compares a photo with the index, for one question."""

import numpy as np

from catalog.indexing.live import RAW, LiveIndex
from retrieval.descriptors import DESCRIPTORS
from retrieval.feedback.base import Evidence
from retrieval.index import Shortlist
from retrieval.space import COSINE
from retrieval.surface import QUESTION_PARTS


class SurfaceComparison:
    """A question weighs the index's parts. Joined, they make a unit vector whose cosine is the weighted sum."""

    space = COSINE

    def __init__(self, live: LiveIndex, question: str) -> None:
        assert live.model
        self._index, self._model, self._weights = live.index, live.model, QUESTION_PARTS[question]
        self.judge = live.model.judge if question == "exact" else None

    def embed(self, features: np.ndarray) -> np.ndarray:
        return self._joined(self._model.embed(features, self._weights))

    def shortlist(self, evidence: Evidence, count: int, products: np.ndarray | None) -> tuple[Shortlist, np.ndarray]:
        """Gather rows around the photo and the closer marks; return them with their vectors."""
        closer = evidence.marked[evidence.grades > 0]
        anchors = np.stack([evidence.query, closer.mean(axis=0)]) if len(closer) else evidence.query[None]
        edges = np.cumsum([self._model.widths[part] for part in self._weights])[:-1]
        queries = {
            part: piece * self._weights[part] ** 0.5
            for part, piece in zip(self._weights, np.hsplit(anchors, edges), strict=True)
        }
        shortlist = self._index.shortlist(queries, count, products)
        return shortlist, self._joined(shortlist.rows.parts)

    def _joined(self, parts: dict[str, np.ndarray]) -> np.ndarray:
        return np.hstack([parts[part].astype(np.float32) * weight**0.5 for part, weight in self._weights.items()])


class PublishedComparison:
    """Scales by the whole catalogue and scores every row. No verdict has been calibrated for these methods."""

    judge = None

    def __init__(self, live: LiveIndex, method: str) -> None:
        descriptor = DESCRIPTORS[method].descriptor
        self.live, self.space = live, descriptor.space
        self._rows = live.index.shortlist({RAW: np.zeros(0)}, len(live.index)).rows
        self.embed = descriptor.scaling(self._rows.parts[RAW])
        self._vectors = self.embed(self._rows.parts[RAW])

    def shortlist(self, evidence: Evidence, count: int, products: np.ndarray | None) -> tuple[Shortlist, np.ndarray]:
        if products is None:
            return Shortlist(self._rows, complete=True), self._vectors
        allowed = np.isin(self._rows.products, products)
        return Shortlist(self._rows.take(allowed), complete=True), self._vectors[allowed]


Comparison = SurfaceComparison | PublishedComparison

_published: dict[str, PublishedComparison] = {}


def comparison(live: LiveIndex, method: str, question: str) -> Comparison:
    if live.model:
        return SurfaceComparison(live, question)
    known = _published.get(method)
    if known is None or known.live is not live:
        known = _published[method] = PublishedComparison(live, method)
    return known
