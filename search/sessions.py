"""Starting a search and adding rounds to it. Listing happens outside transactions."""

import uuid

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction

from catalog.models import Photo, Product
from retrieval.photos import decode, shrunk
from search import pictures
from search.barcodes import read_codes
from search.errors import SearchError
from search.listing import Asked, list_by_picture, list_by_words
from search.marks import lock, standing_marks
from search.models import Round, SearchSession
from search.ranking import Question, describe
from search.words import by_code

Origin = SearchSession.Origin

BARCODE_SIDE = 1440


def new_session(user: User | None, id: uuid.UUID | None = None) -> SearchSession:
    """Return an unsaved session for a `start_from_` function. Two starts with one id make one session."""
    return SearchSession(id=id or uuid.uuid4(), user=user)


def start_from_photo(session: SearchSession, content: bytes, asked: Asked, side: int = pictures.KEPT_SIDE) -> Round:
    """Raises `PhotoError` or `ModelUnavailable`, having stored nothing."""
    rgb = decode(content, side=side, slack=pictures.KEPT_SLACK).rgb
    if asked.question == Question.EXACT and (code := next(filter(by_code, read_codes(rgb, thorough=False)), None)):
        return start_from_words(session, code, Origin.BARCODE)
    features = describe(shrunk(rgb), asked.method)
    session.origin = Origin.PHOTO
    round = list_by_picture(session, asked, features)
    pictures.keep_photo(session, rgb)
    return _save_first(session, round, features)


def start_from_barcode(session: SearchSession, content: bytes) -> Round:
    if not (codes := read_codes(decode(content, side=BARCODE_SIDE).rgb, thorough=True)):
        raise SearchError("No barcode could be read. Fill the frame with it and hold still, or type its number.")
    return start_from_words(session, next(filter(by_code, codes), codes[0])[:200], Origin.BARCODE)


def start_from_words(session: SearchSession, words: str, origin: str = Origin.WORDS) -> Round:
    session.origin, session.words = origin, words
    return _save_first(session, list_by_words(session, Asked()))


def start_from_product(session: SearchSession, product: Product, asked: Asked, key: str = "") -> Round:
    """Search with a product's own picture: the one with this key, or else its first."""
    photos = Photo.objects.filter(product=product, role__in=Photo.SEARCHED_ROLES)
    if not (photo := min(photos, key=lambda photo: photo.key != key, default=None)):
        raise SearchError(f"{product.sku} has no swatch picture to search with.")
    session.origin, session.product, session.words, session.photo_key = Origin.PRODUCT, product, str(product), photo.key
    features = pictures.describe_catalogue_picture(photo.key, asked.method)
    return _save_first(session, list_by_picture(session, asked, features), features)


def refine(seen: Round, user: User | None, asked: Asked) -> Round:
    """Add a round from the marks that stand. If another tap or tab has just added the same one, return that."""
    session = seen.session
    marks = standing_marks(session, asked.question)
    if session.by_picture:
        round = list_by_picture(session, asked, pictures.query_features(session, asked.crop, asked.method), marks)
    else:
        round = list_by_words(session, asked)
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
