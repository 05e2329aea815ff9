"""Marking, ending and undoing. Each adds a record, and doing one twice adds nothing more."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from catalog.indexing.work import wake_worker
from catalog.models import Product
from search.cards import picture_keys
from search.errors import SearchError
from search.models import Mark, Round, SearchSession

Action, Outcome = Mark.Action, SearchSession.Outcome
IDLE_IS_FINISHED = timedelta(minutes=30)
OUTCOMES: dict[str, str] = {
    Action.CONFIRM: Outcome.FOUND,
    Action.NONE: Outcome.NOT_FOUND,
    Action.ATTACH: Outcome.ATTACHED,
}


def standing_marks(session: SearchSession, question: str) -> list[Mark]:
    """Return the grades that count for a question: each product's latest that was not undone, oldest first."""
    marks = Mark.objects.not_undone().filter(round__session=session, round__question=question, action=Action.GRADE)
    with_round = marks.select_related("round").defer("round__ranking")
    latest = {mark.product_id or mark.sku: mark for mark in with_round}
    return sorted(latest.values(), key=lambda mark: mark.pk)


@transaction.atomic
def grade(round: Round, user: User | None, product_id: int, value: float, token: UUID | None = None) -> Mark:
    """Mark a listed product as closer or wrong, for the round's question."""
    session, subject = lock(round.session_id), _listed(round, product_id)
    wanted, standing = (user and user.pk, subject["sku"], value), standing_marks(session, round.question)
    same = (mark for mark in standing if (mark.user_id, mark.sku, mark.grade) == wanted)
    return next(same, None) or _add(round, user, token, action=Action.GRADE, grade=value, **subject)


def confirm(round: Round, user: User | None, product_id: int, token: UUID | None = None) -> Mark:
    """End the session with "This is it"."""
    return _end(round, user, token, Action.CONFIRM, _listed(round, product_id))


def reject_all(round: Round, user: User | None, token: UUID | None = None) -> Mark:
    """End the session with "None of these"."""
    return _end(round, user, token, Action.NONE, {})


def attach(round: Round, user: User | None, product: Product, token: UUID | None = None) -> Mark:
    """Name the right product afterwards, whether or not the round listed it."""
    if round.find(product.pk):
        subject = _listed(round, product.pk)
    else:
        key = picture_keys([product.pk]).get(product.pk, "")
        subject = {"product": product, "sku": product.sku, "product_name": product.name, "photo_key": key}
    return _end(round, user, token, Action.ATTACH, subject)


@transaction.atomic
def undo(round: Round, user: User | None, mark_id: int, token: UUID | None = None) -> Mark:
    """Take back a mark of the round's session. What it replaced, if anything, stands again."""
    session = lock(round.session_id)
    mark = Mark.objects.filter(round__session=session, pk=mark_id).exclude(action=Action.UNDO).first()
    if mark is None:
        raise SearchError("That mark is not part of this search.")
    subject = {name: getattr(mark, name) for name in ("product_id", "sku", "product_name", "photo_key")}
    record = Mark.objects.filter(undoes=mark).first() or _add(
        round, user, token, action=Action.UNDO, undoes=mark, **subject
    )
    _sum_up(session)
    return record


@transaction.atomic
def keep_overtaken(give: Callable[[], Mark]) -> Mark:
    """Give a mark that arrives after the one that replaced it, and undo it: it is on record, and the later stands."""
    began = timezone.now()
    mark = give()
    return undo(mark.round, mark.user, mark.pk) if mark.created_at >= began else mark


def lock(session_id: UUID) -> SearchSession:
    """Make two tabs take turns. Call it inside a transaction."""
    return SearchSession.objects.select_for_update().get(pk=session_id)


@transaction.atomic
def _end(round: Round, user: User | None, token: UUID | None, action: str, subject: dict[str, Any]) -> Mark:
    session = lock(round.session_id)
    wanted = (user and user.pk, action, subject.get("sku", ""), round.pk)
    if (ending := session.ending) and (ending.user_id, ending.action, ending.sku, ending.round_id) == wanted:
        return ending
    mark = _add(round, user, token, action=action, **subject)
    _sum_up(session)
    return mark


def _sum_up(session: SearchSession) -> None:
    ending = Mark.objects.not_undone().filter(round__session=session, action__in=OUTCOMES).last()
    outcome = OUTCOMES[ending.action] if ending else Outcome.OPEN
    SearchSession.objects.filter(pk=session.pk).update(ending=ending, outcome=outcome)


def _listed(round: Round, product_id: int) -> dict[str, Any]:
    """Describe a product as the round showed it, even if it has been deleted since."""
    if not (found := round.find(product_id)):
        raise SearchError("That product is not among these results.")
    rank, shown = found
    product = Product.objects.filter(pk=product_id).first()
    return {"product": product, "sku": shown.sku, "product_name": shown.name, "photo_key": shown.key, "rank": rank}


def _add(round: Round, user: User | None, token: UUID | None, **fields: Any) -> Mark:
    sent_before = Mark.objects.filter(token=token).first() if token else None
    if sent_before:
        return sent_before
    # Few people end a search for look-alikes, so one that has lain idle counts as finished too.
    session = SearchSession.objects.filter(pk=round.session_id)
    finished = fields["action"] != Action.GRADE or session.exclude(outcome=Outcome.OPEN).exists()
    session.update(teach_after=timezone.now() + (timedelta() if finished else IDLE_IS_FINISHED))
    if finished:
        wake_worker()
    return Mark.objects.create(round=round, user=user, token=token, **fields)
