"""What the screen says of a product: how a round showed it, with today's details and stock."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from django.utils.text import capfirst

from catalog.models import Kind, Photo, Product, Warehouse
from search.models import Shown
from search.stock import Lot, lots_of

KEY_ATTRIBUTES = {
    Kind.FABRIC.value: {"composition": "{}", "width_cm": "{} cm", "weight_gsm": "{} g/m²"},
    Kind.TILE.value: {"size": "{}", "material": "{}", "finish": "{}"},
}
TRADE_FIELDS = ("supplier", "supplier_code", "pack_size", "price")


@dataclass(frozen=True)
class Card:
    rank: int
    shown: Shown
    product: Product | None
    """None once it has been deleted."""
    lots: list[Lot]

    @property
    def stocked(self) -> list[Lot]:
        return [lot for lot in self.lots if lot.amount > 0]

    @property
    def counted_at(self) -> datetime | None:
        """The age of the oldest figure on show."""
        return min((line.counted_at for lot in self.stocked or self.lots for line in lot.lines), default=None)

    @property
    def summary(self) -> str:
        forms = KEY_ATTRIBUTES.get(self.product.kind, {}) if self.product else {}
        return " · ".join(form.format(text) for name, form in forms.items() if (text := self._text(name)))

    @property
    def attributes(self) -> list[tuple[str, str]]:
        if not self.product:
            return []
        names = ("design", "colour", *Product.FABRIC_FIELDS, *Product.TILE_FIELDS, *TRADE_FIELDS)
        labels = {field.name: capfirst(field.verbose_name) for field in Product._meta.fields}
        rows = [(labels[name], self._text(name)) for name in names]
        rows += [("Barcode", barcode.code) for barcode in self.product.barcodes.all()]
        return [(str(label), text) for label, text in [*rows, *self.product.extra.items()] if text]

    def _text(self, name: str) -> str:
        value = getattr(self.product, name)
        if isinstance(value, Decimal):
            return f"{value:,.2f}" if name == "price" else number(value)
        return "" if value is None else str(value)


def cards(rows: Sequence[Shown], own: Warehouse | None, first_rank: int = 1) -> list[Card]:
    """Takes two queries, however many rows there are."""
    ids = [row.product_id for row in rows]
    products, lots = Product.objects.in_bulk(ids), lots_of(ids, own)
    return [
        Card(rank, row, products.get(row.product_id), lots.get(row.product_id, []))
        for rank, row in enumerate(rows, first_rank)
    ]


def product_card(product: Product, own: Warehouse | None, key: str = "") -> Card:
    """Return the card of a product outside any ranking."""
    shown = Shown(product.pk, product.sku, product.name, key or picture_keys([product.pk]).get(product.pk, ""), 0)
    return Card(0, shown, product, lots_of([product.pk], own).get(product.pk, []))


def picture_keys(product_ids: Collection[int]) -> dict[int, str]:
    """Return the picture that stands for each product: its first swatch or close-up, or else its first photo."""
    photos = Photo.objects.filter(product__in=product_ids).order_by("-pk").values_list("product_id", "key", "role")
    return {product: key for product, key, _ in sorted(photos, key=lambda row: row[2] in Photo.SEARCHED_ROLES)}


def number(value: Decimal) -> str:
    """Write a measure without the zeros that the database pads it with."""
    return f"{value:,.3f}".rstrip("0").rstrip(".")
