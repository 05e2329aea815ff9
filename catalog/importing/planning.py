"""Works out what a batch of rows does to the catalogue. A preview stops there; an import saves the edits."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import groupby
from typing import Any

from django.db.models import Q
from django.db.models.functions import Lower
from django.utils import timezone

from catalog import history
from catalog.importing import zeros
from catalog.importing.columns import IMAGE_COLUMNS
from catalog.importing.edits import Edits
from catalog.importing.lookups import with_skus
from catalog.importing.options import Options
from catalog.importing.records import Record
from catalog.importing.stock import match_lines
from catalog.models import Barcode, Design, Import, Kind, Photo, Product, StockLine, Warehouse


class Plan:
    def __init__(self, job: Import, records: Sequence[Record], lock: bool) -> None:
        """Plan for records that hold every row of their products. To `lock` the rows read needs a transaction."""
        self.job, self.options, self.now = job, Options(**job.options), timezone.now()
        self.edits = Edits()
        self.counts: Counter[str] = Counter()
        self.recounted: list[int] = []
        """Lines whose quantity was confirmed as it stood."""
        self.photos_held: list[int] = []
        """Photos that were sent again."""
        self.by_product: list[tuple[Record, list[tuple[Any, Any]]]] = []
        # A catalogue sheet, such as an export, carries old figures along; a stock sheet vouches for them.
        self._vouches = self.options.snapshot or not {"kind", *IMAGE_COLUMNS} & set(job.reading["targets"])
        self._load(records, lock)
        for _, group in groupby(records, key=lambda record: record.row.group):
            self._plan_product(list(group))
        self.counts["rows refused"] = sum(bool(record.error) for record in records)

    def _load(self, records: Sequence[Record], lock: bool) -> None:
        products = with_skus(record.row.sku for record in records).select_related("design")
        self._products = {p.sku.upper(): p for p in (products.select_for_update(of=["self"]) if lock else products)}
        self._twins = zeros.sku_twins(self.job, {record.row.sku for record in records} - set(self._products))
        by_id = {product.pk: product for product in self._products.values()}
        lines = StockLine.objects.filter(product__in=list(by_id)).order_by("pk")
        photos = Photo.objects.filter(product__in=list(by_id) if self.job.reading["has_pictures"] else [])
        warehouses = Warehouse.objects.in_bulk()
        self._lines: dict[int, list[StockLine]] = defaultdict(list)
        self._photos: dict[int, list[Photo]] = defaultdict(list)
        for line in lines.select_for_update() if lock else lines:
            line.product, line.warehouse = by_id[line.product_id], warehouses[line.warehouse_id]
            self._lines[line.product_id].append(line)
        for photo in photos:
            photo.product = by_id[photo.product_id]
            self._photos[photo.product_id].append(photo)
        codes = {code for record in records for code in record.barcodes}
        self._barcodes = dict(Barcode.objects.filter(code__in=codes).values_list("code", "product__sku"))
        self._own_barcodes: dict[int, list[str]] = defaultdict(list)
        for barcode in Barcode.objects.filter(product__in=list(by_id) if codes else []):
            self._own_barcodes[barcode.product_id].append(barcode.code)
            self._barcodes[barcode.code] = by_id[barcode.product_id].sku
        designs = {record.product["design"] for record in records if "design" in record.product}
        spelled = Q(name__in=designs) | Q(lower__in={name.lower() for name in designs})
        self.edits.know([*warehouses.values(), *Design.objects.alias(lower=Lower("name")).filter(spelled)])

    def _plan_product(self, records: list[Record]) -> None:
        product = self._products.get(records[0].row.sku.upper())
        lines, photos = (self._lines[product.pk], self._photos[product.pk]) if product else ([], [])
        if product:
            zeros.respell(records, product, lines, self._own_barcodes[product.pk])
        self._check(records, photos)
        if not product and (reason := self._why_not_create(records)):
            for record in records:
                record.refuse(reason)
        pairs = match_lines(_good(records), lines, self.job.reading["home"])
        if not (good := _good(records)):
            return
        start = len(self.edits.log)
        product = self._edit_product(product, good)
        self._edit_stock(product, pairs)
        left_blank = any(record.row.number for record in good) and not pairs
        if self.options.snapshot and len(good) == len(records) and not left_blank:
            self._zero(lines, {line.pk for _, line in pairs if line})
        self._edit_photos(product, good, photos)
        for code in dict.fromkeys(code for record in good for code in record.barcodes if code not in self._barcodes):
            self.edits.create(Barcode(product=product, code=code))
            self.counts["barcodes added"] += 1
        if edits := self.edits.log[start:]:
            self.by_product.append((good[0], edits))
        self.counts[f"products {'created' if product.pk is None else 'changed' if edits else 'unchanged'}"] += 1

    def _why_not_create(self, records: list[Record]) -> str:
        if twin := self._twins.get(records[0].row.sku):
            return (
                f"The catalogue has {twin}, and a spreadsheet may have dropped or added zeros. "
                f"Write the SKU as {twin}, in a column formatted as text. If this is another product, list both."
            )
        if not self.options.kind and not any(record.product or record.photos for record in _good(records)):
            return "No product has this SKU. To create it, give its name or kind."
        return ""

    def _check(self, records: list[Record], photos: list[Photo]) -> None:
        """Refuse rows that lack a picture, take another product's barcode, or contradict an earlier row."""
        filenames = {photo.filename.casefold() for photo in photos}
        stated: dict[str, tuple[Any, int]] = {}
        for record in records:
            for name, reason in record.missing.items():
                if name.casefold() not in filenames:
                    record.refuse(reason)
            for code in record.barcodes:
                if self._barcodes.get(code, record.row.sku).upper() != record.row.sku.upper():
                    record.refuse(f"The barcode {code} belongs to {self._barcodes[code]}.")
            for name, value in record.product.items():
                if name in stated and _folded(stated[name][0]) != _folded(value):
                    other, number = stated[name]
                    record.refuse(f"Row {number} gives this SKU another {name}: {history.plain(other)}.")
            if not record.error:
                stated = {name: (value, record.row.number) for name, value in record.product.items()} | stated

    def _edit_product(self, product: Product | None, records: list[Record]) -> Product:
        values = {name: value for record in reversed(records) for name, value in record.product.items()}
        if "design" in values:
            values["design"] = self.edits.named(Design, values["design"])
        values["extra"] = _merged_extra(product.extra if product else {}, records)
        if product:
            self.edits.change(product, values)
            return product
        if "kind" not in values:
            values["kind"] = self.options.kind or _implied_kind(values) or self.job.reading["kind"]
            self.counts[f"assumed {values['kind']}"] += not self.options.kind
        product = Product(sku=records[0].row.sku, **values)
        self.edits.create(product)
        return product

    def _edit_stock(self, product: Product, pairs: list[tuple[Record, StockLine | None]]) -> None:
        for record, line in pairs:
            values = dict(record.stock)
            warehouse = values.pop("warehouse", self.job.reading["home"])
            if not line:
                place = self.edits.named(Warehouse, warehouse)
                self.edits.create(StockLine(product=product, warehouse=place, counted_at=self.now, **values))
                self.counts["stock lines created"] += 1
                continue
            values = {name: value for name, value in values.items() if _folded(value) != _folded(getattr(line, name))}
            if "quantity" in values:
                values["counted_at"] = self.now
            elif "quantity" in record.stock and self._vouches:
                self.recounted.append(line.pk)
            self.counts["stock lines changed"] += self.edits.change(line, values)

    def _zero(self, lines: list[StockLine], mentioned: set[int]) -> None:
        for line in lines:
            named = line.warehouse.name.casefold() in self.job.reading["warehouses"]
            if named and line.quantity and line.pk not in mentioned:
                self.edits.change(line, {"quantity": Decimal(0), "counted_at": self.now})
                self.counts["stock lines zeroed"] += 1

    def _edit_photos(self, product: Product, records: list[Record], photos: list[Photo]) -> None:
        held = {photo.sha256: photo for photo in photos}
        given: dict[str, Photo] = {}
        for photo in (photo for record in records for photo in record.photos):
            given.setdefault(photo.sha256, photo)
        for sha256, photo in given.items():
            if sha256 not in held:
                photo.product, photo.added_by_id = product, self.job.user_id
                photo.role = photo.role or Photo.Role.SWATCH
                self.edits.create(photo)
                self.counts["photos added"] += 1
                continue
            self.photos_held.append(held[sha256].pk)
            if photo.role:
                self.counts["photos changed"] += self.edits.change(held[sha256], {"role": photo.role})


def _good(records: list[Record]) -> list[Record]:
    return [record for record in records if not record.error]


def _folded(value: object) -> object:
    return value.casefold() if isinstance(value, str) else value


def _implied_kind(values: dict[str, Any]) -> str:
    fabric = sum(name in values for name in ("composition", "weight_gsm", "rub_count", "width_cm"))
    tile = sum(name in values for name in ("thickness_mm", "pei", "slip_rating", "shade_variation", "edge"))
    return "" if fabric == tile else Kind.FABRIC.value if fabric > tile else Kind.TILE.value


def _merged_extra(extra: dict[str, Any], records: list[Record]) -> dict[str, Any]:
    """Rows of one product may differ in a column that we do not know, such as a roll number: keep every value."""
    spellings = {name.casefold(): name for name in extra}
    given: dict[str, dict[str, None]] = defaultdict(dict)
    for record in records:
        for name, text in record.extra.items():
            given[name if name in extra else spellings.get(name.casefold(), name)][text] = None
    joined = {name: "; ".join(texts) for name, texts in given.items()}
    return extra | {name: text for name, text in joined.items() if name not in extra or str(extra[name]) != text}
