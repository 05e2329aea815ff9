"""A round of the warehouse with a phone: photograph a product, and go on to the next."""

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from catalog.admin import recording
from catalog.admin.lists import page_of
from catalog.admin.product_filters import matching
from catalog.admin.site import admin_page
from catalog.admin.uploads import CheckedUpload
from catalog.models import Photo, Product
from catalog.photos.quality import to_photograph


@permission_required("catalog.add_photo", raise_exception=True)
def worklist(request: HttpRequest) -> HttpResponse:
    products = _wanted(request).prefetch_related("stock__warehouse")
    page = page_of(request, products)
    context = {"title": "Products to photograph", "page": page}
    return admin_page(request, "catalog/product/to_photograph.html", context)


@permission_required("catalog.add_photo", raise_exception=True)
def photograph(request: HttpRequest, pk: int) -> HttpResponse:
    product = get_object_or_404(Product, pk=pk)
    doubtful = _own_photo(request, product, request.GET.get("check", ""))
    if request.method == "POST":
        return _take(request, product, doubtful)
    context = {"title": str(product), "product": product, "doubtful": doubtful, "next": _next_url(request, product)}
    return admin_page(request, "catalog/product/photograph.html", context)


def _take(request: HttpRequest, product: Product, doubtful: Photo | None) -> HttpResponse:
    files = request.FILES.getlist("photo")
    upload = CheckedUpload(files[0]) if files else None
    if not upload or upload.error:
        messages.error(request, upload.error if upload else "Take or choose a photo first.")
        return redirect(request.get_full_path())
    photo = upload.add_to(product, Photo.Role.SWATCH, request)
    if doubtful and doubtful != photo:
        recording.delete([doubtful], recording.editor(request))
    if upload.warning:
        return redirect(_url(request, product, check=str(photo.pk)))
    messages.success(request, f"The photo of {product.sku} is saved.")
    return redirect(_next_url(request, product))


def _own_photo(request: HttpRequest, product: Product, pk: str) -> Photo | None:
    """The photo just taken and warned about, which taking another replaces."""
    return product.photos.filter(pk=int(pk), added_by=recording.editor(request)).first() if pk.isdecimal() else None


def _wanted(request: HttpRequest) -> QuerySet[Product]:
    return matching(to_photograph(), request.GET.get("q", "").replace("\0", ""))


def _next_url(request: HttpRequest, product: Product) -> str:
    return _url(request, _wanted(request).filter(sku__gt=product.sku).first())


def _url(request: HttpRequest, product: Product | None, **query: str) -> str:
    if words := request.GET.get("q"):
        query["q"] = words
    if product:
        return reverse("admin:catalog_photograph", args=[product.pk], query=query)
    return reverse("admin:catalog_to_photograph", query=query)
