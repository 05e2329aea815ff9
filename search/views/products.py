"""A product on its own, and its label."""

import uuid

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from accounts.models import own_warehouse
from catalog.models import Product
from search.barcodes import draw_code, is_linear
from search.cards import product_card


def product_page(request: HttpRequest, product_id: int) -> HttpResponse:
    card = product_card(get_object_or_404(Product, pk=product_id), own_warehouse(request.user))
    return render(request, "search/product.html", {"card": card, "token": uuid.uuid4()})


@require_safe
def label(request: HttpRequest, product_id: int) -> HttpResponse:
    """A lot is printed only once it is chosen, or is the only one: a wrong lot on a roll is worse than none."""
    card = product_card(get_object_or_404(Product, pk=product_id), own_warehouse(request.user))
    lots = {str(lot.lines[0].pk): lot for lot in card.lots if lot.name}
    chosen = request.GET.get("lot", next(iter(lots)) if len(lots) == 1 else "")
    context = {"card": card, "lots": lots, "chosen": chosen, "lot": lots.get(chosen)}
    return render(request, "search/label.html", context | {"linear": is_linear(card.shown.sku)})


@require_safe
def barcode(request: HttpRequest, product_id: int) -> HttpResponse:
    return HttpResponse(draw_code(get_object_or_404(Product, pk=product_id).sku), content_type="image/svg+xml")
