"""Writes the catalogue in the columns that an import reads: a row for each stock line."""

import csv
import io
from collections.abc import Iterator
from typing import IO, Any

from django.db.models import Prefetch, QuerySet

from catalog.importing import columns
from catalog.models import Product, StockLine
from catalog.spreadsheets import csv_cell

WORKBOOK_ROWS = 1_048_576


class ExportError(Exception):
    """The message says what to do instead."""


def write_csv(products: QuerySet[Product], file: IO[bytes]) -> None:
    # The byte order mark tells Excel that the file is UTF-8.
    text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    csv.writer(text).writerows(map(csv_cell, row) for row in _rows(products))
    text.detach()


def write_xlsx(products: QuerySet[Product], file: IO[bytes]) -> None:
    from openpyxl import Workbook  # Slow to load, and seldom needed.
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if products.values("stock").count() >= WORKBOOK_ROWS:
        raise ExportError(f"A workbook holds at most {WORKBOOK_ROWS:,} rows. Export to CSV.")
    book = Workbook(write_only=True)
    tab = book.create_sheet("Catalogue")
    tab.freeze_panes = "B2"

    def cell(value: Any) -> Any:
        if not value or not isinstance(value, str):
            return None if value == "" else value
        text = WriteOnlyCell(tab, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        text.data_type, text.number_format = "s", "@"
        return text

    for row in _rows(products):
        tab.append([cell(value) for value in row])
    book.save(file)


WRITERS = {"csv": write_csv, "xlsx": write_xlsx}


def _rows(products: QuerySet[Product]) -> Iterator[list[Any]]:
    extras = sorted({name for extra in products.values_list("extra", flat=True).iterator() for name in extra})
    yield ["sku", *columns.PRODUCT_COLUMNS, "barcode", *columns.STOCK_COLUMNS, *map(_extra_heading, extras)]
    stock = Prefetch("stock", StockLine.objects.select_related("warehouse").order_by("pk"))
    for product in products.select_related("design").prefetch_related(stock, "barcodes").iterator(1000):
        start = [product.sku, *(_value(product, name) for name in columns.PRODUCT_COLUMNS)]
        start.append(" | ".join(sorted(barcode.code for barcode in product.barcodes.all())))
        end = [str(product.extra.get(name, "")) for name in extras]
        lines: list[StockLine | None] = list(product.stock.all())
        for line in lines or [None]:
            yield [*start, *(_value(line, name) for name in columns.STOCK_COLUMNS), *end]


def _value(row: object, name: str) -> Any:
    value = getattr(row, name, None)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else getattr(value, "name", value)


def _extra_heading(name: str) -> str:
    """Mark an extra attribute that an import would take for a field."""
    return f"extra: {name}" if columns.recognise(name) or columns.extra_name(name) != name else name
