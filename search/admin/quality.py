"""Plots how well the search does, and lists the products that it mixes up."""

import math

from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.utils.formats import date_format
from django.views.decorators.http import require_safe

from catalog.models import Product
from search.admin.pages import render_page
from search.cards import picture_keys
from search.charts import line_chart
from search.quality import Quality, measure

SPANS = {"30 days": (30, 1), "12 weeks": (12, 7), "a year": (26, 14)}
"""How many periods, of how many days."""
CONFUSIONS_LISTED = 12


@require_safe
@permission_required("search.view_searchsession", raise_exception=True)
def quality(request: HttpRequest) -> HttpResponse:
    span = asked if (asked := request.GET.get("span", "")) in SPANS else "30 days"
    measured = measure(*SPANS[span])
    periods = measured.periods
    days, rounds = [date_format(period.start, "j M") for period in periods], [period.mean_rounds for period in periods]
    context = {
        "spans": SPANS,
        "span": span,
        "whole": measured.whole,
        "periods": periods,
        "hits": line_chart(days, [period.hit_rate for period in periods]),
        "rounds": line_chart(days, rounds, 1, math.ceil(max([3, *filter(None, rounds)]))),
        "unanswered": line_chart(days, [period.unanswered_rate for period in periods]),
        "confusions": _confusions(measured),
    }
    return render_page(request, "quality", context)


def _confusions(measured: Quality) -> list[tuple[list[tuple[Product, str]], int]]:
    """The commonest pairs of which both products still exist, each product with the key of its picture."""
    commonest = measured.confusions.most_common(4 * CONFUSIONS_LISTED)
    products = Product.objects.in_bulk({pk for pair, _ in commonest for pk in pair})
    keys = picture_keys(products)
    return [
        ([(products[pk], keys.get(pk, "")) for pk in pair], times)
        for pair, times in commonest
        if products.keys() >= set(pair)
    ][:CONFUSIONS_LISTED]
