"""Keeps each finished session's training examples in step with the marks that stand."""

from collections import defaultdict
from collections.abc import Container
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from catalog.indexing.methods import SURFACE
from catalog.indexing.work import wake_worker
from catalog.learning.examples import add_example, set_withdrawn
from catalog.models import Example
from retrieval.photos import PhotoError, encode_jpeg
from search import pictures
from search.errors import SearchError
from search.marks import lock
from search.models import Exclusion, Mark, SearchSession
from search.ranking import Question

SESSIONS_A_STEP = 20
RETRY_AFTER = timedelta(minutes=10)


class Answer(NamedTuple):
    products: frozenset[int]
    rejected: list[str]
    """Keys of the pictures that were marked wrong, in order."""
    crop: str


def teach(session: SearchSession) -> None:
    """Add, withdraw and reinstate the session's examples. Doing it twice changes nothing."""
    newest = _newest_mark(session)
    answers = _answers(session)
    # Inference, if the search used another method, must be over before the transaction begins.
    described = {}
    for question, answer in answers.items():
        with suppress(SearchError, PhotoError):  # The photo has expired. What it taught before still stands.
            features = pictures.query_features(session, answer.crop, SURFACE)
            jpeg = encode_jpeg(pictures.read_query_photo(session, answer.crop), 92) if session.photo else None
            described[question] = (features, jpeg)
    with transaction.atomic():
        lock(session.pk)
        if _newest_mark(session) != newest or _answers(session) != answers:
            return  # It is due again, with the later mark or exclusion.
        examples = Example.objects.filter(source=session.pk)
        kept = _reusable(examples, answers, replaceable=described.keys())
        set_withdrawn(examples.exclude(pk__in=kept.values()))
        set_withdrawn(examples.filter(pk__in=kept.values()).exclude(extractor=""), False)
        for question, (features, jpeg) in described.items():
            if question not in kept:
                products, rejected, crop = answers[question]
                add_example(str(session.pk), question, features, products, jpeg, rejected, session.photo_key, crop)
        for question, example in kept.items():
            examples.filter(pk=example).update(rejected=answers[question].rejected)
        SearchSession.objects.filter(pk=session.pk).update(teach_after=None)


def teach_on_commit(session: SearchSession) -> None:
    """Teach in time for the very next search. Should that fail, the session stays due and a worker does it."""
    transaction.on_commit(lambda: teach(session), robust=True)


def teach_due_sessions() -> bool:
    due = list(SearchSession.objects.filter(teach_after__lte=timezone.now()).order_by("teach_after")[:SESSIONS_A_STEP])
    for session in due:
        try:
            teach(session)
        except Exception:
            # To the back of the queue, so that the others are not starved.
            SearchSession.objects.filter(pk=session.pk).update(teach_after=timezone.now() + RETRY_AFTER)
            raise
    return bool(due)


def teach_again(sessions: QuerySet[SearchSession]) -> None:
    """Have a worker look at these sessions again, as after an exclusion."""
    SearchSession.objects.filter(pk__in=sessions.values("pk")).update(teach_after=timezone.now())
    wake_worker()


def _answers(session: SearchSession) -> dict[str, Answer]:
    """For each question asked, the products that staff accepted. Only "This is it" makes two things one product."""
    if not session.by_picture or Exclusion.objects.filter(session=session).exists():
        return {}
    marks = Mark.objects.not_undone().filter(round__session=session)
    ending = marks.exclude(action=Mark.Action.GRADE).last()
    heard = marks.filter(Q(action=Mark.Action.GRADE) | Q(pk=ending.pk if ending else 0), product__isnull=False)
    heard = heard.exclude(Exists(Exclusion.objects.filter(account=OuterRef("account"))))
    latest: dict[str, dict[int, Mark]] = defaultdict(dict)
    crops = {}
    for mark in heard.select_related("round").defer("round__ranking"):
        question, confirms = mark.round.question, mark.action != Mark.Action.GRADE
        if question == Question.EXACT and (session.photo_key or not (confirms or mark.grade == -1)):
            continue
        assert mark.product_id
        latest[question][mark.product_id], crops[question] = mark, mark.round.crop
    answers = {question: _answer(judged, crops[question]) for question, judged in latest.items()}
    return {question: answer for question, answer in answers.items() if answer.products}


def _answer(latest: dict[int, Mark], crop: str) -> Answer:
    accepted = frozenset(product for product, mark in latest.items() if mark.grade is None or mark.grade > 0)
    return Answer(accepted, sorted(mark.photo_key for mark in latest.values() if mark.grade == -1), crop)


def _reusable(examples: QuerySet[Example], answers: dict[str, Answer], replaceable: Container[str]) -> dict[str, int]:
    """The examples, withdrawn and erased ones too, that already say what the marks say.

    Once the photo has expired, one that differs only in its crop or its wrong marks is better amended than lost.
    """
    return {
        example.question: example.pk
        for example in examples.order_by("-withdrawn", "pk").defer("data").prefetch_related("answers")
        if (answer := answers.get(example.question))
        and answer.products == {product.pk for product in example.answers.all()}
        and ((answer.rejected, answer.crop) == (example.rejected, example.crop) or example.question not in replaceable)
    }


def _newest_mark(session: SearchSession) -> int | None:
    return Mark.objects.filter(round__session=session).values_list("pk", flat=True).last()
