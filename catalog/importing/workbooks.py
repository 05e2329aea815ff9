"""Reads the cells of an XLSX workbook as a spreadsheet shows them."""

import datetime
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import Any

from catalog.importing import limits
from catalog.importing.cells import Cell, as_text
from catalog.importing.limits import Refusal

DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, IndexError, ValueError, TypeError, SyntaxError, OSError)
MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):[A-Z]+(\d+)"')

warnings.filterwarnings("ignore", module="openpyxl")


class Tab:
    def __init__(self, book_name: str, worksheet: Any) -> None:
        self.title, self._book_name, self._worksheet = worksheet.title, book_name, worksheet

    def rows(self) -> Iterator[list[Cell]]:
        self._worksheet.reset_dimensions()  # Some programs state the size wrongly.
        with _refusing_damage(self._book_name):
            for row in self._worksheet.iter_rows():
                yield [_shown(cell) for cell in row]

    def unmerged_rows(self, below: int, except_in: Container[int]) -> Iterator[list[Cell]]:
        """Repeat the cells that are merged down, from `below` that row on, in each row that has a cell of its own."""
        spans: dict[int, tuple[Cell, int]] = {}
        merges = self._merges()
        for number, row in enumerate(self.rows(), start=1):
            spans = {place: span for place, span in spans.items() if span[1] >= number}
            for place, (cell, _) in spans.items() if any(cell != "" for cell in row) else ():
                row += [""] * (place + 1 - len(row))
                row[place] = cell
            for place, last in merges.get(number, []) if number > below else []:
                if place < len(row) and place not in except_in:
                    spans[place] = row[place], last
            yield row

    def _merges(self) -> dict[int, list[tuple[int, int]]]:
        """For the first row of each merged range, its column and last row. A streaming openpyxl does not tell."""
        from openpyxl.utils import column_index_from_string

        found: dict[int, list[tuple[int, int]]] = {}
        with _refusing_damage(self._book_name), self._worksheet._get_source() as xml:
            overlap = b""
            while chunk := xml.read(2**20):
                for column, first, last in MERGED.findall(overlap + chunk):
                    found.setdefault(int(first), []).append((column_index_from_string(column.decode()) - 1, int(last)))
                overlap = chunk[-100:]
        return found


def visible_tabs(name: str, content: bytes) -> list[Tab]:
    import openpyxl  # Slow to load, and most imports never need it.

    with _refusing_damage(name):
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
        limits.check_bytes(f"Unpacked, {name}", unpacked, limits.MAX_WORKBOOK_UNPACKED_BYTES)
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    if not (tabs := [Tab(name, tab) for tab in book.worksheets if tab.sheet_state == "visible"]):
        raise Refusal(f"{name} has no visible tab of cells.")
    return tabs


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except DAMAGED as error:
        raise Refusal(f"{name} is damaged or is not an XLSX workbook.") from error


def _shown(cell: Any) -> Cell:
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool):
        if re.fullmatch("00+", cell.number_format) and value == int(value):
            return str(int(value)).zfill(len(cell.number_format))
        return f"{as_text(value * 100)}%" if cell.number_format.endswith("%") else value
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value)
