"""Generated products, each with a picture that is unlike the others and quick to make."""

import csv
import io
import zlib
from collections.abc import Iterable
from zipfile import ZipFile

import cv2
import numpy as np

from retrieval.photos import encode_jpeg

SIDE = 512


def picture(sku: str) -> bytes:
    chance = np.random.default_rng(zlib.crc32(sku.encode()))
    layers = (chance.standard_normal(chance.integers(3, 90, 2), np.float32) for _ in range(3))
    pattern = np.dstack([cv2.resize(layer, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC) for layer in layers])
    rgb = chance.uniform(60, 200, 3) + np.tanh(pattern * chance.uniform(0.5, 4)) @ chance.normal(0, 25, (3, 3))
    return encode_jpeg(rgb.clip(0, 255).astype(np.uint8))


def delivery(skus: Iterable[str], without_pictures: Iterable[str] = ()) -> bytes:
    """Return a supplier's ZIP: a sheet with a stock line for each product, and the pictures."""
    content, sheet = io.BytesIO(), io.StringIO()
    rows = csv.writer(sheet)
    rows.writerow(["sku", "kind", "bin", "quantity", "image"])
    with ZipFile(content, "w") as archive:
        for sku in skus:
            rows.writerow([sku, "tile", "A-01", 10, f"{sku}.jpg"])
            archive.writestr(f"{sku}.jpg", picture(sku))
        rows.writerows([sku, "tile", "A-01", 10, ""] for sku in without_pictures)
        archive.writestr("catalogue.csv", sheet.getvalue())
    return content.getvalue()
