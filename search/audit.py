"""Reads the record of searches, for lists and for export."""

import csv
import io
from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from catalog.spreadsheets import safe_cell
from search.filters import describe_filters
from search.models import Mark, Record, Round, SearchSession
from search.ranking import Question, Verdict
from search.words import containing

Outcome = SearchSession.Outcome

COLUMNS = [
    *["session", "started_by", "origin", "searched_for", "outcome", "answer"],
    *["round", "question", "method", "feedback", "crop", "filters", "model_version", "verdict"],
    *["time", "user", "event", "mark", "grade", "sku", "rank", "undoes", "ranking"],
]


def summarised(sessions: QuerySet[SearchSession]) -> QuerySet[Any]:
    """Add the last round's question, verdict and number."""
    last = Round.objects.filter(session=OuterRef("pk")).order_by("-number")
    columns = {name: Subquery(last.values(name)[:1]) for name in ("question", "verdict", "number")}
    return sessions.select_related("ending").annotate(**columns)


def own_searches(user: User) -> QuerySet[Any]:
    return summarised(SearchSession.objects.filter(user=user).exclude(origin=SearchSession.Origin.TRAINING))


def unanswered(sessions: QuerySet[Any]) -> QuerySet[Any]:
    """Keep the `summarised` sessions that ended in "None of these", or were left with nothing like it on show."""
    return sessions.filter(
        Q(outcome__in=[Outcome.NOT_FOUND, Outcome.ATTACHED]) | Q(outcome=Outcome.OPEN, verdict=Verdict.NONE)
    )


class AuditForm(forms.Form):
    text = forms.CharField(label="SKU or words", required=False, max_length=200)
    user = forms.CharField(label="Person", required=False, max_length=150)
    question = forms.ChoiceField(choices=[("", "Any"), *Question.choices], required=False)
    verdict = forms.ChoiceField(choices=[("", "Any"), *Verdict.choices], required=False)
    outcome = forms.ChoiceField(choices=[("", "Any"), *Outcome.choices], required=False)
    since = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))

    def sessions(self) -> QuerySet[Any]:
        """Return the `summarised` sessions that pass. A person or a SKU counts wherever they took part."""
        sessions = summarised(SearchSession.objects.all())
        if not self.is_valid():
            return sessions.none()
        values = self.cleaned_data
        marks = Mark.objects.filter(round__session=OuterRef("pk"))
        if text := values["text"]:
            marked = Exists(marks.filter(containing(["sku", "product_name"], text)))
            sessions = sessions.filter(containing(["words"], text) | marked)
        if user := values["user"]:
            person = containing(["user_name"], user)
            sessions = sessions.filter(person | Exists(marks.filter(person)))
        if question := values["question"]:
            sessions = sessions.filter(Exists(Round.objects.filter(session=OuterRef("pk"), question=question)))
        lookups = {
            "verdict": values["verdict"],
            "outcome": values["outcome"],
            "created_at__date__gte": values["since"],
            "created_at__date__lte": values["until"],
        }
        return sessions.filter(**{lookup: value for lookup, value in lookups.items() if value})


def csv_lines(sessions: QuerySet[Any]) -> Iterator[str]:
    """Yield a line for each round and each mark, with its whole context."""
    yield "\N{ZERO WIDTH NO-BREAK SPACE}" + _line(COLUMNS)  # Tells Excel that the file is UTF-8.
    for session in sessions.prefetch_related("rounds__marks").iterator(chunk_size=100):
        for round in session.rounds.all():
            context = _context(session, round)
            ranking = " | ".join(row.sku for row in round.shown)
            yield _line([*context, *_who(round), "results", "", "", "", "", "", ranking])
            for mark in round.marks.all():
                details = [mark.title, mark.pk, mark.grade, mark.sku, mark.rank, mark.undoes_id, ""]
                yield _line([*context, *_who(mark), *details])


def _context(session: SearchSession, round: Round) -> list[Any]:
    answer = session.ending.sku if session.ending else ""
    filters = "; ".join(describe_filters(round.filters))
    return [
        *[session.pk, session.user_name, session.origin, session.words, session.outcome, answer, round.number],
        *[round.question, round.method, round.feedback, round.crop, filters, round.model_version, round.verdict],
    ]


def _who(record: Record) -> list[str]:
    return [timezone.localtime(record.created_at).isoformat(timespec="seconds"), record.user_name]


def _line(cells: list[Any]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerow(map(safe_cell, cells))
    return buffer.getvalue()
