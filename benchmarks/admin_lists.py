"""Times the admin's lists at 1,000 and at 100,000 products, and fails if any takes over twice as long.

    uv run python benchmarks/admin_lists.py

Both catalogues are generated in a temporary folder. Requests alternate between them, so that a busy machine slows
both alike. Each figure is the median CPU time of a whole request on SQLite.
"""

import multiprocessing
import os
import random
import statistics
import sys
import tempfile
import time

SIZES = (1_000, 100_000)
REPEATS = 9
PAGES = {
    "first page": "",
    "products": "catalog/product/",
    "products, page 10": "catalog/product/?p=10",
    "products by name": "catalog/product/?o=3",
    "search, a SKU": "catalog/product/?q=SKU-000777",
    "search, a barcode": "catalog/product/?q=5000000000777",
    "search, a common word": "catalog/product/?q=teal",
    "search, two words": "catalog/product/?q=teal+tweed",
    "search, no match": "catalog/product/?q=zebra",
    "filter, kind": "catalog/product/?kind__exact=tile",
    "filter, supplier": "catalog/product/?supplier=Supplier+7",
    "filter, archived": "catalog/product/?status=archived",
    "filter, out of stock": "catalog/product/?lacks=stock",
    "filter, common extra": "catalog/product/?attribute=Origin&value=Italy",
    "filter, rare extra": "catalog/product/?attribute=Batch&value=B000777",
    "to photograph": "catalog/product/to-photograph/",
    "photos": "catalog/photo/",
    "stock": "catalog/stockline/",
    "stock, a lot": "catalog/stockline/?q=L000777",
    "designs": "catalog/design/",
    "history": "catalog/change/",
    "history of a product": "catalog/change/?product=777",
    "failures": "catalog/indexjob/",
    "likenesses": "catalog/likeness/",
}
COLOURS = [
    "teal",
    "rust",
    "ivory",
    "slate",
    "ochre",
    "navy",
    "moss",
    "plum",
    "sand",
    "coral",
    "ash",
    "mint",
    "wine",
    "sky",
    "jet",
    "rose",
    "flax",
    "clay",
    "fern",
    "dove",
]
WEAVES = ["tweed", "linen", "velvet", "chenille", "damask", "marble", "terrazzo", "basalt", "zellige", "quarry"]


def fill(size):
    """One product in 500 lacks a photo, and one in ten is out of stock."""
    from catalog import models

    choose, ids, warehouse = random.Random(0).choice, range(1, size + 1), models.Warehouse.default()
    pictured = [pk for pk in ids if pk % 500]

    def add(model, numbers, fields):
        model.objects.bulk_create((model(pk=pk, **fields(pk)) for pk in numbers), batch_size=2000)

    def product(pk):
        return {
            "sku": f"SKU-{pk:06}",
            "name": f"{choose(WEAVES)} {choose(COLOURS)} {pk // 4}",
            "kind": choose(["fabric", "tile"]),
            "design_id": 1 + pk // 4,
            "supplier": f"Supplier {pk % 20}",
            "archived": pk % 50 == 0,
            "extra": {"Origin": choose(["Italy", "Spain", "India", "Turkey"]), "Batch": f"B{pk:06}"},
        }

    def line(pk):
        return {"product_id": pk, "warehouse": warehouse, "lot": f"L{pk:06}", "bin": f"A-{pk}", "quantity": pk % 10}

    def change(pk):
        return {"product_id": pk, "model": "product", "object_id": pk, "action": "created", "after": {"name": "New"}}

    def pair(pk):
        photos = {"first_photo_id": pk, "second_photo_id": pk + 1}
        return {"first_id": pk, "second_id": pk + 1, "kind": "duplicate", "score": pk % 97, **photos}

    add(models.Design, range(1, size // 4 + 2), lambda pk: {"name": f"Design {pk}"})
    add(models.Product, ids, product)
    add(models.StockLine, ids, line)
    add(models.Barcode, ids, lambda pk: {"product_id": pk, "code": f"5{pk:012}"})
    add(models.Photo, pictured, lambda pk: {"product_id": pk, "key": f"{pk:032x}", "width": 800, "height": 800})
    add(models.IndexJob, pictured, lambda pk: {"photo_id": pk, "method": "nsct", "priority": 3, "failed": pk % 20 == 1})
    add(models.Change, ids, change)
    add(models.Likeness, ids[::20], pair)


def answer(folder, size, pipe):
    """Build a catalogue, then send back the time of each page asked for."""
    os.environ.pop("DATABASE_URL", None)
    os.environ.update(SWATCHFINDER_DATA=folder, DJANGO_SETTINGS_MODULE="swatchfinder.settings")
    import django

    django.setup()
    from django.contrib.auth.models import User
    from django.test import Client

    from operations.setup import set_up

    set_up()
    fill(size)
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_superuser("benchmark"))
    while (page := pipe.recv()) is not None:
        start = time.process_time()
        status = client.get(f"/admin/{page}").status_code
        assert status == 200, f"{page} answered {status}"
        pipe.send(1000 * (time.process_time() - start))


def ask(pipe, page):
    pipe.send(page)
    return pipe.recv()


def compare(pipes):
    print(f"{'ms':24}{SIZES[0]:>9,}{SIZES[1]:>9,}{'ratio':>7}{'first request':>15}")
    ratios = []
    for name, page in PAGES.items():
        times = [[ask(pipe, page) for pipe in pipes] for _ in range(REPEATS)]
        small, large = map(statistics.median, zip(*times, strict=True))
        ratios.append(large / small)
        print(f"{name:24}{small:9.1f}{large:9.1f}{ratios[-1]:7.2f}{times[0][1]:15.0f}")
    return max(ratios)


def main():
    with tempfile.TemporaryDirectory() as folder:
        pipes, processes = [], []
        for size in SIZES:
            ours, theirs = multiprocessing.Pipe()
            processes.append(
                multiprocessing.Process(target=answer, args=(f"{folder}/{size}", size, theirs), daemon=True)
            )
            processes[-1].start()
            theirs.close()
            pipes.append(ours)
        worst = compare(pipes)
        for pipe, process in zip(pipes, processes, strict=True):
            pipe.send(None)
            process.join()
    sys.exit(worst > 2)


if __name__ == "__main__":
    main()
