"""Receives marks. Each is spelled out in its address, so that one cut off by signing in can still be saved."""

from functools import partial
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRedirect

from search import marks
from search.errors import SearchError
from search.forms import MarkForm, checked
from search.models import Mark, Round
from search.teaching import teach_on_commit
from search.views.common import get_round, is_htmx, plain_refusals, staff_member
from search.views.rounds import marking_context, results
from search.words import by_code


@never_cache
@plain_refusals(results)
def mark(request: HttpRequest, session_id: UUID, number: int) -> HttpResponse:
    round = get_round(session_id, number)
    form = MarkForm(request.GET.dict() | request.POST.dict())
    if request.method != "POST":
        return _offer_again(request, round, form)
    if request.POST.get("author") not in (None, str(request.user.pk)):
        # Someone else has signed in on a shared phone. The browser keeps the mark until its author is back.
        return HttpResponseClientRedirect(round.get_absolute_url())
    give = partial(_record, round, staff_member(request), **checked(form))
    record = marks.keep_overtaken(give) if form.cleaned_data["overtaken"] else give()
    if record.action != Mark.Action.GRADE:
        teach_on_commit(round.session)
    if is_htmx(request):
        return render(request, "search/parts/bar.html", marking_context(get_round(session_id, number)))
    if record.action == Mark.Action.GRADE and record.round_id == round.pk and record.rank:
        return redirect(round.url_of(record.rank))
    return redirect(round)


def _record(round: Round, user: User, action: str, token: UUID | None, **values: Any) -> Mark:
    match action:
        case Mark.Action.GRADE:
            return marks.grade(round, user, values["product"], values["grade"], token)
        case Mark.Action.CONFIRM:
            return marks.confirm(round, user, values["product"], token)
        case Mark.Action.NONE:
            return marks.reject_all(round, user, token)
        case Mark.Action.UNDO:
            return marks.undo(round, user, values["mark"], token)
    if not (product := by_code(values["sku"])):
        raise SearchError(f"No product has the SKU or barcode “{values['sku']}”.")
    return marks.attach(round, user, product, token)


def _offer_again(request: HttpRequest, round: Round, form: MarkForm) -> HttpResponse:
    if not form.is_valid():
        return redirect(round)
    values = form.cleaned_data
    found = round.find(values["product"])
    unsaved = Mark(action=values["action"], grade=values["grade"], sku=found[1].sku if found else values["sku"])
    return render(request, "search/unsaved_mark.html", {"round": round, "mark": unsaved})
