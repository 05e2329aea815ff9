"""Keeps each finished session's training examples in step with the marks that stand."""

from contextlib import suppress
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from catalog.indexing.methods import SURFACE
from catalog.indexing.work import wake_worker
from catalog.learning.examples import add_example, set_withdrawn
from catalog.models import Example
from retrieval.photos import PhotoError, encode_jpeg
from search import pictures
from search.marks import SearchError, lock, standing_marks
from search.models import Exclusion, Mark, SearchSession
from search.ranking import Question

SESSIONS_A_STEP = 20


class Answer(NamedTuple):
    products: frozenset[int]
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
        if _newest_mark(session) != newest:
            return  # It is due again, with the later mark.
        examples = Example.objects.filter(source=session.pk)
        kept = _reusable(examples, answers)
        set_withdrawn(examples.exclude(pk__in=kept.values()))
        set_withdrawn(examples.filter(pk__in=kept.values()).exclude(extractor=""), False)
        for question, (features, jpeg) in described.items():
            if question not in kept:
                rejected = [mark.photo_key for mark in standing_marks(session, question) if mark.grade == -1]
                add_example(str(session.pk), question, features, answers[question].products, jpeg, rejected)
        SearchSession.objects.filter(pk=session.pk).update(teach_after=None)


def teach_due_sessions() -> bool:
    due = list(SearchSession.objects.filter(teach_after__lte=timezone.now()).order_by("teach_after")[:SESSIONS_A_STEP])
    for session in due:
        teach(session)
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
    heard = heard.exclude(user_name__in=Exclusion.objects.exclude(excluded_user="").values("excluded_user"))
    answers: dict[str, Answer] = {}
    for mark in heard.select_related("round").defer("round__ranking"):
        question, confirms = mark.round.question, mark.action != Mark.Action.GRADE
        if question == Question.EXACT and (session.photo_key or not (confirms or mark.grade == -1)):
            continue
        assert mark.product_id
        earlier, judged = answers[question].products if question in answers else frozenset(), {mark.product_id}
        accepted = confirms or (mark.grade or 0) > 0
        answers[question] = Answer(earlier | judged if accepted else earlier - judged, mark.round.crop)
    return {question: answer for question, answer in answers.items() if answer.products}


def _reusable(examples: QuerySet[Example], answers: dict[str, Answer]) -> dict[str, int]:
    """The examples, withdrawn and erased ones too, that already say what the marks say."""
    return {
        example.question: example.pk
        for example in examples.defer("data").prefetch_related("answers")
        if example.question in answers
        and answers[example.question].products == {product.pk for product in example.answers.all()}
    }


def _newest_mark(session: SearchSession) -> int | None:
    return Mark.objects.filter(round__session=session).values_list("pk", flat=True).last()
