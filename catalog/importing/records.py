"""What one row says, once its cells have been read."""

import re
from dataclasses import dataclass, field
from typing import Any

from catalog.importing import columns, limits, values
from catalog.importing.cells import Cell, as_text
from catalog.importing.limits import RowError
from catalog.models import ImportRow, Photo

SEPARATORS = re.compile(r"\s*[|;,\r\n]+\s*")
GROUPED = re.compile(r"\d{1,3}([,.']\d{3}){2,}|\d+( \d+)+")
"""A barcode as a spreadsheet formats a number, or as it is printed under its bars."""
LONGEST_BARCODE = 14


@dataclass
class Record:
    row: ImportRow
    product: dict[str, Any] = field(default_factory=dict)
    stock: dict[str, Any] = field(default_factory=dict)
    extra: dict[str, str] = field(default_factory=dict)
    barcodes: list[str] = field(default_factory=list)
    pictures: list[tuple[str, str]] = field(default_factory=list)
    """The cells that name pictures, each with the role that the row gives it, if any."""
    photos: list[Photo] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)
    """Pictures that are not in the import, and why. That is no fault if the product has them already."""
    error: str = ""

    def refuse(self, reason: object) -> None:
        self.error = self.error or str(reason)


class RowReader:
    def __init__(self, reading: dict[str, Any]) -> None:
        self._style = reading["numbers"]
        self._columns = [
            (heading, target, columns.unit_of(heading))
            for heading, target in zip(reading["headings"], reading["targets"], strict=True)
        ]

    def read(self, row: ImportRow) -> Record:
        record = Record(row, error=row.fault)
        if row.picture:
            record.pictures, record.product = [(row.picture["name"], row.picture["role"])], row.picture["product"]
        found: dict[str, Any] = {}
        for (heading, target, unit), cell in zip(self._columns, row.cells, strict=False):
            if cell == "" or target == columns.IGNORE:
                continue
            try:
                for name, value in self._read_cell(record, heading, target, unit, cell).items():
                    if found.setdefault(name, value) != value:
                        raise RowError(f"disagrees with the row's other {name}, {found[name]}")
            except RowError as error:
                record.refuse(f"{heading}: “{as_text(cell)[:60]}” {error}.")
        record.pictures = [(name, role or found.get("role", "")) for name, role in record.pictures]
        record.product |= {name: found[name] for name in columns.PRODUCT_COLUMNS if name in found}
        record.stock = {name: found[name] for name in columns.STOCK_COLUMNS if name in found}
        return record

    def _read_cell(self, record: Record, heading: str, target: str, unit: str, cell: Cell) -> dict[str, Any]:
        text = as_text(cell)
        if len(text) > limits.MAX_CELL_CHARACTERS:
            raise RowError(f"is longer than {limits.MAX_CELL_CHARACTERS:,} characters")
        if target == columns.EXTRA:
            name = columns.extra_name(heading)
            record.extra[name] = f"{record.extra[name]}; {text}" if name in record.extra else text
        elif target in columns.IMAGE_COLUMNS:
            record.pictures.append((text, columns.IMAGE_COLUMNS[target]))
        elif target == "barcode":
            record.barcodes += [values.parse(target, code, "")[target] for code in barcodes_in(text)]
        else:
            return values.parse(target, cell, self._style, unit)
        return {}


def barcodes_in(text: str) -> list[str]:
    if values.ROUNDED_CODE.fullmatch(text):
        return [text]
    if GROUPED.fullmatch(text) and len(digits := re.sub(r"\D", "", text)) <= LONGEST_BARCODE:
        return [digits]
    codes = [code for code in SEPARATORS.split(text) if code and code.lower() not in values.NO_VALUE]
    return [re.sub(r"^(\d+)\.0$", r"\1", code) for code in codes]
