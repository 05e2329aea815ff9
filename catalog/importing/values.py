"""Turns a cell into the value of a field."""

import re
from decimal import Decimal
from typing import Any

from django.db import models

from catalog.importing import numbers
from catalog.importing.cells import Cell, as_text
from catalog.importing.columns import FIELDS, key
from catalog.importing.limits import RowError
from catalog.models import Photo

NUMERIC = {name for name, field in FIELDS.items() if isinstance(field, models.DecimalField | models.IntegerField)}
SHEET_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}
NO_VALUE = {"-", "–", "—", "n/a", "na", "null", "none"}
ROUNDED_CODE = re.compile(r"\d([.,]\d+)?E\+\d\d", re.IGNORECASE)
MILLIMETRES = {"mm": 1, "cm": 10, "m": 1000} | dict.fromkeys(["in", "inch", "inches", '"', "′′", "”"], Decimal("25.4"))
PACK_UNITS = {"m": Decimal(1), "m2": Decimal(1), "yd": Decimal("0.9144")}
CURRENCY = re.compile(r"([£$€¥]|[a-z]{3})?(\s*(/|per ).+)?")
OWN_UNITS = {"weight_gsm": {"gsm", "gm2", "g", "gsqm"}, "rub_count": {"rubs", "cycles", "martindale"}}

_WORDS: dict[str, dict[Any, str]] = {
    "kind": {"fabric": "fabrics textile textiles cloth", "tile": "tiles"},
    "unit": {
        "m": "metre metres meter meters mtr mtrs lm linearmetres",
        "m2": "sqm squaremetre squaremetres squaremeter squaremeters",
        "yd": "yds yard yards",
        "box": "bx carton cartons",
        "piece": "pc pcs each ea",
    },
    "pattern": {"stripe": "stripes striped", "printed": "print", "lattice": "check checked plaid", "plain": "solid"},
    "shade_variation": {f"V{number}": str(number) for number in range(1, 5)},
    "role": {"swatch": "flat main", "close-up": "detail", "scene": "room"},
} | {name: {True: "yes y true 1 x", False: "no n false 0"} for name in ("discontinued", "archived")}
_OPTIONS = {name: field.choices for name, field in FIELDS.items() if field.choices} | {"role": Photo.Role.choices}
CHOICES = {
    name: {word: value for value, words in _WORDS[name].items() for word in words.split()}
    | {key(text): value for value, label in _OPTIONS.get(name, []) for text in (value, label)}
    for name in _WORDS
}


def parse(name: str, cell: Cell, style: str, heading_unit: str = "") -> dict[str, Any]:
    """Return the fields that a cell fills: its own, none for a dash, or two for a quantity that has a unit."""
    text = as_text(cell)
    if text in SHEET_ERRORS:
        raise RowError("is a spreadsheet error")
    if (name in NUMERIC or name in CHOICES) and text.lower() in NO_VALUE:
        return {}
    if name in NUMERIC:
        return _number(name, cell, style, heading_unit)
    if name in CHOICES:
        return {name: _choice(name, text)}
    if name in ("sku", "barcode", "lot", "supplier_code") and ROUNDED_CODE.fullmatch(text):
        raise RowError("has been rounded by a spreadsheet. Format the column as text and enter it again")
    field = FIELDS["sku" if name == "barcode" else name]
    limit = (field.related_model._meta.get_field("name") if field.is_relation else field).max_length
    if len(text) > limit:
        raise RowError(f"is longer than {limit} characters")
    return {name: text}


def _choice(name: str, text: str) -> Any:
    if key(text) not in CHOICES[name]:
        allowed = [value for value, _ in _OPTIONS.get(name, [])] or ["yes", "no"]
        raise RowError(f"is not one of {', '.join(allowed)}")
    return CHOICES[name][key(text)]


def _number(name: str, cell: Cell, style: str, heading_unit: str) -> dict[str, Any]:
    whole = isinstance(FIELDS[name], models.IntegerField)
    if not isinstance(cell, str):
        value, unit = Decimal(as_text(cell)), ""
    elif parts := numbers.split(cell):
        value, unit = numbers.read(parts[0], style, whole), parts[1]
    else:
        raise RowError("is not a number")
    found: dict[str, Any] = {}
    if unit := unit or heading_unit.lower():
        if name.endswith(("_mm", "_cm")) and unit in MILLIMETRES:
            value = value * MILLIMETRES[unit] / MILLIMETRES[name[-2:]]
        elif name == "quantity" and key(unit) in CHOICES["unit"]:
            found = {"unit": CHOICES["unit"][key(unit)]}
        elif name == "pack_size" and (factor := PACK_UNITS.get(CHOICES["unit"].get(key(unit), ""))):
            value *= factor
        elif not (key(unit) in OWN_UNITS.get(name, ()) or (name == "price" and CURRENCY.fullmatch(unit))):
            raise RowError("is not a number in a unit that suits the column")
    if value < 0:
        raise RowError("is negative")
    if value > 10 ** (9 if whole else FIELDS[name].max_digits - 3) - 1:
        raise RowError("is too large")
    if whole and value % 1:
        raise RowError("is not a whole number")
    return found | {name: int(value) if whole else round(abs(value), 3)}
