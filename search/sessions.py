"""Starting a search and adding rounds to it. Ranking happens outside transactions."""

import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields

import numpy as np
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Case, OuterRef, Subquery, When

from catalog.ids import with_ids
from catalog.indexing.methods import SURFACE
from catalog.models import Photo, Product
from retrieval.photos import decode, encode_jpeg
from search import pictures
from search.barcodes import read_codes
from search.filters import Filters, products_passing
from search.marks import SearchError, lock, standing_marks
from search.models import Mark, Round, SearchSession, Shown
from search.narrowing import one_of
from search.ranking import Judgement, Query, Question, Verdict, rank
from search.words import by_code, containing, matching, named

Origin = SearchSession.Origin

DEPTH = 120
"""How many products a round stores, and so how far paging goes."""
MOST_SORTED = 1000
BARCODE_SIDE = 1440
SWATCHES_FIRST = Case(When(role__in=Photo.SEARCHED_ROLES, then=0), default=1)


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


def new_session(user: User | None, id: uuid.UUID | None = None) -> SearchSession:
    """Return an unsaved session for a `start_from_` function. Two starts with one id make one session."""
    return SearchSession(id=id or uuid.uuid4(), user=user)


def start_from_photo(session: SearchSession, content: bytes, asked: Asked, side: int = pictures.KEPT_SIDE) -> Round:
    """Raises `PhotoError` or `ModelUnavailable`, having stored nothing."""
    rgb = decode(content, side=side, slack=pictures.KEPT_SLACK).rgb
    if asked.question == Question.EXACT and (code := next(filter(by_code, read_codes(rgb, thorough=False)), None)):
        return start_from_words(session, code, Origin.BARCODE)
    features = pictures.describe_upload(rgb, asked.method)
    session.origin = Origin.PHOTO
    round = _rank_by_picture(session, asked, features)
    name = f"queries/{session.pk.hex[:2]}/{session.pk.hex}.jpg"
    session.photo = default_storage.save(name, ContentFile(encode_jpeg(rgb, 90)))
    return _save_first(session, round, features)


def start_from_barcode(session: SearchSession, content: bytes) -> Round:
    if not (codes := read_codes(decode(content, side=BARCODE_SIDE).rgb, thorough=True)):
        raise SearchError("No barcode could be read. Fill the frame with it and hold still, or type its number.")
    return start_from_words(session, next(filter(by_code, codes), codes[0])[:200], Origin.BARCODE)


def start_from_words(session: SearchSession, words: str, origin: str = Origin.WORDS) -> Round:
    session.origin, session.words = origin, words
    return _save_first(session, _rank_by_words(session, Asked()))


def start_from_product(session: SearchSession, product: Product, asked: Asked, key: str = "") -> Round:
    """Search with a product's own picture: the one with this key, or else its first."""
    photos = Photo.objects.filter(product=product, role__in=Photo.SEARCHED_ROLES)
    if not (photo := min(photos, key=lambda photo: photo.key != key, default=None)):
        raise SearchError(f"{product.sku} has no swatch picture to search with.")
    session.origin, session.product, session.words, session.photo_key = Origin.PRODUCT, product, str(product), photo.key
    features = pictures.describe_catalogue_picture(photo.key, asked.method)
    return _save_first(session, _rank_by_picture(session, asked, features), features)


def refine(seen: Round, user: User | None, asked: Asked) -> Round:
    """Add a round from the marks that stand. If another tap or tab has just added the same one, return that."""
    session = seen.session
    marks = standing_marks(session, asked.question)
    if session.by_picture:
        round = _rank_by_picture(session, asked, pictures.query_features(session, asked.crop, asked.method), marks)
    else:
        round = _rank_by_words(session, asked)
    with transaction.atomic():
        lock(session.pk)
        latest = session.rounds.defer("ranking").latest("number")
        if latest.pk != seen.pk and (Asked.of(latest), latest.mark_ids) == (asked, round.mark_ids):
            return latest
        round.user, round.number = user, latest.number + 1
        round.save()
    return round


@transaction.atomic
def _save_first(session: SearchSession, round: Round, features: np.ndarray | None = None) -> Round:
    names = ("user", "origin", "photo", "words", "product", "photo_key")
    session, created = SearchSession.objects.get_or_create(
        pk=session.pk, defaults={name: getattr(session, name) for name in names}
    )
    if not created:
        return session.rounds.earliest("number")
    round.session, round.user, round.number = session, session.user, 1
    round.save()
    if features is not None:
        pictures.keep_features(session, round.crop, round.method, features)
    return round


def _rank_by_picture(session: SearchSession, asked: Asked, features: np.ndarray, marks: Sequence[Mark] = ()) -> Round:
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


def _rank_by_words(session: SearchSession, asked: Asked) -> Round:
    """List the product with that code alone, or else those with the words: in their SKU or name first."""
    exact = by_code(session.words)
    products = Product.objects.filter(pk=exact.pk) if exact else matching(session.words)
    if (passing := products_passing(asked.filters)) is not None:
        products = products.filter(one_of(passing))
    # A common word is in too much of a large catalogue to sort it all, and only the head of the list is kept.
    found = list(products.order_by().values_list("pk", flat=True)[:MOST_SORTED])
    if len(found) == MOST_SORTED:
        found += products.filter(named(session.words)).order_by().values_list("pk", flat=True)[:DEPTH]
    photos = Photo.objects.filter(product=OuterRef("pk")).order_by(SWATCHES_FIRST, "pk")
    ordered = Product.objects.filter(with_ids(found)).order_by(
        Case(When(containing(["sku", "name"], session.words), then=0), default=1), "sku"
    )
    rows = ordered.annotate(key=Subquery(photos.values("key")[:1])).values_list("pk", "sku", "name", "key")[:DEPTH]
    ranking = [Shown(pk, sku, name, key or "", 0) for pk, sku, name, key in rows]
    verdict = Verdict.NONE if not ranking else Verdict.SURE if exact else Verdict.POSSIBLE
    return Round(session=session, ranking=ranking, verdict=verdict, **asdict(asked))
