"""The first page, and every way of starting a search."""

import hashlib
import uuid
from dataclasses import replace

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from catalog.indexing.progress import backlog
from catalog.models import Product
from retrieval.photos import check_size
from search import sessions
from search.audit import own_searches
from search.errors import SearchError
from search.filters import FilterForm, suggestions
from search.forms import ChoicesForm, WordsForm, checked
from search.listing import Asked
from search.models import SearchSession
from search.pictures import KEPT_SIDE, LARGEST_KEPT_SIDE
from search.ranking import Question
from search.views.common import asked_in, plain_refusals, staff_member
from search.views.products import product_page

RECENT = 4


def first_page(request: HttpRequest) -> HttpResponse:
    context = {
        "questions": Question.choices,
        "question": request.POST.get("question") or Question.EXACT,
        "choices": ChoicesForm(initial=request.POST.dict()),
        "filter_form": FilterForm(initial=request.POST.dict()),
        "backlog": backlog(),
        "catalogue_is_empty": not Product.objects.exists(),
        "recent": own_searches(staff_member(request))[:RECENT],
        "photo_days": settings.QUERY_PHOTO_DAYS,
        "token": uuid.uuid4(),
    }
    return render(request, "search/start.html", context)


@never_cache
@plain_refusals(first_page)
def search(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return first_page(request)
    if upload := request.FILES.get("barcode"):
        content = _read(upload)
        return redirect(sessions.start_from_barcode(_session(request, content), content))
    if upload := request.FILES.get("photo"):
        asked, content = replace(asked_in(request, Asked()), crop=""), _read(upload)
        side = LARGEST_KEPT_SIDE if request.POST.get("shrunk") else KEPT_SIDE
        return redirect(sessions.start_from_photo(_session(request, content), content, asked, side))
    if words := checked(WordsForm(request.POST))["q"]:
        return redirect(sessions.start_from_words(_session(request), words))
    raise SearchError("Choose a photo, or type words, a SKU or a barcode.")


@plain_refusals(product_page)
def more_like_this(request: HttpRequest, product_id: int) -> HttpResponse:
    if request.method != "POST":
        return redirect("product", product_id)
    product = get_object_or_404(Product, pk=product_id)
    asked = replace(asked_in(request, Asked(Question.DESIGN)), crop="")
    return redirect(sessions.start_from_product(_session(request), product, asked, request.GET.get("key", "")))


@require_safe
def filter_suggestions(request: HttpRequest) -> HttpResponse:
    return render(request, "search/parts/suggestions.html", {"suggestions": suggestions()})


def _read(upload: UploadedFile) -> bytes:
    check_size(upload.size or 0)
    return upload.read()


def _session(request: HttpRequest, content: bytes = b"") -> SearchSession:
    """Give the same form sent twice, by a double tap or over a bad connection, the same session."""
    user = staff_member(request)
    if not request.POST.get("token"):
        return sessions.new_session(user)
    fields = sorted(item for item in request.POST.items() if item[0] != "csrfmiddlewaretoken")
    digest = hashlib.sha256(repr((user.pk, request.get_full_path(), fields)).encode() + content).digest()
    return sessions.new_session(user, uuid.UUID(bytes=digest[:16], version=4))
