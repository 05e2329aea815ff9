"""Serves, answers and takes back turns. An answer is saved as ordinary marks, so it teaches as any search does."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from search import marks
from search.errors import SearchError
from search.models import Mark, Round, SearchSession, Turn
from search.ranking import Question, Verdict
from search.teaching import teach_on_commit
from search.training.doubts import doubtful_pair, doubtful_search

ROTATION = [Question.EXACT, Question.DESIGN, Question.EXACT, Question.SUBSTITUTE]
RUN = 4
"""How many turns in a row ask one question: switching at every tap invites mistakes."""
NO, SKIP = "no", "skip"


def answered(user: User) -> QuerySet[Turn]:
    """The newest first."""
    return Turn.objects.filter(user=user, answered_at__isnull=False).order_by("-answered_at", "-pk")


def next_turn(user: User) -> Turn | None:
    """Return the turn that waits, an undone one first, or else a new one."""
    for waiting in Turn.objects.filter(user=user, answered_at=None).order_by("pk"):
        if _is_open(waiting):
            return waiting
        waiting.delete()
    runs, within_run = divmod(answered(user).count(), RUN)
    start, before = runs % len(ROTATION), answered(user).first() if within_run else None
    for question in dict.fromkeys(ROTATION[start:] + ROTATION[:start]):
        if turn := doubtful_search(user) if question == Question.EXACT else doubtful_pair(user, question, before):
            Turn.objects.bulk_create([turn], ignore_conflicts=True)  # Another tab may have drawn the same.
            return Turn.objects.get(user=user, item=turn.item)
    return None


@transaction.atomic
def answer(turn: Turn, choice: str) -> None:
    """`choice` is an offered product's id, `NO` or `SKIP`. A second tap changes nothing."""
    turn, now = _locked(turn), timezone.now()
    if choice not in {NO, SKIP, *(str(row.product_id) for row in turn.shown)}:
        raise SearchError("That was not one of the choices.")
    if turn.answered_at:
        return
    turn.answered_at, turn.skipped = now, choice == SKIP or not _is_open(turn)
    if not turn.skipped:
        turn.round = turn.round or _record_pair(turn)
        # A colleague's identical mark comes back in place of a new one, and is not this person's to undo.
        turn.marks.add(*(mark for mark in _mark(turn, turn.round, choice) if mark.created_at >= now))
        teach_on_commit(turn.round.session)
    turn.save()


@transaction.atomic
def undo(turn: Turn) -> None:
    """Take back the turn's marks, and put it to the person again."""
    turn = _locked(turn)
    if turn.round:
        for mark in Mark.objects.not_undone().filter(turns=turn):
            marks.undo(turn.round, turn.user, mark.pk)
        teach_on_commit(turn.round.session)
    turn.answered_at, turn.skipped = None, False
    turn.save()


def _locked(turn: Turn) -> Turn:
    return Turn.objects.select_for_update().get(pk=turn.pk)


def _is_open(turn: Turn) -> bool:
    """A search may have been finished, or its photo deleted, since it was drawn."""
    if turn.product_id or not turn.round:
        return True
    return bool(turn.round.session.photo) and turn.round.session.outcome == SearchSession.Outcome.OPEN


def _mark(turn: Turn, round: Round, choice: str) -> list[Mark]:
    if choice == NO:
        return [marks.grade(round, turn.user, row.product_id, -1) for row in turn.shown]
    if turn.question == Question.EXACT:
        return [marks.confirm(round, turn.user, int(choice))]
    return [marks.grade(round, turn.user, int(choice), 1)]


def _record_pair(turn: Turn) -> Round:
    """One person's pairs around one picture are rounds of one session, and so make one example."""
    about = {"user": turn.user, "product": turn.product, "photo_key": turn.photo_key}
    trained = SearchSession.objects.filter(origin=SearchSession.Origin.TRAINING, **about)
    session = trained.select_for_update().first() or SearchSession.objects.create(
        origin=SearchSession.Origin.TRAINING, words=str(turn.product), **about
    )
    return Round.objects.create(
        session=session,
        user=turn.user,
        number=session.rounds.count() + 1,
        question=turn.question,
        model_version=turn.model_version,
        verdict=Verdict.POSSIBLE,
        ranking=turn.offered,
    )
