"""Makes the next round of a session, unsaved: the products that its picture or its words lead to."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields

import numpy as np
from django.db.models import Case, When

from catalog.ids import with_ids
from catalog.indexing.methods import SURFACE
from catalog.models import Photo, Product
from search.cards import picture_keys
from search.filters import Filters, products_passing
from search.models import Mark, Round, SearchSession, Shown
from search.narrowing import one_of
from search.ranking import Judgement, Query, Question, Verdict, rank
from search.words import by_code, containing, matching, named

DEPTH = 120
"""How many products a round stores, and so how far paging goes."""
MOST_SORTED = 1000


@dataclass(frozen=True)
class Asked:
    """All that a person chooses for a round."""

    question: str = Question.EXACT
    method: str = SURFACE
    feedback: str = "default"
    crop: str = ""
    filters: Filters = field(default_factory=dict)

    @classmethod
    def of(cls, round: Round) -> "Asked":
        return cls(**{choice.name: getattr(round, choice.name) for choice in fields(cls)})


def list_by_picture(session: SearchSession, asked: Asked, features: np.ndarray, marks: Sequence[Mark] = ()) -> Round:
    hidden = [session.product_id, *(mark.product_id for mark in marks if mark.grade == -1)]
    query = Query(
        features,
        asked.question,
        asked.method,
        asked.feedback,
        marks=[Judgement(mark.photo_key, mark.grade, mark.round.number - 1) for mark in marks if mark.grade],
        among=products_passing(asked.filters),
        hidden={product_id for product_id in hidden if product_id},
        substitute_kind=asked.filters.get("kind") or (session.product.kind if session.product else ""),
    )
    ranking = rank(query, DEPTH)
    products = Product.objects.filter(pk__in=[match.product_id for match in ranking.matches]).order_by()
    names = {pk: rest for pk, *rest in products.values_list("pk", "sku", "name")}
    photos = Photo.objects.filter(pk__in=[match.photo_id for match in ranking.matches]).order_by()
    keys = dict(photos.values_list("pk", "key"))
    return Round(
        session=session,
        ranking=[
            [match.product_id, *names[match.product_id], keys.get(match.photo_id, ""), round(match.score, 4)]
            for match in ranking.matches
            if match.product_id in names
        ],
        verdict=ranking.verdict,
        model_version=ranking.model_version,
        mark_ids=[mark.pk for mark in marks],
        **asdict(asked),
    )


def list_by_words(session: SearchSession, asked: Asked) -> Round:
    """List the product with that code alone, or else those with the words: in their SKU or name first."""
    exact = by_code(session.words)
    products = Product.objects.filter(pk=exact.pk) if exact else matching(session.words)
    passing = [] if (among := products_passing(asked.filters)) is None else [one_of(among)]
    # A common word is in too much of a large catalogue to sort it all, and only the head of the list is kept.
    found = list(products.filter(*passing).order_by().values_list("pk", flat=True)[:MOST_SORTED])
    if len(found) == MOST_SORTED:
        found += named(session.words).filter(*passing).order_by().values_list("pk", flat=True)[:DEPTH]
    ordered = Product.objects.filter(with_ids(found)).order_by(
        Case(When(containing(["sku", "name"], session.words), then=0), default=1), "sku"
    )
    rows = list(ordered.values_list("pk", "sku", "name")[:DEPTH])
    keys = picture_keys([pk for pk, _, _ in rows])
    ranking = [Shown(pk, sku, name, keys.get(pk, ""), 0) for pk, sku, name in rows]
    verdict = Verdict.NONE if not ranking else Verdict.SURE if exact else Verdict.POSSIBLE
    return Round(session=session, ranking=ranking, verdict=verdict, **asdict(asked))
