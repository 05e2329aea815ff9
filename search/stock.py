"""How much there is of each lot. A lot is summed across bins, never across shade, calibre or unlike units."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db.models import Case, CharField, DecimalField, F, Q, QuerySet, Sum, Value, When
from django.db.models.functions import Round

from catalog.models import Kind, StockLine, Unit, Warehouse

METRES_IN_A_YARD = Decimal("0.9144")
LOT_KEY = ("product_id", "lot", "shade", "calibre", "unnamed", "measure")


@dataclass(frozen=True)
class Lot:
    name: str
    shade: str
    calibre: str
    amount: Decimal
    unit: str
    lines: list[StockLine]
    """Those in the user's own warehouse first."""


def lots_of(product_ids: Collection[int], own: Warehouse | None) -> dict[int, list[Lot]]:
    """Return each product's lots: those in the user's own warehouse first, then the largest."""

    def elsewhere(line: StockLine) -> bool:
        return own is not None and line.warehouse_id != own.pk

    lines = _measured().filter(product__in=product_ids).select_related("warehouse").order_by("-amount", "pk")
    groups = defaultdict(list)
    for line in sorted(lines, key=elsewhere):
        groups[tuple(getattr(line, name) for name in LOT_KEY)].append(line)
    lots = defaultdict(list)
    for (product_id, name, shade, calibre, _, measure), group in groups.items():
        stocked = [line for line in group if line.quantity] or group
        amount = sum(line.amount for line in group)
        lots[product_id].append(Lot(name, shade, calibre, amount, measure, stocked))
    for found in lots.values():
        found.sort(key=lambda lot: (lot.amount <= 0, elsewhere(lot.lines[0]), -lot.amount))
    return lots


def lots_holding(place: Q, least: Decimal, unit: str = "") -> QuerySet[Any]:
    """Return the lots with so much in a place: in `unit`, or else in metres of fabric and square metres of tile."""
    sold = Q(product__kind=Kind.FABRIC, measure=Unit.METRE) | Q(product__kind=Kind.TILE, measure=Unit.SQUARE_METRE)
    lines = _measured().filter(place, Q(unit=unit) if unit else sold)
    # SQLite adds in floating point, where 0.7 + 0.1 falls short of 0.8.
    total = Round(Sum("quantity" if unit else "amount"), 3)
    return lines.values(*LOT_KEY).annotate(total=total).filter(total__gte=least)


def _measured() -> QuerySet[Any]:
    """Give each line its `amount` in a `measure`: the unit that customers ask in, where it can be converted."""
    packed = Q(product__pack_size__gt=0)
    rolls = packed & Q(unit=Unit.ROLL, product__kind=Kind.FABRIC)
    boxes = packed & Q(unit=Unit.BOX, product__kind=Kind.TILE)
    yards = Q(unit=Unit.YARD)
    return StockLine.objects.annotate(
        measure=Case(
            When(rolls | yards, then=Value(Unit.METRE.value)),
            When(boxes, then=Value(Unit.SQUARE_METRE.value)),
            default="unit",
            output_field=CharField(),
        ),
        amount=Case(
            When(rolls | boxes, then=F("quantity") * F("product__pack_size")),
            When(yards, then=F("quantity") * METRES_IN_A_YARD),
            default="quantity",
            output_field=DecimalField(max_digits=26, decimal_places=3),
        ),
        # Two lines without a lot number are not known to be one lot.
        unnamed=Case(When(lot="", then="pk"), default=None),
    )
