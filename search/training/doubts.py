"""Chooses what to ask. Each choice weighs a bounded number of searches or products, however many there are."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Exists, Max, Min, OuterRef, Q
from django.utils import timezone

from catalog.indexing.methods import SURFACE
from catalog.indexing.vectors import stored_features
from catalog.models import Photo
from retrieval.likeness import SAME_DESIGN
from search.marks import IDLE_IS_FINISHED, standing_marks
from search.models import Exclusion, Round, SearchSession, Shown, Turn
from search.ranking import Match, Query, Question, Verdict, rank

SEARCHES_WEIGHED = 200
OFFERED = 4
DEEPEST = 12
PICTURES_DRAWN = 24
PICTURES_WEIGHED = 3
NEIGHBOURS = 8


class Pair(NamedTuple):
    certainty: float
    item: str
    photo: Photo
    match: Match
    model_version: int | None


def doubtful_search(user: User) -> Turn | None:
    """Return, unsaved, the unfinished photo search whose two best results were closest."""
    same_session = OuterRef("session")
    left_alone = Q(created_at__lt=timezone.now() - IDLE_IS_FINISHED, session__teach_after=None)
    rounds = Round.objects.filter(
        Q(session__user=user) | left_alone,
        ~Exists(Round.objects.filter(session=same_session, number__gt=OuterRef("number"))),
        ~Exists(Turn.objects.filter(user=user, round__session=same_session)),
        ~Exists(Exclusion.objects.filter(session=same_session)),
        session__outcome=SearchSession.Outcome.OPEN,
        question=Question.EXACT,
        method=SURFACE,
        verdict=Verdict.POSSIBLE,
    ).exclude(session__photo="")
    scores = rounds.order_by("-pk").values_list("pk", "ranking__0__4", "ranking__1__4")[:SEARCHES_WEIGHED]
    for _, pk in sorted((first - (second or 0), pk) for pk, first, second in scores if first is not None):
        round = Round.objects.select_related("session").get(pk=pk)
        wrong = {mark.sku for mark in standing_marks(round.session, round.question) if mark.grade == -1}
        if offered := [row for row in round.shown[:DEEPEST] if row.sku not in wrong][:OFFERED]:
            return Turn(user=user, item=str(round.session_id), question=round.question, round=round, offered=offered)
    return None


def doubtful_pair(user: User, question: str, before: Turn | None = None) -> Turn | None:
    """Return, unsaved, the least certain pair that nobody has judged, around a few random products.

    It stays with the product of the turn before while it can: a model is judged on a "yes" against a "no".
    """
    if before and before.question == question:
        same = Photo.objects.searchable().filter(product=before.product, key=before.photo_key)
        if turn := _least_certain(user, question, list(same[:1])):
            return turn
    return _least_certain(user, question, _random_photos())


def _least_certain(user: User, question: str, photos: list[Photo]) -> Turn | None:
    best_of_each = []
    for photo in photos:
        if pairs := _unasked(user, list(_pairs(photo, question))):
            best_of_each.append(min(pairs, key=lambda pair: pair.certainty))
        if len(best_of_each) == PICTURES_WEIGHED:
            break
    for pair in sorted(best_of_each, key=lambda pair: pair.certainty):
        if other := Photo.objects.select_related("product").filter(pk=pair.match.photo_id).first():
            return Turn(
                user=user,
                item=pair.item,
                question=question,
                product_id=pair.photo.product_id,
                photo_key=pair.photo.key,
                offered=[Shown(other.product_id, other.product.sku, other.product.name, other.key, pair.match.score)],
                model_version=pair.model_version,
            )
    return None


def _random_photos() -> list[Photo]:
    first, last = (Photo.objects.aggregate(pk=end("pk", default=0))["pk"] for end in (Min, Max))
    start, searchable = random.randint(first, last), Photo.objects.searchable().select_related("product")
    photos = list(searchable.filter(pk__gte=start)[:PICTURES_DRAWN])
    photos += searchable.filter(pk__lt=start)[: PICTURES_DRAWN - len(photos)]
    return random.sample(photos, len(photos))


def _pairs(photo: Photo, question: str) -> Iterator[Pair]:
    """A design is in doubt near the score that makes a colourway; a substitute, when the next is nearly as good."""
    if (features := stored_features(SURFACE, [photo.key]).get(photo.key)) is None:
        return
    ranking = rank(Query(features, question, hidden=[photo.product_id], substitute_kind=photo.product.kind), NEIGHBOURS)
    scores = [match.score for match in ranking.matches]
    if question == Question.DESIGN:
        certainties = [abs(score - SAME_DESIGN) for score in scores]
    else:
        # Counting from the best keeps a close call among poor substitutes from being asked first.
        certainties = [scores[0] - following for following in [*scores, 0][1:]]
    for certainty, match in zip(certainties, ranking.matches, strict=True):
        low, high = sorted([photo.product_id, match.product_id])
        yield Pair(certainty, f"{question}:{low}:{high}", photo, match, ranking.model_version)


def _unasked(user: User, pairs: list[Pair]) -> list[Pair]:
    spent = Turn.objects.filter(Q(user=user) | Q(answered_at__isnull=False, skipped=False))
    asked = set(spent.filter(item__in=[pair.item for pair in pairs]).values_list("item", flat=True))
    return [pair for pair in pairs if pair.item not in asked]
