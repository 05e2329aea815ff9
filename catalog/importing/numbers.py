"""Reads numbers as people write them, and never guesses at one that can be read in two ways."""

import re
import unicodedata
from decimal import Decimal

from catalog.importing.limits import RowError

POINT, COMMA = "point", "comma"

_WRITTEN = re.compile(r"([£$€¥]|[a-z]{3}(?= ))?\s*([-+]?[.,]?\d(?:[\d.,'’ ]*\d)?(?:e[-+]?\d{1,2})?)\.?\s*(\D.*)?", re.I)
_FORMS = {
    style: re.compile(
        rf"[-+]?(\d*|[1-9]\d{{0,2}}(?:[{group}'’ ]\d{{2,3}})*[{group}'’ ]\d{{3}})([{mark}]\d+)?(e[-+]?\d+)?"
    )
    for style, mark, group in ((POINT, ".", ","), (COMMA, ",", "."))
}


def split(text: str) -> tuple[str, str] | None:
    """Separate "10 mm" or "£12.50" into the number and its unit."""
    match = _WRITTEN.fullmatch(unicodedata.normalize("NFKC", text).replace("−", "-"))
    return (match[2].lower(), (match[3] or match[1] or "").lower()) if match else None


def readings(digits: str) -> dict[str, Decimal]:
    """Return what the digits mean under each decimal mark that can read them."""
    return {
        style: Decimal(re.sub(r"[,'’ ]" if style == POINT else r"[.'’ ]", "", digits).replace(",", "."))
        for style, form in _FORMS.items()
        if form.fullmatch(digits)
    }


def read(digits: str, style: str, whole: bool = False) -> Decimal:
    """Read digits with the given decimal mark, or with the only one that fits if `style` is blank."""
    if digits.isdecimal():
        return Decimal(digits)
    found = readings(digits)
    if style in found:
        return found[style]
    if not found or style:
        raise RowError(f"is not a number with a decimal {style}" if found else "is not a number")
    low, high = min(found.values(), key=abs), max(found.values(), key=abs)
    if low != high and not whole:
        raise RowError(
            f"is ambiguous: it could be {high:f} or {low.normalize():f}. "
            "Choose the number format (--numbers point or comma)"
        )
    return high


class Evidence:
    """Learns a sheet's decimal mark from those of its numbers that can be read in one way only."""

    def __init__(self) -> None:
        self.examples: dict[str, str] = {}
        self.ambiguous = ""

    def see(self, text: str) -> None:
        if ("," in text or "." in text) and (parts := split(text)):
            found = readings(parts[0])
            if len(found) == 1:
                self.examples.setdefault(next(iter(found)), parts[0])
            elif len(set(found.values())) > 1:
                self.ambiguous = self.ambiguous or parts[0]

    @property
    def style(self) -> str:
        return next(iter(self.examples)) if len(self.examples) == 1 else ""

    def notes(self) -> list[str]:
        if not (self.style and self.ambiguous):
            return []
        value = read(self.ambiguous, self.style).normalize()
        return [f"{self.examples[self.style]} shows a decimal {self.style}, so {self.ambiguous} is {value:f}."]
