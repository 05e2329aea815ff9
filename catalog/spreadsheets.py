"""Keeps users' text from becoming a formula in the files that we write."""

import re
from decimal import Decimal
from typing import TypeVar

Cell = TypeVar("Cell")

# Apostrophes already in front get one more, so that `original_text` always restores the text exactly.
_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")


def safe_cell(value: Cell) -> Cell | str:
    """Return a CSV cell that no spreadsheet runs: risky text gets a leading apostrophe; numbers are untouched."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def original_text(cell: str) -> str:
    """Undo `safe_cell`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def csv_cell(value: object) -> object:
    """Like `safe_cell`, for a file that will be imported: 1.125 gains a zero, lest it be read as a thousand."""
    if not isinstance(value, Decimal | float):
        return safe_cell(value)
    digits = f"{Decimal(str(value)).normalize():f}"
    return f"{digits}0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", digits) else digits
