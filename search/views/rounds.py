"""A round's results, and the ways to ask for another."""

import uuid
from dataclasses import asdict, replace
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_safe

from accounts.models import own_warehouse
from catalog.indexing.methods import SURFACE, TITLES, enabled_methods
from catalog.indexing.progress import backlog
from retrieval.feedback import FEEDBACK
from retrieval.photos import PhotoError, encode_jpeg
from search import sessions
from search.cards import cards, product_card
from search.errors import SearchError
from search.filters import FilterForm
from search.forms import ChoicesForm, CropForm
from search.listing import DEPTH, Asked
from search.marks import standing_marks
from search.models import Mark, Round, SearchSession
from search.pictures import LARGEST_KEPT_SIDE, kept_jpeg, read_query_photo
from search.ranking import Question
from search.views.common import asked_in, get_round, plain_refusals, render_sheet, staff_member

THUMBNAIL_SIDE = 160
GRADE_ORDER = sorted(Mark.GRADES.items(), key=lambda item: (-abs(item[0]), -item[0]))


def marking_context(round: Round) -> dict[str, Any]:
    """What the mark buttons and the bar under the results need."""
    marks = standing_marks(round.session, round.question)
    graded = round.feedback in FEEDBACK and FEEDBACK[round.feedback].graded
    return {
        "round": round,
        "session": round.session,
        "marks": marks,
        "last_mark": marks[-1] if marks else None,
        "grades": {mark.sku: mark.grade for mark in marks},
        "unapplied": len({mark.pk for mark in marks} ^ set(round.mark_ids)),
        "offered_grades": {grade: title for grade, title in GRADE_ORDER if graded or abs(grade) == 1},
        "token": uuid.uuid4(),
    }


@never_cache
def results(request: HttpRequest, session_id: UUID, number: int) -> HttpResponse:
    round, own = get_round(session_id, number), own_warehouse(request.user)
    page = Paginator(round.shown, Round.PAGE_SIZE).get_page(request.GET.get("page"))
    ending = round.session.ending
    context = {
        "page": page,
        "depth": DEPTH,
        "cards": cards(list(page), own, page.start_index()),
        "ending": ending,
        "answer": product_card(ending.product, own, ending.photo_key) if ending and ending.product else None,
        "questions": Question.choices,
        "method_title": TITLES.get(round.method, round.method) if round.method != SURFACE else "",
        "last_number": round.session.rounds.count(),
        "backlog": backlog(round.method),
    }
    return render(request, "search/results.html", marking_context(round) | context)


@require_safe
def latest_round(request: HttpRequest, session_id: UUID) -> HttpResponse:
    return redirect(get_object_or_404(Round.objects.filter(session=session_id).order_by("-number")[:1]))


@plain_refusals(results)
def refine(request: HttpRequest, session_id: UUID, number: int) -> HttpResponse:
    round = get_round(session_id, number)
    if request.method != "POST":
        return redirect(round)
    asked = asked_in(request, Asked.of(round))
    if asked.method != SURFACE and asked.method not in enabled_methods():
        messages.info(request, "The method that you chose has been switched off, so this round uses the standard one.")
        asked = replace(asked, method=SURFACE)
    if round.session.origin != SearchSession.Origin.PHOTO:
        asked = replace(asked, crop="")
    return redirect(sessions.refine(round, staff_member(request), asked))


@require_safe
def filters(request: HttpRequest, session_id: UUID, number: int) -> HttpResponse:
    round = get_round(session_id, number)
    context = {
        "round": round,
        "filter_form": FilterForm(initial=round.filters),
        "choices": ChoicesForm(initial=asdict(Asked.of(round))),
    }
    return render_sheet(request, "search/sheets/filters.html", context)


@require_safe
def crop(request: HttpRequest, session_id: UUID, number: int) -> HttpResponse:
    round = get_round(session_id, number)
    return render_sheet(request, "search/sheets/crop.html", {"round": round, "form": CropForm.showing(round.crop)})


@require_safe
@never_cache
def compare(request: HttpRequest, session_id: UUID, number: int, rank: int) -> HttpResponse:
    round = get_round(session_id, number)
    if not 1 <= rank <= len(round.shown):
        raise Http404
    [card] = cards([round.shown[rank - 1]], own_warehouse(request.user), rank)
    context = {
        "card": card,
        "ending": round.session.ending,
        "back": round.url_of(rank),
        "next_rank": rank + 1 if rank < len(round.shown) else None,
    }
    return render_sheet(request, "search/sheets/compare.html", marking_context(round) | context)


@require_safe
@cache_control(private=True, max_age=3600)
def query_photo(request: HttpRequest, session_id: UUID) -> HttpResponse:
    session = get_object_or_404(SearchSession, pk=session_id)
    crop, side = request.GET.get("crop", ""), THUMBNAIL_SIDE if "small" in request.GET else LARGEST_KEPT_SIDE
    try:
        as_kept = not crop and side == LARGEST_KEPT_SIDE
        jpeg = kept_jpeg(session) if as_kept else encode_jpeg(read_query_photo(session, crop, side))
    except (PhotoError, SearchError) as error:
        raise Http404 from error
    return HttpResponse(jpeg, content_type="image/jpeg")
