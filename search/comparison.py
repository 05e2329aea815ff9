"""How each method scores the index against a photo and its marks, for one question."""

from typing import NamedTuple

import numpy as np

from catalog.indexing.live import LiveIndex
from catalog.indexing.vectors import RAW, blends, features_of_photos
from retrieval.bearings import bearings
from retrieval.descriptors import DESCRIPTORS
from retrieval.feedback import FEEDBACK
from retrieval.feedback.base import Evidence
from retrieval.index import Rows, best_of_each_product
from retrieval.neighbours import AMONG_DESIGNS, AMONG_TWINS
from retrieval.shortlist import Selection, Surroundings
from retrieval.surface.features import palette_of
from retrieval.surface.scoring import colour_credit, recognition_credit, score
from retrieval.surface.verdict import LEADERS

LEAST_ROWS = {"exact": 3 * AMONG_TWINS.considered, "design": 9 * AMONG_DESIGNS.considered // 4}
"""A shortlist must hold the pictures that vouch for one another, though they are not shown."""
ROWS_A_RESULT = 3
FEWEST_ROWS = 150
MARKED_ROWS = {"design": 2700, "colour": 1800}
"""Shared among the bearings. After marks, these questions' best rows lie further apart."""
MOST_BEARINGS = 6


class Scored(NamedTuple):
    rows: Rows
    scores: np.ndarray

    def among(self, products: Selection) -> "Scored":
        kept = products.holds(self.rows.products)
        return Scored(self.rows.take(kept), self.scores[kept])


def rows_for(results: int, question: str = "") -> int:
    """How long a shortlist must be, as the nearest by the finder are not quite the best by score."""
    return max(ROWS_A_RESULT * results, LEAST_ROWS.get(question, FEWEST_ROWS))


class SurfaceComparison:
    """Scores a shortlist from around the photo and the closer marks."""

    def __init__(self, live: LiveIndex, question: str, features: np.ndarray) -> None:
        assert live.model
        self._index, self._model, self._question = live.index, live.model, question
        self._palette, self._studio = palette_of(features[None])[0], live.model.judge.studio(features)
        self._blend = blends(live.model)[question]

    def embed(self, features: np.ndarray) -> np.ndarray:
        return self._blend.joined(self._model.embed(features, self._blend.weights))

    def around(self, evidence: Evidence) -> Surroundings:
        if not (finder := self._index.finders.get(self._question)):
            return Surroundings(self._index)

        def marked(vectors: np.ndarray) -> np.ndarray:
            return score(self._question, evidence, "default", vectors, np.zeros(len(vectors)))

        leading = bearings(evidence, marked, 1 if self._question == "exact" else MOST_BEARINGS)
        anchors = self._blend.anchors(leading, self._index.frozen.handicaps)
        return Surroundings(self._index, finder, anchors.astype(np.float32), len(leading))

    def shortlist(self, around: Surroundings, results: int, among: Selection | None = None) -> Rows:
        parts = [*self._blend.weights, *(["colour"] if self._question == "exact" else [])]
        least = MARKED_ROWS.get(self._question, 0) // len(around.anchors) if len(around.anchors) > 1 else 0
        # Where rows vouch, those that fail the filters stay in, so that every score and the verdict are as they were.
        vouching = not among or self._question in LEAST_ROWS
        count = max(least, rows_for(results, self._question)) if vouching else 0
        return around.shortlist(parts, count, among, max(least, rows_for(results)))

    def score(self, evidence: Evidence, feedback: str, rows: Rows) -> Scored:
        exact = self._question == "exact"
        if not len(rows := rows if exact or not rows.confirmed.any() else rows.take(~rows.confirmed)):
            return Scored(rows, np.zeros(0))
        vectors, handicaps = self._blend.joined(rows.parts), rows.handicaps
        if exact:
            cosines = vectors @ evidence.query
            credit = colour_credit(self._palette, self._studio, rows.parts["colour"], cosines - handicaps)
            handicaps = handicaps - np.where(rows.confirmed, recognition_credit(cosines), credit)
        return Scored(rows, score(self._question, evidence, feedback, vectors, handicaps))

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


class PublishedComparison:
    """Scales by the whole catalogue and scores every row."""

    def __init__(self, live: LiveIndex, method: str) -> None:
        descriptor = DESCRIPTORS[method].descriptor
        self.live, self._space = live, descriptor.space
        self._rows = live.index.gather([RAW])
        self.embed = descriptor.scaling(self._rows.parts[RAW])
        self._vectors = self.embed(self._rows.parts[RAW])

    def around(self, evidence: Evidence) -> Surroundings:
        return Surroundings(self.live.index)

    def shortlist(self, around: Surroundings, results: int, among: Selection | None = None) -> Rows:
        return self._rows

    def score(self, evidence: Evidence, feedback: str, rows: Rows) -> Scored:
        return Scored(rows, FEEDBACK[feedback].score(evidence, self._vectors, self._space))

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
