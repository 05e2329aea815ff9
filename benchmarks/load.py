"""Has staff search and mark during an import, compares two web processes, and times one worker against two.

    uv run python -m benchmarks.load [--seconds 300] [--staff 20] [--only sqlite|postgresql|workers]

Needs a POSIX system, PostgreSQL and Redis, and an otherwise idle machine.
"""

import argparse
import statistics
import threading
import time
from collections import Counter
from contextlib import ExitStack

from benchmarks.rig.goods import delivery, picture
from benchmarks.rig.installation import Installation, address
from benchmarks.rig.people import Person, repeating
from benchmarks.rig.processes import Process, wait_until
from benchmarks.rig.report import Report, listed, reporting
from benchmarks.rig.services import PostgreSQL, Redis
from benchmarks.rig.warehouse import Warehouse

PAUSE_SECONDS = 3
MOST_GROWTH = 1.1
LEAST_SPEED_UP = 1.6
PAGE = 12


def under_load(title: str, warehouse: Warehouse, processes: list[Process], report: Report, options) -> None:
    installation, ledger = warehouse.installation, warehouse.ledger
    memory: list[float] = []
    backlog: list[int] = []
    upload_waits: list[float] = []

    def keep_importing(done: threading.Event) -> None:
        if not done.wait(1) and not installation.busy_imports() and installation.waiting_photos() < 2 * options.batch:
            warehouse.import_products(options.batch)

    def time_an_upload(done: threading.Event) -> None:
        if not done.wait(options.seconds / 30):
            sku, began = warehouse.upload_photo(), time.monotonic()
            job = f"catalog_indexjob JOIN catalog_photo p ON photo_id = p.id WHERE filename = '{sku}.jpg'"
            wait_until(lambda: not installation.count(f"{job} AND method = 'surface'"), "an upload to be indexed")
            upload_waits.append(time.monotonic() - began)

    def watch(done: threading.Event) -> None:
        memory.append(sum(member.memory_info().rss for process in processes for member in process.family()) / 2**20)
        backlog.append(installation.waiting_photos() + installation.busy_imports())
        done.wait(options.seconds / 100)

    warehouse.import_products(options.batch)
    with repeating([*warehouse.searching(PAUSE_SECONDS), keep_importing, time_an_upload, watch], options.seconds):
        time.sleep(options.seconds)

    importing = sum(map(bool, backlog)) / len(backlog)
    work = {name: len(ledger.seconds[name]) for name in ("search", "mark", "refine")}
    counts = {
        "errors": len(ledger.errors),
        **Counter(ledger.errors),
        "requests": sum(map(len, ledger.seconds.values())),
    }
    figures = f"{listed(counts)} ({listed(work)}), importing {importing:.0%} of the time"
    report.line(
        f"{title}, {options.staff} staff", not ledger.errors and importing > 0.8 and all(work.values()), figures
    )
    times = {name: ledger.seconds[name] for name in ("search", "results", "mark", "refine")}
    report.tell(
        f"{title}, median and 95th percentile",
        ", ".join(_spread(*item) for item in (times | {"upload until searchable": upload_waits}).items()),
    )
    fifth = len(memory) // 5
    early, late = statistics.median(memory[fifth : 2 * fifth]), statistics.median(memory[-fifth:])
    report.line(
        f"{title}, memory",
        late <= MOST_GROWTH * early,
        f"{early:.0f} MB in the second fifth, {late:.0f} MB in the last",
    )
    losses = warehouse.losses(most_searches=50)
    report.line(f"{title}, {len(ledger.photos)} photos", not any(losses.values()), listed(losses))


def _spread(name: str, seconds: list[float]) -> str:
    ordered = sorted(seconds)
    return f"{name} {1000 * statistics.median(ordered):.0f} and {1000 * ordered[int(0.95 * len(ordered))]:.0f} ms"


def on_sqlite(report: Report, options) -> None:
    warehouse = Warehouse(
        Installation(report.folder / "sqlite"), options.products, options.staff, published_methods=True
    )
    with warehouse.installation.site("serve", "serve") as server:
        warehouse.open([server])
        under_load("SQLite", warehouse, [server], report, options)


def on_postgresql(report: Report, options) -> None:
    with ExitStack() as stack:
        installation = _cluster(stack, report, "postgresql")
        warehouse = Warehouse(installation, options.products, options.staff, published_methods=True)
        sites = [stack.enter_context(installation.site(f"web-{number}", "web")) for number in (1, 2)]
        with installation.process("worker", "worker") as worker:
            warehouse.open(sites)
            under_load("PostgreSQL", warehouse, [*sites, worker], report, options)
        compare_web_processes(warehouse, sites, report)


def compare_web_processes(warehouse: Warehouse, sites: list[Process], report: Report) -> None:
    """The first process searches throughout the edits, the second only afterwards, and a third starts afresh."""
    installation = warehouse.installation
    watcher = Person("manager-imports", [address(sites[0])], warehouse.ledger)
    with repeating([lambda _: watcher.search(picture("P0"))], 120):
        overtakings = int(installation.run(module="benchmarks.rig.edits"))
    archived = {sku for (sku,) in installation.query("SELECT sku FROM catalog_product WHERE archived")}
    skus, differing, stale = warehouse.first_skus[:20], 0, 0
    with installation.site("web-3", "web") as fresh:
        people = [Person("manager-imports", [address(site)], warehouse.ledger) for site in [*sites, fresh]]
        for sku in skus:
            pages = [
                [found for found, _ in installation.ranking(person.search(picture(sku)))[:PAGE]] for person in people
            ]
            differing += any(page != pages[0] for page in pages)
            stale += sum(bool(archived & set(page)) or (sku not in archived and page[0] != sku) for page in pages)
    counts = {"edits out of order": overtakings, "searches": len(skus), "first pages differ": differing, "stale": stale}
    report.line("Three web processes", not differing and not stale and overtakings > 0, listed(counts))


def workers(report: Report, options) -> None:
    rates = []
    with ExitStack() as stack:
        installation = _cluster(stack, report, "workers")
        installation.prepare([])
        for count in (1, 2):
            path = installation.folder / f"{count}.zip"
            path.write_bytes(delivery(f"W{count}-{number}" for number in range(options.photos)))
            installation.run("import", path, "--no-wait")
            with ExitStack() as running:
                for number in range(count):
                    running.enter_context(installation.process(f"worker-{number}", "worker"))
                rates.append(_photos_a_second(installation, options.photos))
    figures = f"one indexes {rates[0]:.1f} photos a second and two {rates[1]:.1f}, ratio {rates[1] / rates[0]:.2f}"
    report.line("One-thread workers", rates[1] >= LEAST_SPEED_UP * rates[0], figures)


def _photos_a_second(installation: Installation, photos: int) -> float:
    """The slope of the work left, leaving out the start, when the workers load the model, and the very end."""
    moments, left = [], [photos]

    def finished() -> bool:
        if (waiting := installation.waiting_photos()) != left[-1]:
            moments.append(time.monotonic())
            left.append(waiting)
        return not waiting

    wait_until(finished, "the workers to finish", 600, 0.2)
    steady = [
        (moment, waiting) for moment, waiting in zip(moments, left[1:], strict=True) if 0 < waiting < 0.85 * photos
    ]
    return -statistics.linear_regression(*zip(*steady, strict=True)).slope


def _cluster(stack: ExitStack, report: Report, name: str) -> Installation:
    (folder := report.folder / name).mkdir()
    postgresql, redis = stack.enter_context(PostgreSQL(folder)), stack.enter_context(Redis(folder))
    return Installation(folder, DATABASE_URL=postgresql.new_database(), REDIS_URL=redis.url, SWATCHFINDER_THREADS="1")


def main() -> None:
    parts = {"sqlite": on_sqlite, "postgresql": on_postgresql, "workers": workers}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--staff", type=int, default=20)
    parser.add_argument("--products", type=int, default=60, help="in the catalogue at the start")
    parser.add_argument("--batch", type=int, default=150, help="products in each import")
    parser.add_argument("--photos", type=int, default=600, help="for timing the workers")
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    with reporting() as report:
        for name, run in parts.items():
            if options.only in (None, name):
                run(report, options)


if __name__ == "__main__":
    main()
