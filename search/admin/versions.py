"""Each version of the search model: what it learned from and how it scored."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from catalog.admin.lists import page_of
from catalog.indexing.calibration import live_lessons
from catalog.learning.versions import FEWEST_EXAMPLES, ask_to_relearn, restore_examples, roll_back_to, taught_since
from catalog.models import Example, ModelVersion
from retrieval.surface.validation import HARM_TOLERATED
from search.admin.pages import render_page
from search.ranking import Question

VERSIONS_A_PAGE = 10


@require_safe
@permission_required("catalog.view_modelversion", raise_exception=True)
def versions(request: HttpRequest) -> HttpResponse:
    page = page_of(request, ModelVersion.objects.defer("data", "sample"), VERSIONS_A_PAGE)
    live = set(live_lessons())
    context = {
        "page": page,
        "versions": [_described(version, live) for version in page],
        "standing": Example.objects.standing().count(),
        "set_aside": Example.objects.filter(withdrawn=False, set_aside=True).count(),
        "in_use": len(live),
        "fewest": FEWEST_EXAMPLES,
    }
    return render_page(request, "versions", context)


@require_POST
@permission_required("catalog.change_modelversion", raise_exception=True)
def relearn(request: HttpRequest) -> HttpResponse:
    ask_to_relearn()
    messages.success(request, "Every standing answer will be tried. The result appears here in a minute or so.")
    return redirect("learning:versions")


@require_POST
@permission_required("catalog.change_modelversion", raise_exception=True)
def roll_back(request: HttpRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(ModelVersion.objects.defer("data"), pk=pk, state=ModelVersion.State.ADOPTED)
    roll_back_to(version)
    messages.success(request, f"The search is going back to what it knew at version {pk}. It takes a minute or so.")
    return redirect("learning:versions")


@require_POST
@permission_required("catalog.change_modelversion", raise_exception=True)
def restore(request: HttpRequest) -> HttpResponse:
    restore_examples()
    messages.success(request, "The answers teach again. The result of relearning appears here in a minute or so.")
    return redirect("learning:versions")


def _described(version: ModelVersion, live: set[int]) -> dict[str, Any]:
    questions = Counter(Example.objects.filter(pk__in=version.lessons).values_list("question", flat=True))
    later = taught_since(version).standing().count()
    return {
        "version": version,
        "taught": [(question.label, questions[question]) for question in Question if questions[question]],
        "trials": [
            trial | {"question": Question(question).label, "outcome": _outcome(trial)}
            for question, trial in version.trials.items()
        ],
        "later": later,
        "can_return": version.state == ModelVersion.State.ADOPTED and (later or set(version.lessons) != live),
    }


def _outcome(trial: dict[str, Any]) -> str:
    if trial["passed"]:
        return "Better"
    return "Hurt other products" if trial["others_after"] < trial["others_before"] - HARM_TOLERATED else "No clear gain"
