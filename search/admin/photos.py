"""The photos that staff confirmed. Only managers see them, until one is promoted."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from catalog.admin.lists import page_of
from catalog.models import Example, Photo, Product
from catalog.photos.services import add_photo
from search.admin.pages import render_page
from search.models import SearchSession
from search.ranking import Question
from search.retention import erase_photo
from search.views.common import staff_member
from search.words import by_code, containing

PHOTOS_A_PAGE = 24


@require_safe
@permission_required("catalog.view_example", raise_exception=True)
def photos(request: HttpRequest) -> HttpResponse:
    examples, words = _confirmed(), request.GET.get("q", "").replace("\0", "").strip()[:200]
    if words:
        exact = by_code(words)
        named = [exact] if exact else Product.objects.filter(containing(["sku", "name"], words))
        examples = examples.filter(answers__in=named)
    page = page_of(request, examples.prefetch_related("answers__photos"), PHOTOS_A_PAGE)
    rows = [(example, *_beside(example)) for example in page]
    return render_page(request, "photos", {"page": page, "rows": rows, "words": words})


@require_safe
@permission_required("catalog.view_example", raise_exception=True)
def picture(request: HttpRequest, pk: int) -> HttpResponse:
    return HttpResponse(_read(get_object_or_404(_confirmed(), pk=pk)), content_type="image/jpeg")


@require_POST
@permission_required(["catalog.view_example", "catalog.add_photo"], raise_exception=True)
def promote(request: HttpRequest, pk: int) -> HttpResponse:
    example, manager = get_object_or_404(_confirmed(), pk=pk), staff_member(request)
    product, content = get_object_or_404(example.answers.all()), _read(example)
    add_photo(product, content, _filename(example), Photo.Role.CLOSE_UP, manager)
    messages.success(request, f"The photo is now a catalogue picture of {product.sku}.")
    return redirect(reverse("learning:photos", query=request.GET))


@permission_required("catalog.delete_example", raise_exception=True)
def erase(request: HttpRequest, session_id: UUID) -> HttpResponse:
    session = get_object_or_404(SearchSession, pk=session_id, origin=SearchSession.Origin.PHOTO)
    if request.method != "POST":
        example = _confirmed().filter(source=session.pk).first()
        return render_page(request, "erase", {"title": "Erase this photo?", "session": session, "example": example})
    erase_photo(session)
    messages.success(request, "The photo is erased, and what it taught is being unlearned.")
    return redirect(reverse("learning:photos", query=request.GET))


def _confirmed() -> QuerySet[Example]:
    return Example.objects.filter(question=Question.EXACT, withdrawn=False).exclude(picture="").defer("data")


def _beside(example: Example) -> tuple[Product | None, Photo | None, bool]:
    """The product, unless it has been deleted; its own picture; and whether the example has been promoted."""
    product = next(iter(example.answers.all()), None)
    own = list(product.photos.all()) if product else []
    swatch = next((photo for photo in own if photo.role in Photo.SEARCHED_ROLES), None)
    return product, swatch, any(photo.filename == _filename(example) for photo in own)


def _filename(example: Example) -> str:
    return f"confirmed-{example.pk}.jpg"


def _read(example: Example) -> bytes:
    try:
        with example.picture.open() as file:
            return file.read()
    except FileNotFoundError as error:
        raise Http404 from error
