"""What the screen's views share."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, cast
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.cache import patch_vary_headers

from retrieval.photos import PhotoError
from retrieval.surface import ModelUnavailable
from search.errors import SearchError
from search.filters import FilterForm
from search.forms import ChoicesForm, CropForm, checked
from search.listing import Asked
from search.models import Round

View = Callable[..., HttpResponse]

NO_MODEL = (
    "Photo search is not ready: its model is not installed on the server. Tell your administrator. "
    "Words, SKUs and barcodes still work."
)


def staff_member(request: HttpRequest) -> User:
    return cast(User, request.user)


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))


def get_round(session_id: UUID, number: int) -> Round:
    return get_object_or_404(Round.objects.select_related("session__ending"), session=session_id, number=number)


def plain_refusals(page: View) -> Callable[[View], View]:
    """Answer what cannot be done with its reason: as text for the script to show, or else on top of `page`."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
            try:
                return view(request, **arguments)
            except (PhotoError, SearchError) as error:
                reason, status = str(error), 422
            except ModelUnavailable:
                reason, status = NO_MODEL, 503
            if is_htmx(request):
                return HttpResponse(reason, content_type="text/plain; charset=utf-8", status=status)
            messages.error(request, reason)
            response = page(request, **arguments)
            response.status_code = status
            return response

        return guarded

    return decorate


def render_sheet(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    """Render what slides over the results, or is a page of its own without JavaScript."""
    over_results = is_htmx(request)
    frame = "search/sheets/over.html" if over_results else "search/sheets/alone.html"
    response = render(request, template, context | {"frame": frame})
    patch_vary_headers(response, ["HX-Request"])
    return response


def asked_in(request: HttpRequest, before: Asked) -> Asked:
    """Apply whichever of the question, the advanced choices, the filters and the crop the request holds."""
    changes = {name: value for name, value in checked(ChoicesForm(request.POST)).items() if value}
    if "clear" in request.POST:
        changes["filters"] = {}
    elif request.POST.keys() & FilterForm.base_fields.keys():
        checked(form := FilterForm(request.POST))
        changes["filters"] = form.filters()
    if "whole" in request.POST:
        changes["crop"] = ""
    elif "left" in request.POST:
        changes["crop"] = CropForm(request.POST).crop()
    return replace(before, **changes)
