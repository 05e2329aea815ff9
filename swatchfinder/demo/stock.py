"""Invents each product's trade details and stock lines."""

from typing import Any

import numpy as np

from .catalogue import PRODUCTS, DemoProduct
from .paint import seeded

COLUMNS = [
    *["sku", "name", "kind", "design", "colour", "image", "barcode", "supplier", "supplier_code", "pack_size", "price"],
    *["discontinued", "warehouse", "lot", "bin", "quantity", "unit", "shade", "calibre"],
    *["composition", "width_cm", "weight_gsm", "pattern", "repeat_vertical_cm", "repeat_horizontal_cm", "rub_count"],
    *["fire_rating", "size", "thickness_mm", "material", "finish", "edge", "pei", "slip_rating", "shade_variation"],
    "grade",
]

_SUPPLIERS = {
    "fabric": ["Example Weaving Mill", "Imaginary Looms", "Make-Believe Textiles"],
    "tile": ["Example Ceramics", "Imaginary Stoneworks", "Make-Believe Kilns"],
}
_UNITS = {"fabric": ["m", "m", "m", "roll"], "tile": ["box", "box", "box", "m2", "piece"]}
_MOST = {"m": 120, "roll": 9, "box": 90, "m2": 140, "piece": 400}


def sheet_rows(product: DemoProduct) -> list[dict[str, Any]]:
    """Return one row for each stock line. A product that is out of stock has one line, of nothing."""
    position = PRODUCTS.index(product)
    details = _details(product, position)
    lines = _stock_lines(product)
    if position % 19 == 11:
        lines = [{**lines[0], "quantity": 0}]
    return [{**details, **line} for line in lines]


def _details(product: DemoProduct, position: int) -> dict[str, Any]:
    rng = seeded("trade", product.design)
    supplier = str(rng.choice(_SUPPLIERS[product.kind]))
    initials = "".join(word[0] for word in supplier.split())
    details = {name: getattr(product, name) for name in ("sku", "name", "kind", "design", "colour")}
    details |= product.source.attributes
    details |= {
        "barcode": _ean13(f"20417{position + 1:07}"),
        "supplier": supplier,
        "supplier_code": f"{initials}{rng.integers(1000, 10000)}-{product.sku[-2:]}",
        "price": f"{rng.integers(22, 85)}.{rng.choice(['00', '50', '95'])}",
        "discontinued": "yes" if position % 23 == 17 else "no",
    }
    if product.kind == "fabric":
        return details | {"pack_size": int(rng.choice([25, 30, 40, 50]))}
    return details | {"pack_size": _box_area(details["size"]), "grade": "Second" if position % 16 == 9 else "First"}


def _ean13(digits: str) -> str:
    weighted = sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(digits))
    return f"{digits}{-weighted % 10}"


def _box_area(size: str) -> float:
    """Return the square metres in a box of whole tiles: more when they are large."""
    width, length = map(int, size.split("x"))
    area = width * length / 1e6
    return round(area * round((1.4 if area > 0.1 else 0.9) / area), 3)


def _stock_lines(product: DemoProduct) -> list[dict[str, Any]]:
    rng = seeded("stock", product.sku)
    unit = str(seeded("unit", product.design).choice(_UNITS[product.kind]))
    lines = []
    for number in rng.choice(9000, rng.choice([1, 2, 2, 3]), replace=False):
        lot = {"lot": f"L{1000 + number}", "shade": str(rng.choice(list("ABC"))), "unit": unit}
        if product.kind == "tile":
            lot["calibre"] = str(rng.integers(1, 4))
        for warehouse in [["Main"], ["Main"], ["North"], ["Main", "North"]][rng.integers(4)]:
            lines.append({**lot, "warehouse": warehouse, "bin": _bin(rng, product), "quantity": _quantity(rng, unit)})
    return lines


def _bin(rng: np.random.Generator, product: DemoProduct) -> str:
    aisle = rng.choice(list("ABCD" if product.kind == "fabric" else "EFGH"))
    return f"{aisle}-{rng.integers(1, 25):02}-{rng.integers(1, 5)}"


def _quantity(rng: np.random.Generator, unit: str) -> float:
    amount = rng.uniform(1, _MOST[unit])
    return round(amount, 1) if unit in ("m", "m2") else round(amount)
