"""How each method scores the index against a photo and its marks, for one question."""

from typing import NamedTuple

import numpy as np
from django.conf import settings

from catalog.indexing.live import LiveIndex
from catalog.indexing.vectors import RAW, features_of_photos
from retrieval.descriptors import DESCRIPTORS
from retrieval.feedback import FEEDBACK
from retrieval.feedback.base import Evidence
from retrieval.index import Rows, best_of_each_product
from retrieval.shortlist import Shortlist, Surroundings
from retrieval.surface.features import palette_of
from retrieval.surface.scoring import colour_credit, score
from retrieval.surface.verdict import LEADERS


class Scored(NamedTuple):
    rows: Rows
    scores: np.ndarray
    complete: bool
    """Whether every allowed row is here, and not only a shortlist."""

    def among(self, products: np.ndarray) -> "Scored":
        kept = np.isin(self.rows.products, products)
        return Scored(self.rows.take(kept), self.scores[kept], self.complete)


class SurfaceComparison:
    """A question weighs the index's parts. Joined, they make a unit vector whose cosine is the weighted sum."""

    def __init__(self, live: LiveIndex, question: str, features: np.ndarray) -> None:
        assert live.model
        self._index, self._model, self._question = live.index, live.model, question
        self._palette = palette_of(features[None])[0]
        self._weights = live.model.weights(question)
        self._scanned: tuple[Evidence, Surroundings] | None = None

    def embed(self, features: np.ndarray) -> np.ndarray:
        return self._joined(self._model.embed(features, self._weights))

    def around(self, evidence: Evidence) -> Surroundings:
        if not self._scanned or self._scanned[0] is not evidence:
            anchors, handicapped = self._anchors(evidence), self._question == "exact"
            self._scanned = evidence, Surroundings(self._index, anchors, handicapped, settings.THREADS)
        return self._scanned[1]

    def score(self, evidence: Evidence, feedback: str, count: int) -> Scored:
        return self._scored(evidence, feedback, *self._shortlist(evidence, count))

    def score_among(self, products: np.ndarray, evidence: Evidence, feedback: str, count: int, first: Scored) -> Scored:
        """Score some products beside the first shortlist, so that a filter leaves every score as it was."""
        rows, complete = self._shortlist(evidence, count, products)
        others = first.rows.take(~np.isin(first.rows.products, products))
        return self._scored(evidence, feedback, Rows.join([rows, others]), complete).among(products)

    def _shortlist(self, evidence: Evidence, count: int, products: np.ndarray | None = None) -> Shortlist:
        return self.around(evidence).shortlist(count, products, ["colour"] if self._question == "exact" else [])

    def _scored(self, evidence: Evidence, feedback: str, rows: Rows, complete: bool) -> Scored:
        exact = self._question == "exact"
        if not len(rows := rows if exact else rows.take(~rows.confirmed)):
            return Scored(rows, np.zeros(0), complete)
        vectors, handicaps = self._joined(rows.parts), rows.handicaps
        if exact:
            credit = colour_credit(self._palette, rows.parts["colour"], vectors @ evidence.query - handicaps)
            handicaps = handicaps - credit * ~rows.confirmed
        return Scored(rows, score(self._question, evidence, feedback, vectors, handicaps), complete)

    def verdict(self, features: np.ndarray, query: np.ndarray, rows: Rows) -> tuple[str, int]:
        """Judge the photo against the catalogue's own pictures. Return the verdict and the product that it is about."""
        if self._question != "exact" or rows.confirmed.all():
            return "possible", 0
        scores = np.where(rows.confirmed, -1, rows.parts["exact"] @ query - rows.handicaps)
        best = best_of_each_product(rows.products, scores)
        best = best[~rows.confirmed[best]][:LEADERS]
        if not len(leaders := features_of_photos(rows.photos[best].tolist())):
            return "possible", 0
        return self._model.verdict(features, scores[best], leaders), int(rows.products[best[0]])

    def _anchors(self, evidence: Evidence) -> dict[str, np.ndarray]:
        """The shortlist is gathered around the photo, and around the closer marks."""
        closer = evidence.marked[evidence.grades > 0]
        anchors = np.stack([evidence.query, closer.mean(axis=0)]) if len(closer) else evidence.query[None]
        pieces = np.hsplit(anchors, np.cumsum([self._model.widths[part] for part in self._weights])[:-1])
        return {part: piece * weight**0.5 for (part, weight), piece in zip(self._weights.items(), pieces, strict=True)}

    def _joined(self, parts: dict[str, np.ndarray]) -> np.ndarray:
        return np.hstack([parts[part].astype(np.float32) * weight**0.5 for part, weight in self._weights.items()])


class PublishedComparison:
    """Scales by the whole catalogue and scores every row."""

    def __init__(self, live: LiveIndex, method: str) -> None:
        descriptor = DESCRIPTORS[method].descriptor
        self.live, self._space = live, descriptor.space
        self._rows = live.index.gather([RAW])
        self.embed = descriptor.scaling(self._rows.parts[RAW])
        self._vectors = self.embed(self._rows.parts[RAW])

    def score(self, evidence: Evidence, feedback: str, count: int) -> Scored:
        return Scored(self._rows, FEEDBACK[feedback].score(evidence, self._vectors, self._space), complete=True)

    def verdict(self, features: np.ndarray, query: np.ndarray, rows: Rows) -> tuple[str, int]:
        """None has been calibrated for these methods."""
        return "possible", 0


Comparison = SurfaceComparison | PublishedComparison

_published: dict[str, PublishedComparison] = {}


def comparison(live: LiveIndex, method: str, question: str, features: np.ndarray) -> Comparison:
    if live.model:
        return SurfaceComparison(live, question, features)
    known = _published.get(method)
    if known is None or known.live is not live:
        known = _published[method] = PublishedComparison(live, method)
    return known
