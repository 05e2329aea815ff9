"""What an import may hold, and the two ways in which it can be turned down."""

MAX_ROWS = 2_000_000
MAX_COLUMNS = 300
MAX_CELL_CHARACTERS = 10_000
MAX_FILES = 500_000
MAX_SHEET_BYTES = 250 * 10**6
MAX_WORKBOOK_UNPACKED_BYTES = 2 * 10**9
MAX_UPLOAD_BYTES = 20 * 10**9
MAX_UNPACKED_BYTES = 40 * 10**9


class Refusal(Exception):
    """The import as a whole cannot go on. The message says why, in words for a manager."""


class RowError(ValueError):
    """One row cannot be used. The others go on."""


def check_bytes(what: str, count: int, limit: int) -> None:
    if count > limit:
        stated = f"{limit // 10**9} GB" if limit >= 10**9 else f"{limit // 10**6} MB"
        raise Refusal(f"{what} is too large: the limit is {stated}. Split it and import the parts.")


def check_count(what: str, count: int, limit: int) -> None:
    if count > limit:
        raise Refusal(f"There are too many {what}: the limit is {limit:,}.")
