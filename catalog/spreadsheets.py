"""Keeps users' text from becoming a formula in the files that we write."""

import re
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
