"""Writes the demo as the files that a catalogue manager and a picker would bring."""

import csv
from pathlib import Path

import numpy as np
from PIL import Image

from .catalogue import PRODUCTS, products, render
from .phone import photograph
from .stock import COLUMNS, sheet_rows

_SAMPLE_NAMES = [
    "Corrie Tartan Forest",
    "Lido Terrazzo Terracotta",
    "Orchard Bloom Indigo",
    "Statuary Marble Gold",
    "Drover Herringbone Oatmeal",
    "Patio Rosette Cobalt",
    "Palazzo Damask Duck Egg",
    "Medina Zellige Forest",
]
SAMPLES = [product for name in _SAMPLE_NAMES for product in PRODUCTS if product.name == name]


def write_catalogue(folder: Path, count: int | None = None) -> Path:
    """Write a JPEG for each of `products(count)` and, beside them, `catalogue.csv`. Return the sheet's path."""
    folder.mkdir(parents=True, exist_ok=True)
    rows = []
    for product in products(count):
        image = _save(render(product), folder / f"{product.sku}.jpg")
        rows += [{**row, "image": image.name} for row in sheet_rows(product)]
    sheet = folder / "catalogue.csv"
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS)
        writer.writeheader()
        writer.writerows(rows)
    return sheet


def write_samples(folder: Path) -> list[Path]:
    """Write a phone photo of each of `SAMPLES`, in that order, under names that give nothing away."""
    folder.mkdir(parents=True, exist_ok=True)
    return [
        _save(photograph(product, number), folder / f"sample-{number}.jpg")
        for number, product in enumerate(SAMPLES, start=1)
    ]


def _save(picture: np.ndarray, path: Path) -> Path:
    Image.fromarray(picture).save(path, quality=90)
    return path
