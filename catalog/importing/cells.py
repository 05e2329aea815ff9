"""A sheet's cells, whatever file they came from."""

import re
import unicodedata

Cell = str | float
"""Only a workbook has cells that are known to be numbers."""

INVISIBLE = re.compile("[\x00\x1a\u200b\u200e\u200f\ufeff]")
ODD_SPACES = re.compile("[\xa0\u2007\u202f]")


def as_text(cell: Cell) -> str:
    return str(cell) if isinstance(cell, str | int) else f"{cell:.15g}"


def text_at(cells: list[Cell], place: int | None) -> str:
    return as_text(cells[place]) if place is not None and place < len(cells) else ""


def tidy(row: list[Cell]) -> list[Cell]:
    """Drop the differences that nobody can see, and the blank cells at the end."""
    cells = [_visible(cell).strip() if isinstance(cell, str) else cell for cell in row]
    while cells and cells[-1] == "":
        cells.pop()
    return cells


def _visible(text: str) -> str:
    return unicodedata.normalize("NFC", ODD_SPACES.sub(" ", INVISIBLE.sub("", text)))
