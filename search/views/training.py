"""The training screen."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from retrieval.surface import ModelUnavailable
from search.errors import SearchError
from search.models import Turn
from search.training import turns
from search.views.common import NO_MODEL, staff_member

SET = 20


@never_cache
def training(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        _act(request)
        return redirect("training")
    user = staff_member(request)
    try:
        turn = turns.next_turn(user)
    except ModelUnavailable:
        turn = None
        messages.error(request, NO_MODEL)
    last = turns.answered(user).first()
    today = turns.answered(user).filter(skipped=False, answered_at__date=timezone.localdate()).count()
    set_is_done = bool(today and not today % SET and last and not last.skipped)
    context = {"turn": turn, "last": last, "today": today, "set": SET, "set_is_done": set_is_done}
    return render(request, "search/training.html", context | {"progress": SET if set_is_done else today % SET})


def _act(request: HttpRequest) -> None:
    pk = request.POST.get("undo") or request.POST.get("turn", "")
    turn = Turn.objects.filter(user=staff_member(request), pk=pk).first() if pk.isdecimal() else None
    try:
        if not turn:
            raise SearchError("That question is no longer open.")
        if "undo" in request.POST:
            turns.undo(turn)
        else:
            turns.answer(turn, request.POST.get("choice", ""))
    except SearchError as error:
        messages.error(request, str(error))
