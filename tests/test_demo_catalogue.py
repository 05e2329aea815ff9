import csv
import subprocess
import sys
from collections import Counter
from itertools import combinations

import cv2
import numpy as np
import pytest
import zxingcpp
from PIL import Image

from swatchfinder.demo import PRODUCTS, SAMPLES, photograph, products, render, write_catalogue, write_samples
from swatchfinder.demo.stock import sheet_rows

ROWS = [row for product in PRODUCTS for row in sheet_rows(product)]


def named(name):
    return next(product for product in PRODUCTS if product.name == name)


def likeness(first, second):
    """Correlate where two pictures have edges, which does not depend on their colours."""
    edges = [np.hypot(*np.gradient(picture.astype(float), axis=(0, 1))).sum(axis=2) for picture in (first, second)]
    return np.corrcoef(edges[0].ravel(), edges[1].ravel())[0, 1]


def test_the_range_is_fifty_designs_in_two_to_four_colourways():
    colourways = Counter(product.design for product in products())
    assert len(colourways) == 50
    assert set(colourways.values()) == {2, 3, 4}
    assert len({product.sku for product in PRODUCTS}) == len({product.name for product in PRODUCTS}) == 150


def test_no_two_designs_share_a_pattern():
    one_of_each = {product.design: product for product in PRODUCTS}
    pictures = {design: render(product, 64) for design, product in one_of_each.items()}
    assert {(picture.shape, picture.dtype.name) for picture in pictures.values()} == {((64, 64, 3), "uint8")}
    for first, second in combinations(pictures, 2):
        assert likeness(pictures[first], pictures[second]) < 0.6, (first, second)


@pytest.mark.parametrize("design", ["Orchard Bloom", "Corrie Tartan", "Lido Terrazzo", "Sawmill Plank"])
def test_colourways_are_one_pattern_in_other_colours(design):
    first, second = [render(product, 128) for product in PRODUCTS if product.design == design][:2]
    assert likeness(first, second) > 0.7
    assert np.abs(first.astype(int) - second).mean() > 5


def test_another_process_draws_the_same_picture_without_django():
    script = "import sys; from swatchfinder.demo import *; print(render(PRODUCTS[4]).sum(), 'django' in sys.modules)"
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output.split() == [str(render(PRODUCTS[4]).sum()), "False"]


def test_a_photo_shows_part_of_its_product_from_another_angle():
    product = named("Lido Terrazzo Terracotta")
    photo = photograph(product, 1)
    assert np.array_equal(photo, photograph(product, 1))
    assert not np.array_equal(photo, photograph(product, 2))

    def matching_points(swatch):
        ours, theirs = (cv2.SIFT_create(300).detectAndCompute(picture, None)[1] for picture in (photo, swatch))
        return sum(best.distance < 0.6 * rival.distance for best, rival in cv2.BFMatcher().knnMatch(ours, theirs, 2))

    assert matching_points(render(product)) > 30 > matching_points(render(named("Piazza Terrazzo Oatmeal")))


@pytest.mark.parametrize(("count", "fabrics", "tiles"), [(0, 0, 0), (1, 1, 0), (7, 4, 3), (140, 75, 65), (999, 85, 65)])
def test_a_subset_mixes_the_kinds_as_evenly_as_the_range_allows(count, fabrics, tiles):
    assert Counter(product.kind for product in set(products(count))) == Counter(fabric=fabrics, tile=tiles)


def test_a_negative_count_is_refused():
    with pytest.raises(ValueError, match="zero or more"):
        products(-1)


def test_the_sheet_names_a_picture_of_each_product(tmp_path):
    sheet = write_catalogue(tmp_path / "new folder", count=4)
    with sheet.open(encoding="utf-8", newline="") as file:
        images = {row["sku"]: row["image"] for row in csv.DictReader(file)}
    assert list(images) == [product.sku for product in products(4)]
    for product in products(4):
        with Image.open(sheet.parent / images[product.sku]) as image:
            assert image.format == "JPEG"
            assert np.abs(np.asarray(image, dtype=int) - render(product)).mean() < 8


def test_every_product_has_its_own_in_store_barcode():
    barcodes = {row["barcode"] for row in ROWS}
    assert len(barcodes) == len(PRODUCTS)
    for barcode in barcodes:
        assert barcode.startswith("2")
        assert zxingcpp.create_barcode(barcode[:12], zxingcpp.BarcodeFormat.EAN13).text == barcode


def test_stock_lines_are_distinct_and_cover_what_staff_meet():
    assert len({(row["sku"], row["warehouse"], row["lot"]) for row in ROWS}) == len(ROWS) > len(PRODUCTS)
    assert {row["warehouse"] for row in ROWS} == {"Main", "North"}
    assert {row["unit"] for row in ROWS if row["kind"] == "fabric"} == {"m", "roll"}
    assert {row["unit"] for row in ROWS if row["kind"] == "tile"} == {"m2", "box", "piece"}
    assert 3 <= len(PRODUCTS) - len({row["sku"] for row in ROWS if row["quantity"]}) <= 10
    assert 3 <= len({row["sku"] for row in ROWS if row["discontinued"] == "yes"}) <= 10


def test_samples_are_of_both_kinds_and_their_names_give_nothing_away(tmp_path):
    paths = write_samples(tmp_path / "samples")
    assert [path.name for path in paths] == [f"sample-{number}.jpg" for number in range(1, 9)]
    assert Counter(product.kind for product in SAMPLES) == {"fabric": 4, "tile": 4}
    with Image.open(paths[0]) as image:
        assert (image.format, image.size) == ("JPEG", (800, 600))
