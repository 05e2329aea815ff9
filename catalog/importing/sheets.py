"""Reads CSV, text and XLSX files as a heading row and the rows below it."""

import csv
import datetime
import io
import math
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from bs4 import UnicodeDammit

from catalog.importing import columns, limits
from catalog.importing.files import Entry, Files
from catalog.importing.limits import Refusal, RowError
from catalog.spreadsheets import original_text
from retrieval.photos import SUFFIXES as PICTURE_SUFFIXES

Cell = str | float
"""Only a workbook has cells that are known to be numbers."""

SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx", ".xlsm"}
UNREADABLE_SUFFIXES = {".xls", ".xlsb", ".ods", ".numbers"}
ENCODINGS = ["utf-8", "windows-1252"]
"""In order, for text without a byte order mark. A statistical guess misreads short sheets, even in UTF-8."""
TITLE_ROWS = 50
INVISIBLE = re.compile("[\x00\x1a\u200b\u200e\u200f\ufeff]")
DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, IndexError, ValueError, TypeError, SyntaxError, OSError)

warnings.filterwarnings("ignore", module="openpyxl")


@dataclass(frozen=True)
class Sheet:
    name: str
    headings: list[str]
    rows: Iterator[tuple[int, list[Cell]]]
    """Each with the number that a spreadsheet shows beside it. Empty rows are left out."""
    has_sku: bool


def find_sheet(files: Files, corrections: Mapping[str, str]) -> Sheet | None:
    """Return the import's one sheet, or None if it is photos alone."""
    offered = files.offered()
    unreadable = [entry for entry in offered if entry.suffix in UNREADABLE_SUFFIXES]
    if unreadable and not any(entry.suffix in SUFFIXES - {".txt"} for entry in offered):
        raise Refusal(f"{unreadable[0].name} is in a format that cannot be read. Save it as XLSX or CSV.")
    if len(offered) == 1 and offered[0].suffix not in PICTURE_SUFFIXES:
        return read_sheet(offered[0], corrections)
    sheets = [read_sheet(entry, corrections) for entry in offered if entry.suffix in SUFFIXES]
    # Text without a SKU column is a note that came along with the photos.
    usable = [sheet for sheet in sheets if sheet.has_sku] or [s for s in sheets if not s.name.lower().endswith(".txt")]
    if len(usable) > 1:
        names = ", ".join(sheet.name for sheet in usable[:5])
        raise Refusal(f"There are several sheets ({names}). Import one at a time.")
    return usable[0] if usable else None


def read_sheet(entry: Entry, corrections: Mapping[str, str]) -> Sheet:
    limits.check_bytes(entry.name, entry.size, limits.MAX_SHEET_BYTES)
    try:
        content = entry.read()
    except RowError as error:
        raise Refusal(f"{entry.name}: {error}") from error
    corrected = {columns.key(heading): target for heading, target in corrections.items()}
    if content.startswith(b"PK\x03\x04"):
        return _read_workbook(entry.name, content, corrected)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal(f"{entry.name} is an old or password-protected workbook. Save it as plain XLSX or CSV.")
    decoded = UnicodeDammit(content, user_encodings=ENCODINGS)
    text = decoded.unicode_markup or ""
    start = text[:100_000]
    if decoded.contains_replacement_characters or "\0" in start.rstrip("\0"):
        raise Refusal(f"{entry.name} is not text in an encoding that can be read. Save it as XLSX or as CSV UTF-8.")
    tops = {mark: _top(csv.reader(io.StringIO(start, newline=""), delimiter=mark), corrected) for mark in ",;\t|"}
    mark = max(tops, key=lambda mark: tops[mark].score)
    width = _width(_text_rows(entry.name, text, mark), tops[mark])
    return _sheet(entry.name, tops[mark], _text_rows(entry.name, text, mark), width)


@dataclass(frozen=True)
class _Top:
    score: tuple[bool, int, int] = (False, 0, 0)
    number: int = 0
    headings: tuple[str, ...] = ()


def _top(rows: Iterable[list[Any]], corrected: Mapping[str, str]) -> _Top:
    """Find the heading row: the first of those that name the most fields."""
    best = _Top()
    for number, row in enumerate(islice(rows, TITLE_ROWS), start=1):
        headings = tuple(" ".join(as_text(cell).split()) for cell in _tidy(row))
        known = {corrected.get(columns.key(text)) or columns.recognise(text) for text in headings} - {None}
        score = ("sku" in known, len(known), 0 if "sku" in known else sum(map(bool, headings)))
        if score > best.score:
            best = _Top(score, number, headings)
    return best


def _width(rows: Iterator[list[Cell]], top: _Top) -> int:
    """Count the cells of a sound line of text. Some programs end every line but the headings with a separator."""
    headings, *below = list(islice(rows, max(top.number - 1, 0), top.number + TITLE_ROWS)) or [[]]
    return max(len(headings), min((len(row) for row in below if len(row) >= len(headings)), default=0))


def _sheet(name: str, top: _Top, rows: Iterator[list[Cell]], width: float = math.inf) -> Sheet:
    limits.check_count("columns", len(top.headings), limits.MAX_COLUMNS)
    headings = list(top.headings)

    def numbered() -> Iterator[tuple[int, list[Cell]]]:
        for number, row in islice(enumerate(rows, start=1), top.number, None):
            if (cells := _tidy(row)) and cells != headings:
                # A stray separator shifts the cells after it. The blanks that it pushes out are all that shows it.
                yield number, cells + [""] * (len(row) - len(cells) if len(row) > width else 0)

    return Sheet(name, headings, numbered(), top.score[0])


def _text_rows(name: str, text: str, mark: str) -> Iterator[list[Cell]]:
    lines = (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))
    reader = csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=True)
    line = 0
    try:
        for row in reader:
            line = reader.line_num
            yield [original_text(cell) for cell in row]
    except csv.Error as error:
        raise Refusal(f"{name}, line {line + 1}: a quotation mark is unclosed or misplaced ({error}).") from error


def _read_workbook(name: str, content: bytes, corrected: Mapping[str, str]) -> Sheet:
    import openpyxl  # Slow to load, and most imports never need it.

    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
        limits.check_bytes(f"Unpacked, {name}", unpacked, limits.MAX_WORKBOOK_UNPACKED_BYTES)
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        tabs = [(tab, _top(_tab_rows(name, tab), corrected)) for tab in book.worksheets if tab.sheet_state == "visible"]
        usable = [pair for pair in tabs if pair[1].score[0]] or [max(tabs, key=lambda pair: pair[1].score)]
    except DAMAGED as error:
        raise Refusal(f"{name} is damaged or is not an XLSX workbook.") from error
    (tab, top), *others = usable
    if others:
        titles = ", ".join(tab.title for tab, _ in usable)
        raise Refusal(f"{name} lists products on several tabs ({titles}). Put them on one, or import a file for each.")
    return _sheet(name, top, _tab_rows(name, tab))


def _tab_rows(name: str, tab: Any) -> Iterator[list[Cell]]:
    tab.reset_dimensions()  # Some programs state the size wrongly.
    try:
        for row in tab.iter_rows():
            yield [_workbook_cell(cell) for cell in row]
    except DAMAGED as error:
        raise Refusal(f"{name} is damaged.") from error


def _workbook_cell(cell: Any) -> Cell:
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool):
        if re.fullmatch("00+", cell.number_format) and value == int(value):
            return str(int(value)).zfill(len(cell.number_format))
        return f"{as_text(value * 100)}%" if cell.number_format.endswith("%") else value
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def _tidy(row: list[Cell]) -> list[Cell]:
    cells = [
        unicodedata.normalize("NFC", INVISIBLE.sub("", cell)).strip() if isinstance(cell, str) else cell for cell in row
    ]
    while cells and cells[-1] == "":
        cells.pop()
    return cells


def as_text(cell: Cell) -> str:
    return str(cell) if isinstance(cell, str | int) else f"{cell:.15g}"
