"""From a photo's features to ranked products. The screen, the command line and `evaluate` all rank here."""

from collections.abc import Collection, Sequence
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
from search.comparison import Comparison, Scored, SurfaceComparison, comparison
from search.narrowing import all_passing, nearest_passing, passing_among

SHORTLIST = 1000
FEWEST_SOUGHT = 50
"""Products that pass a narrow filter, as the nearest by the scan are not quite the best by score."""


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
    count = max(SHORTLIST, 4 * (limit + len(query.hidden)))
    scored = compared.score(evidence, query.feedback, count)
    matches = _matches(scored, query.hidden, count)
    if (among := _allowed(query, matches)) is not None:
        leading = np.array([match.product_id for match in matches], np.int64)
        passing = set(passing_among(among, leading).tolist())
        exhausted = scored.complete and len(matches) < count
        matches = [match for match in matches if match.product_id in passing]
        if len(matches) < limit and not exhausted:
            if isinstance(compared, SurfaceComparison) and not scored.complete:
                wanted = max(limit, FEWEST_SOUGHT) + len(query.hidden)
                products = nearest_passing(among, compared.around(evidence), wanted, len(passing), count)
                narrowed = compared.score_among(products, evidence, query.feedback, count, scored)
            else:
                narrowed = scored.among(all_passing(among))
            matches = _matches(narrowed, query.hidden, limit)
    if not matches:
        return Ranking([], Verdict.NONE, live.source.version)
    verdict, judged = compared.verdict(query.features, evidence.query, scored.rows)
    return Ranking(matches[:limit], _tempered(verdict, judged, matches[0], query, scored), live.source.version)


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


def _allowed(query: Query, matches: list[Match]) -> QuerySet[Product] | None:
    if query.question != Question.SUBSTITUTE or not matches:
        return None if query.among is None else query.among.order_by()
    among = Product.objects.all() if query.among is None else query.among
    in_stock = Exists(StockLine.objects.filter(product=OuterRef("pk"), quantity__gt=0))
    kinds = (
        [query.substitute_kind]
        if query.substitute_kind
        else Product.objects.filter(pk=matches[0].product_id).values("kind")
    )
    return among.filter(in_stock, discontinued=False, kind__in=kinds).order_by()


def _tempered(verdict: str, judged: int, first: Match, query: Query, scored: Scored) -> str:
    """The verdict is of the photo against the whole catalogue. Filters, marks and history can only soften it."""
    if verdict == Verdict.SURE:
        return verdict if first.product_id == judged else Verdict.POSSIBLE
    recognised = scored.rows.confirmed[scored.scores.argmax()] if len(scored.rows) else False
    return Verdict.POSSIBLE if recognised or any(mark.grade > 0 for mark in query.marks) else verdict
