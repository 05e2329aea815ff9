"""From a photo's features to ranked products. The screen, the command line and `evaluate` all rank here."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.db import models
from django.db.models import Exists, OuterRef, QuerySet

from catalog.indexing.live import live_index
from catalog.indexing.methods import SURFACE, extractor
from catalog.indexing.vectors import stored_features
from catalog.models import Product, StockLine
from retrieval.feedback.base import Evidence
from retrieval.index import best_of_each_product
from retrieval.shortlist import Selection
from search.comparison import Comparison, Scored, comparison, rows_for
from search.narrowing import nearest_passing


class Question(models.TextChoices):
    EXACT = "exact", "This exact product"
    DESIGN = "design", "Same design, any colour"
    COLOUR = "colour", "Same colour"
    SUBSTITUTE = "substitute", "Closest substitute"


class Verdict(models.TextChoices):
    SURE = "sure"
    POSSIBLE = "possible"
    NONE = "none"


class Judgement(NamedTuple):
    """A mark that stands."""

    key: str
    """`Photo.key` of the picture that was marked."""
    grade: float
    """1 closer, 0.5 somewhat closer, -0.5 somewhat wrong, -1 wrong."""
    round: int


@dataclass(frozen=True)
class Query:
    features: np.ndarray
    """From `describe` with the same method."""
    question: str = Question.EXACT
    """The published methods have one idea of likeness, so for them it only decides what may be a substitute."""
    method: str = SURFACE
    feedback: str = "default"
    marks: Sequence[Judgement] = ()
    among: QuerySet[Product] | None = None
    """The filters. However narrow they are, the results are the best products that pass them."""
    hidden: Collection[int] = ()
    """Ids of products to leave out, such as those marked wrong."""
    substitute_kind: str = ""
    """The kind that a substitute must be of. By default, that of the product which the photo resembles most."""


class Match(NamedTuple):
    product_id: int
    photo_id: int
    """The product's photo that matched best; 0 if it has none, and a confirmed photo found it."""
    score: float
    """Higher is better. It orders one ranking, and is no percentage."""


@dataclass(frozen=True)
class Ranking:
    matches: list[Match]
    verdict: str
    model_version: int | None


def describe(rgb: np.ndarray, method: str = SURFACE) -> np.ndarray:
    """Return a decoded picture's features. `extractor(method)` packs them for storage, and names their version."""
    source = extractor(method)
    return source.compute(rgb).astype(source.dtype)


def rank(query: Query, limit: int) -> Ranking:
    live = live_index(query.method)
    if not len(live.index):
        return Ranking([], Verdict.NONE, live.source.version)
    compared = comparison(live, query.method, query.question, query.features)
    evidence = _evidence(query, compared)
    around, results = compared.around(evidence), limit + len(query.hidden)

    def score(passing: Selection | None = None) -> Scored:
        return compared.score(evidence, query.feedback, compared.shortlist(around, results, passing))

    among = _substitutes(query, score) if query.question == Question.SUBSTITUTE else query.among
    count, wanted = rows_for(results, query.question), rows_for(results) // 2
    passing = None if among is None else nearest_passing(among, around, count, wanted, live.source.epoch)
    scored = score(passing)
    matches = _matches(scored.among(passing) if passing else scored, query.hidden, limit)
    if not matches:
        return Ranking([], Verdict.NONE, live.source.version)
    verdict, judged = compared.verdict(query.features, evidence.query, scored.rows)
    return Ranking(matches, _tempered(verdict, judged, matches[0], query, scored), live.source.version)


def _evidence(query: Query, compared: Comparison) -> Evidence:
    features = stored_features(query.method, {mark.key for mark in query.marks}) if query.marks else {}
    marks = [mark for mark in query.marks if mark.key in features]
    vectors = compared.embed(np.stack([query.features, *(features[mark.key] for mark in marks)]))
    grades, rounds = np.array([mark.grade for mark in marks]), np.array([mark.round for mark in marks])
    return Evidence(vectors[0], vectors[1:], grades, rounds)


def _matches(scored: Scored, hidden: Collection[int], most: int) -> list[Match]:
    rows = scored.rows
    best = best_of_each_product(rows.products, scored.scores)
    best = best[~np.isin(rows.products[best], list(hidden))][:most]
    return list(map(Match, rows.products[best].tolist(), rows.photos[best].tolist(), scored.scores[best].tolist()))


def _substitutes(query: Query, unfiltered: Callable[[], Scored]) -> QuerySet[Product]:
    if not (kind := query.substitute_kind):
        likeliest = [match.product_id for match in _matches(unfiltered(), query.hidden, 1)]
        kind = Product.objects.filter(pk__in=likeliest).values_list("kind", flat=True).first() or ""
    among = Product.objects.all() if query.among is None else query.among
    in_stock = Exists(StockLine.objects.filter(product=OuterRef("pk"), quantity__gt=0))
    return among.filter(in_stock, discontinued=False, kind=kind)


def _tempered(verdict: str, judged: int, first: Match, query: Query, scored: Scored) -> str:
    """The verdict is of the photo against the whole catalogue. Filters, marks and history can only soften it."""
    if verdict == Verdict.SURE:
        return verdict if first.product_id == judged else Verdict.POSSIBLE
    recognised = scored.rows.confirmed[scored.scores.argmax()] if len(scored.rows) else False
    return Verdict.POSSIBLE if recognised or any(mark.grade > 0 for mark in query.marks) else verdict
