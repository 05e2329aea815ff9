"""Reads CSV, text and XLSX files as a heading row and the rows below it."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from bs4 import UnicodeDammit

from catalog.importing import columns, limits
from catalog.importing.cells import Cell, as_text, text_at, tidy
from catalog.importing.files import Entry, Files
from catalog.importing.limits import Refusal, RowError
from catalog.importing.options import Options
from catalog.importing.workbooks import visible_tabs
from catalog.spreadsheets import original_text
from retrieval.photos import SUFFIXES as PICTURE_SUFFIXES

SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx", ".xlsm"}
UNREADABLE_SUFFIXES = {".xls", ".xlsb", ".ods", ".numbers"}
CODE_PAGE = "windows-1252"
"""For text that is not Unicode, unless another is chosen. Detectors misread sheets: they take "£12" for Polish."""
TITLE_ROWS = 50


@dataclass(frozen=True)
class Sheet:
    name: str
    headings: list[str]
    rows: Iterator[tuple[int, list[Cell]]]
    """Each with the number that a spreadsheet shows beside it. Empty rows are left out."""
    has_sku: bool
    code_page: str = ""
    """That of text which is not Unicode."""


def find_sheet(files: Files, options: Options) -> Sheet | None:
    """Return the import's one sheet, or None if it is photos alone."""
    offered = files.offered()
    unreadable = [entry for entry in offered if entry.suffix in UNREADABLE_SUFFIXES]
    if unreadable and not any(entry.suffix in SUFFIXES - {".txt"} for entry in offered):
        raise Refusal(f"{unreadable[0].name} is in a format that cannot be read. Save it as XLSX or CSV.")
    if len(offered) == 1 and offered[0].suffix not in PICTURE_SUFFIXES:
        return read_sheet(offered[0], options)
    sheets = [read_sheet(entry, options) for entry in offered if entry.suffix in SUFFIXES]
    # Text without a SKU column is a note that came along with the photos.
    usable = [sheet for sheet in sheets if sheet.has_sku] or [s for s in sheets if not s.name.lower().endswith(".txt")]
    if len(usable) > 1:
        names = ", ".join(sheet.name for sheet in usable[:5])
        raise Refusal(f"There are several sheets ({names}). Import one at a time.")
    return usable[0] if usable else None


def read_sheet(entry: Entry, options: Options) -> Sheet:
    limits.check_bytes(entry.name, entry.size, limits.MAX_SHEET_BYTES)
    try:
        content = entry.read()
    except RowError as error:
        raise Refusal(f"{entry.name}: {error}") from error
    corrected = {columns.key(heading): target for heading, target in options.columns.items()}
    if content.startswith(b"PK\x03\x04"):
        return _read_workbook(entry.name, content, corrected)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal(f"{entry.name} is an old or password-protected workbook. Save it as plain XLSX or CSV.")
    return _read_text(entry.name, content, options.encoding or CODE_PAGE, corrected)


def _read_text(name: str, content: bytes, code_page: str, corrected: Mapping[str, str]) -> Sheet:
    decoded = UnicodeDammit(content, user_encodings=["utf-8", code_page])
    text, used = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    start = text[:100_000]
    if decoded.contains_replacement_characters or "\0" in start.rstrip("\0") or not used.startswith(("utf", code_page)):
        advice = "Choose its encoding (--encoding), or save it as XLSX or CSV UTF-8."
        raise Refusal(f"{name} is not text in Unicode or {code_page}. {advice}")
    tops = {mark: _top(csv.reader(io.StringIO(start, newline=""), delimiter=mark), corrected) for mark in ",;\t|"}
    mark = max(tops, key=lambda mark: tops[mark].score)
    width = _width(_text_rows(name, text, mark), tops[mark])
    sheet = _sheet(name, tops[mark], _text_rows(name, text, mark), width)
    return replace(sheet, code_page=used) if used == code_page else sheet


@dataclass(frozen=True)
class _Top:
    score: tuple[bool, int, int] = (False, 0, 0)
    number: int = 0
    headings: tuple[str, ...] = ()


def _top(rows: Iterable[list[Any]], corrected: Mapping[str, str]) -> _Top:
    """Find the heading row: the first that names the SKU and another field, or else that which names the most."""
    best = _Top()
    for number, row in enumerate(islice(rows, TITLE_ROWS), start=1):
        headings = tuple(" ".join(as_text(cell).split()) for cell in tidy(row))
        known = {_target(text, corrected) for text in headings} - {None}
        score = ("sku" in known, len(known), 0 if "sku" in known else sum(map(bool, headings)))
        if score > best.score:
            best = _Top(score, number, headings)
        if "sku" in known and len(known) > 1:
            break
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
            if (cells := tidy(row)) and cells != headings:
                # A stray separator shifts the cells after it. The blanks that it pushes out are all that shows it.
                yield number, cells + [""] * (len(row) - len(cells) if len(row) > width else 0)

    body = numbered()
    first = list(islice(body, 1))
    if first and (with_units := _with_units(headings, first[0][1])):
        return Sheet(name, with_units, body, top.score[0])
    return Sheet(name, headings, chain(first, body), top.score[0])


def _with_units(headings: list[str], row: list[Cell]) -> list[str] | None:
    """If this is a row of units, return the headings with them: "Width" over "mm" is "Width (mm)"."""
    units = [(heading, text_at(row, place).strip("()[]-")) for place, heading in enumerate(headings)]
    if any(unit and columns.recognise(heading) == "sku" for heading, unit in units):
        return None
    joined = [both if _states_unit(both := f"{heading} ({unit})") else heading for heading, unit in units]
    return joined if joined != headings else None


def _states_unit(heading: str) -> bool:
    return bool(columns.unit_of(heading) and columns.recognise(heading))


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
    tabs = [(tab, _top(tab.rows(), corrected)) for tab in visible_tabs(name, content)]
    usable = [pair for pair in tabs if pair[1].score[0]] or [max(tabs, key=lambda pair: pair[1].score)]
    (tab, top), *others = usable
    if others:
        titles = ", ".join(tab.title for tab, _ in usable)
        raise Refusal(f"{name} lists products on several tabs ({titles}). Put them on one, or import a file for each.")
    # A quantity that spans rows is their total, and must count once.
    totals = [place for place, heading in enumerate(top.headings) if _target(heading, corrected) == "quantity"]
    return _sheet(name, top, tab.unmerged_rows(top.number, totals))


def _target(heading: str, corrected: Mapping[str, str]) -> str | None:
    return corrected.get(columns.key(heading)) or columns.recognise(heading)
