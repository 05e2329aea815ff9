"""The searches and people that teach nothing."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.contrib.auth.models import User
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from catalog.admin.lists import page_of
from search.admin.pages import render_page
from search.exclusions import exclude, include_again
from search.models import Exclusion, Mark, SearchSession
from search.views.common import staff_member

EXCLUSIONS_A_PAGE = 50


@require_safe
@permission_required("search.view_exclusion", raise_exception=True)
def exclusions(request: HttpRequest) -> HttpResponse:
    page = page_of(request, Exclusion.objects.select_related("session").order_by("-pk"), EXCLUSIONS_A_PAGE)
    people, excluded = _people(), set(Exclusion.objects.exclude(account=None).values_list("account", flat=True))
    context = {
        "page": page,
        "rows": [(exclusion, people.get(exclusion.account, exclusion.excluded_user)) for exclusion in page],
        "people": sorted((name, account) for account, name in people.items() if account not in excluded),
    }
    return render_page(request, "exclusions", context)


@require_POST
@permission_required("search.add_exclusion", raise_exception=True)
def exclude_person(request: HttpRequest) -> HttpResponse:
    chosen = [(account, name) for account, name in _people().items() if str(account) == request.POST.get("account")]
    for account, name in chosen:
        exclude(staff_member(request), account=account, name=name[:150])
        messages.success(request, f"Marks by {name} no longer teach. The search is relearning without them.")
    if not chosen:
        messages.error(request, "Choose a person from the list.")
    return redirect("learning:exclusions")


@require_POST
@permission_required("search.add_exclusion", raise_exception=True)
def exclude_session(request: HttpRequest, session_id: UUID) -> HttpResponse:
    exclude(staff_member(request), session=get_object_or_404(SearchSession, pk=session_id))
    messages.success(request, "This search no longer teaches. The search is relearning without it.")
    return redirect("replay", session_id)


@require_POST
@permission_required("search.delete_exclusion", raise_exception=True)
def lift(request: HttpRequest, pk: int) -> HttpResponse:
    if exclusion := Exclusion.objects.filter(pk=pk).first():
        include_again(exclusion)
        messages.success(request, "Included again. The search is relearning.")
        if exclusion.session_id and "replay" in request.POST:
            return redirect("replay", exclusion.session_id)
    return redirect("learning:exclusions")


def _people() -> dict[int | None, str]:
    """Every account by its present name, and the deleted ones that left marks."""
    gone = Mark.objects.filter(user=None, account__isnull=False).order_by().values_list("account")
    deleted = {account: f"{name} (deleted)" for account, name in gone.annotate(name=Max("user_name"))}
    return deleted | dict(User.objects.values_list("pk", "username"))
