"""The review of likely duplicates and colourways. Products are never merged."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_POST

from catalog.admin import recording
from catalog.admin.home import Section, add_entry
from catalog.admin.lists import ReadOnlyAdmin, ShortCountPaginator, page_of
from catalog.admin.product_actions import DesignNameForm, join_design
from catalog.admin.site import admin_page
from catalog.likeness import to_review
from catalog.models import Likeness, Product

PAIRS_A_PAGE = 24


@admin.register(Likeness)
class LikenessAdmin(ReadOnlyAdmin):
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        kind = Likeness.Kind.COLOURWAY if request.GET.get("kind") == "colourway" else Likeness.Kind.DUPLICATE
        pairs = to_review(kind).select_related("first__design", "second__design", "first_photo", "second_photo")
        pairs = pairs.prefetch_related("first__stock", "second__stock")
        page = page_of(request, pairs, PAIRS_A_PAGE)
        counts = {each: ShortCountPaginator(to_review(each), None).count for each in Likeness.Kind.values}
        context = {"title": "Duplicates and colourways", "kind": kind, "page": page, "counts": counts}
        return admin_page(request, "catalog/likeness/review.html", context)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(decide)
        return [path("<int:pk>/decide/", view, name="catalog_likeness_decide"), *super().get_urls()]


@require_POST
@permission_required(["catalog.change_likeness", "catalog.change_product"], raise_exception=True)
def decide(request: HttpRequest, pk: int) -> HttpResponse:
    pair = get_object_or_404(Likeness, pk=pk)
    both = Product.objects.filter(pk__in=[pair.first_id, pair.second_id])
    form = DesignNameForm(request.POST)
    if chosen := next((one for one in both if str(one.pk) == request.POST.get("archive")), None):
        _archive(request, pair, chosen)
    elif form.is_valid():
        join_design(request, both, form.cleaned_data["design"])
        Likeness.objects.filter(pk=pk).update(settled=True)
    elif "dismiss" in request.POST:
        Likeness.objects.filter(pk=pk).update(settled=True)
        messages.success(request, f"{pair.first.sku} and {pair.second.sku} will not be offered again.")
    else:
        messages.error(request, "Give the design a name of up to 200 characters.")
    return redirect(reverse("admin:catalog_likeness_changelist", query=request.GET))


def _archive(request: HttpRequest, pair: Likeness, product: Product) -> None:
    if pair.first.archived or pair.second.archived:
        messages.warning(request, "One of the two has been archived meanwhile, so nothing was changed.")
        return
    if product.stock.filter(quantity__gt=0).exists():
        messages.error(request, f"{product.sku} has stock, which archiving would hide. Move it or zero it first.")
        return
    recording.set_field(Product.objects.filter(pk=product.pk), "archived", True, recording.editor(request))
    messages.success(request, f"{product.sku} is archived.")


add_entry(
    Section.TIDY,
    "Duplicates and colourways",
    "admin:catalog_likeness_changelist",
    "Review products whose photos look alike.",
    "catalog.view_likeness",
)
