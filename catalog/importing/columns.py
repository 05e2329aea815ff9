"""Matches a sheet's headings to the catalogue's fields."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any

from django.db.models import Field

from catalog.importing.limits import Refusal
from catalog.models import Photo, Product, StockLine

PRODUCT_COLUMNS = (
    *("name", "kind", "design", "colour", "supplier", "supplier_code", "pack_size", "price", "discontinued"),
    *("archived", *Product.FABRIC_FIELDS, *Product.TILE_FIELDS),
)
STOCK_COLUMNS = ("warehouse", "lot", "bin", "quantity", "unit", "shade", "calibre")
IMAGE_COLUMNS = {
    "image": "",
    "close_up_image": Photo.Role.CLOSE_UP,
    "scene_image": Photo.Role.SCENE,
    "label_image": Photo.Role.LABEL,
}
EXTRA, IGNORE = "extra", "ignore"
REPEATABLE = {*IMAGE_COLUMNS, "barcode", EXTRA, IGNORE}
PROBLEM_HEADING = "import problem"

FIELDS: dict[str, Any] = {
    name: model._meta.get_field(name)
    for model, names in ((Product, ("sku", *PRODUCT_COLUMNS)), (StockLine, STOCK_COLUMNS))
    for name in names
}


def _label(field: Field) -> str:
    return str(field.verbose_name)[0].upper() + str(field.verbose_name)[1:]


TARGETS = {name: _label(field) for name, field in FIELDS.items()} | {
    "barcode": "Barcode",
    "image": "Photo",
    "close_up_image": "Photo: close-up",
    "scene_image": "Photo: room scene",
    "label_image": "Photo: label",
    "role": "Role of the photo",
    EXTRA: "Extra attribute",
    IGNORE: "Ignore this column",
}

_SYNONYMS = {
    "sku": "sku code, product code, item code, stock code, item number, item no, article number, article no, "
    "product sku, part number",
    "name": "product name, item name, title",
    "kind": "product kind",
    "design": "design name",
    "colour": "color, colourway, colorway",
    "supplier": "vendor",
    "supplier_code": "supplier sku, supplier ref, vendor code",
    "price": "unit price",
    "width_cm": "width",
    "weight_gsm": "gsm",
    "pattern": "pattern class",
    "repeat_vertical_cm": "vertical repeat, repeat vertical",
    "repeat_horizontal_cm": "horizontal repeat, repeat horizontal",
    "rub_count": "martindale, rubs",
    "thickness_mm": "thickness",
    "pei": "pei rating",
    "warehouse": "depot",
    "lot": "batch, dye lot, lot number, lot no, batch number, batch no",
    "bin": "bin location, shelf",
    "quantity": "qty, stock, on hand, quantity on hand, qty on hand",
    "unit": "uom, unit of measure",
    "calibre": "caliber",
    "barcode": "barcodes, ean, upc, gtin",
    "image": "images, photos, picture, pictures, image file, file name, image name, image path, photo file",
    "close_up_image": "close up, close up photo",
    "scene_image": "room scene, scene photo",
    "label_image": "label photo",
    "role": "image role, photo role",
    IGNORE: PROBLEM_HEADING,
}
_UNIT_SUFFIX = re.compile(
    r"(.+?)[\s_(\[]+(mm|cm|m|in|inch|inches|m2|sqm|yd|metres|meters|rolls|boxes|pieces|[£$€]|gbp|eur|usd)[)\]]?",
    re.IGNORECASE,
)
_TAKES_UNIT = {name for name in FIELDS if name.endswith(("_cm", "_mm"))} | {"quantity", "price", "pack_size"}


def key(text: str) -> str:
    """Reduce a heading or a choice to its letters and digits."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text).casefold())


_OWN_NAMES = {key(text): name for name, label in TARGETS.items() for text in (name, label)}
_NAMES = {key(word): name for name, words in _SYNONYMS.items() for word in words.split(",")} | {
    text: name for text, name in _OWN_NAMES.items() if name not in (EXTRA, IGNORE)
}
SKU_KEYS = {text for text, name in _NAMES.items() if name == "sku"}


def recognise(heading: str) -> str | None:
    if target := _NAMES.get(key(heading)):
        return target
    if (target := _NAMES.get(key(heading).rstrip("0123456789"))) in REPEATABLE:
        return target
    with_unit = _UNIT_SUFFIX.fullmatch(unicodedata.normalize("NFKC", heading))
    return target if with_unit and (target := _NAMES.get(key(with_unit[1]))) in _TAKES_UNIT else None


def unit_of(heading: str) -> str:
    """Return the unit that a heading such as "Width (mm)" gives its bare numbers."""
    match = _UNIT_SUFFIX.fullmatch(unicodedata.normalize("NFKC", heading))
    return match[2] if match else ""


def stand_in(place: int) -> str:
    """Return a heading for a column that has none: its name in a spreadsheet, for places up to 701."""
    first, last = divmod(place, 26)
    return f"Column {ascii_uppercase[first - 1] if first else ''}{ascii_uppercase[last]}"


def extra_name(heading: str) -> str:
    return re.sub(r"(?i)^extra:\s*", "", heading)


def match(headings: Sequence[str], corrections: Mapping[str, str]) -> list[str]:
    """Return the target of each heading. Of two that suit one field, a correction wins, then the field's own name."""
    # "Price £" and "Price €" have one key, so a correction that names a heading exactly is for that one alone.
    respelled = {key(heading): target for heading, target in corrections.items() if heading not in headings}
    corrected = {text: corrections.get(text) or respelled.get(key(text)) for text in headings}
    targets = [corrected[text] or recognise(text) or EXTRA for text in headings]
    ranks = [(not corrected[text], key(text) not in _OWN_NAMES) for text in headings]
    taken: dict[str, int] = {}
    for place in sorted(range(len(headings)), key=ranks.__getitem__):
        if targets[place] in REPEATABLE or (first := taken.setdefault(targets[place], place)) == place:
            continue
        if ranks[first] == ranks[place]:
            raise Refusal(
                f"The columns “{headings[first]}” and “{headings[place]}” both hold {TARGETS[targets[place]]}. "
                "Rename one, or match it to something else."
            )
        targets[place] = EXTRA
    return targets
