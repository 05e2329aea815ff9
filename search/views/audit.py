"""Lists of searches: one's own for everybody, and all of them for managers."""

from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import permission_required
from django.core.paginator import Page, Paginator
from django.db.models import Count, Prefetch, QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from catalog.models import Example
from search.audit import AuditForm, csv_lines, own_searches, unanswered
from search.models import Exclusion, Mark, Round, SearchSession
from search.ranking import Question
from search.views.common import staff_member

LIST_SIZE = 30
MOST_WANTED = 12

managers_only = permission_required("search.view_searchsession", raise_exception=True)


@require_safe
def history(request: HttpRequest) -> HttpResponse:
    sessions = own_searches(staff_member(request))
    return render(request, "search/history.html", {"page": _page(request, sessions)})


@require_safe
@managers_only
def audit(request: HttpRequest, not_found: bool = False) -> HttpResponse | StreamingHttpResponse:
    form = AuditForm(request.GET)
    sessions = unanswered(form.sessions()) if not_found else form.sessions()
    if "csv" in request.GET and form.is_valid():
        headers = {"Content-Disposition": content_disposition_header(True, "searches.csv") or ""}
        return StreamingHttpResponse(csv_lines(sessions), content_type="text/csv; charset=utf-8", headers=headers)
    context = {"form": form, "page": _page(request, sessions), "not_found": not_found}
    if not_found:
        typed = SearchSession.objects.filter(pk__in=sessions.values("pk")).exclude(words="")
        counted = typed.values(text=Lower("words")).annotate(times=Count("pk"))
        context["wanted"] = counted.order_by("-times", "text")[:MOST_WANTED]
    return render(request, "search/audit.html", context)


@require_safe
@managers_only
def replay(request: HttpRequest, session_id: UUID) -> HttpResponse:
    session = get_object_or_404(SearchSession, pk=session_id)
    marks = Prefetch("marks", Mark.objects.select_related("undoes", "undone_by").prefetch_related("turns"))
    rounds = [(round, *_as_shown(round)) for round in session.rounds.prefetch_related(marks)]
    taught = set(Example.objects.standing().filter(source=session.pk).values_list("question", flat=True))
    context = {
        "session": session,
        "rounds": rounds,
        "exclusion": Exclusion.objects.filter(session=session).first(),
        "teaches": [question.label for question in Question if question in taught],
    }
    return render(request, "search/replay.html", context)


def _as_shown(round: Round) -> tuple[list[Any], list[Any]]:
    """Pair each listed product with the marks that it got in the round: the first page, and the rest."""
    marks = round.marks.all()
    rows = [
        (rank, shown, [mark for mark in marks if mark.rank == rank]) for rank, shown in enumerate(round.shown, start=1)
    ]
    return rows[: Round.PAGE_SIZE], rows[Round.PAGE_SIZE :]


def _page(request: HttpRequest, sessions: QuerySet[Any]) -> Page[Any]:
    return Paginator(sessions, LIST_SIZE).get_page(request.GET.get("page"))
