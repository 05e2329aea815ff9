"""Times whole commands, and the steps that run unasked."""

import tempfile
import time
import uuid
from pathlib import Path

from benchmarks.markdown import table
from benchmarks.rig.goods import delivery
from benchmarks.rig.installation import Installation
from benchmarks.rig.suites import queries

PHOTOS, STOCK_ROWS, DELIVERED = 20, 1000, 10


def measure(catalogues: dict[int, Installation], suites: Path) -> str:
    columns = [_commands(one, suites) | one.call("benchmarks.scale.background.measure") for one in catalogues.values()]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    return table(["One run, ms", *(f"{size:,}" for size in catalogues)], rows)


def _commands(installation: Installation, suites: Path) -> dict[str, float]:
    photos, times = queries(suites, PHOTOS), {}

    def run(name: str, *arguments: object) -> None:
        began = time.perf_counter()
        installation.run(*arguments)
        times[name] = 1000 * (time.perf_counter() - began)

    def import_and_revert(name: str, path: Path) -> None:
        run(f"`import` of {name}", "import", path)
        [(number,)] = installation.query("SELECT max(id) FROM catalog_import")
        run(f"`import --revert` of {name}", "import", "--revert", number)

    installation.run("search", photos[0])
    run("`search`, one photo", "search", photos[0])
    run(f"`search`, {PHOTOS} photos", "search", *photos)
    with tempfile.TemporaryDirectory() as scratch:
        lines = "".join(f"SKU-{n:06},L{n:06},A-{n},77\n" for n in range(1, STOCK_ROWS + 1))
        (sheet := Path(scratch, "stock.csv")).write_text(f"sku,lot,bin,quantity\n{lines}")
        import_and_revert(f"{STOCK_ROWS:,} quantities", sheet)
        (archive := Path(scratch, "delivery.zip")).write_bytes(delivery(uuid.uuid4().hex for _ in range(DELIVERED)))
        import_and_revert(f"{DELIVERED} new products with photos", archive)
    return times
