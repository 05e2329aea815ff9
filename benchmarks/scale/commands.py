"""Times whole commands, and the steps that run unasked."""

import sys
import tempfile
import time
import uuid
from pathlib import Path

from benchmarks.markdown import table
from benchmarks.rig.goods import delivery
from benchmarks.rig.installation import Installation
from benchmarks.rig.suites import queries

PHOTOS, STOCK_ROWS, DELIVERED = 20, 1000, 10


class Stopwatch:
    def __init__(self, installation: Installation) -> None:
        self.installation, self.times = installation, dict[str, float]()

    def run(self, name: str, *arguments: object, inside: Installation | None = None) -> None:
        began = time.perf_counter()
        (inside or self.installation).run(*arguments)
        self.times[name] = 1000 * (time.perf_counter() - began)
        print(f"{self.installation.folder.name}: {name}, {self.times[name]:,.0f} ms", file=sys.stderr)

    def import_and_revert(self, name: str, path: Path) -> None:
        self.run(f"`import` of {name}", "import", path)
        [(number,)] = self.installation.query("SELECT max(id) FROM catalog_import")
        self.run(f"`import --revert` of {name}", "import", "--revert", number)


def measure(catalogues: dict[int, Installation], suites: Path, whole_up_to: int) -> str:
    columns = []
    for size, installation in catalogues.items():
        watch = Stopwatch(installation)
        with tempfile.TemporaryDirectory() as scratch:
            _daily(watch, queries(suites, PHOTOS), Path(scratch))
            if size <= whole_up_to:
                _whole_catalogue(watch, Path(scratch))
        columns.append(watch.times | installation.call("benchmarks.scale.background.measure"))
    rows = [[name, *(column.get(name) for column in columns)] for name in columns[0]]
    return table(["One run, ms", *(f"{size:,}" for size in catalogues)], rows)


def _daily(watch: Stopwatch, photos: list[Path], scratch: Path) -> None:
    watch.installation.run("search", photos[0])
    watch.run("`search`, one photo", "search", photos[0])
    watch.run(f"`search`, {PHOTOS} photos", "search", *photos)
    lines = "".join(f"SKU-{n:06},L{n:06},A-{n},77\n" for n in range(1, STOCK_ROWS + 1))
    (sheet := scratch / "stock.csv").write_text(f"sku,lot,bin,quantity\n{lines}")
    watch.import_and_revert(f"{STOCK_ROWS:,} quantities", sheet)
    (archive := scratch / "delivery.zip").write_bytes(delivery(uuid.uuid4().hex for _ in range(DELIVERED)))
    watch.import_and_revert(f"{DELIVERED} new products with photos", archive)


def _whole_catalogue(watch: Stopwatch, scratch: Path) -> None:
    """`reindex` runs on the restored copy, as it would replace the perturbed vectors with their sources'."""
    copy = Installation(scratch / "restored")
    watch.run("`export`", "export", scratch / "catalogue.csv")
    watch.run("`verify`", "verify")
    watch.run("`backup`", "backup", scratch / "backup.zip")
    watch.run("`restore`", "restore", scratch / "backup.zip", inside=copy)
    watch.run("`reindex`", "reindex", inside=copy)
