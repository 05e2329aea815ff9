"""Breaks a running Swatchfinder in many ways, and checks that nothing it acknowledged is lost or doubled.

    uv run python -m benchmarks.faults [--kills 20] [--only embedded|cluster]

Needs Linux, PostgreSQL and Redis, and root for the small disk that it mounts and fills.
"""

import argparse
import random
import shutil
import signal
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from benchmarks.rig.goods import delivery
from benchmarks.rig.installation import Installation, address
from benchmarks.rig.people import repeating
from benchmarks.rig.processes import Process, wait_until
from benchmarks.rig.report import Report, listed, reporting
from benchmarks.rig.services import PostgreSQL, Redis
from benchmarks.rig.warehouse import Warehouse
from retrieval.surface.weights import cache_folder

# Work that a killed process held is free again after this, instead of the usual 30 s.
SETTINGS = {"SWATCHFINDER_LEASE_SECONDS": "6", "SWATCHFINDER_THREADS": "1"}
OUTAGE_SECONDS = 8
LONGEST_FAULT_SECONDS = 1500
chance = random.Random(0)


class Trial:
    def __init__(self, warehouse: Warehouse, report: Report) -> None:
        self.warehouse, self.installation, self.report = warehouse, warehouse.installation, report

    @contextmanager
    def fault(self, title: str, may_refuse: bool = True) -> Iterator[Counter[str]]:
        """Keep people at work during the block, then compare. The block adds what it saw to the counter."""
        ledger, seen = self.warehouse.ledger, Counter[str]()
        marks, photos, errors = len(ledger.marks), len(ledger.photos), len(ledger.errors)
        tasks = [*self.warehouse.searching(pause=0.6), lambda done: done.wait(6) or self.warehouse.upload_photo()]
        with repeating(tasks, LONGEST_FAULT_SECONDS):
            yield seen
        refused = len(ledger.errors) - errors
        done = {"marks": len(ledger.marks) - marks, "photos": len(ledger.photos) - photos, "requests failed": refused}
        losses = self.warehouse.losses()
        passed = not any(losses.values()) and (may_refuse or not refused) and not seen["unexpected"]
        self.report.line(title, passed, f"{listed(dict(seen) | done)}; {listed(losses)}")

    def kill_repeatedly(self, title: str, victim: Process, kills: int, kill: Callable[[int], None]) -> None:
        with self.fault(f"kill -9 of {title}") as seen:
            for number in range(kills):
                self._bring_about(["import", "calibration", "marking"][number % 3], victim)
                marking = self._is_marking(victim)
                kill(number)
                seen[f"kills during {'marking' if marking else self._background_work()}"] += 1
                if not victim.running:
                    victim.start()

    def _bring_about(self, phase: str, victim: Process) -> None:
        """Return at a random moment of the phase."""
        installation, ledger, length = self.installation, self.warehouse.ledger, 0.3
        if phase == "import":
            # Enough new products to call for another calibration.
            self.warehouse.import_products(max(6, len(ledger.photos) // 10))
        elif phase == "calibration":
            installation.wait_for_indexing()
            stage = chance.choice([installation.is_fitting, lambda: self._background_work() == "calibration"])
            with suppress(TimeoutError):
                wait_until(stage, "calibration", 20, 0.05)
        else:
            wait_until(lambda: self._is_marking(victim), "a mark", every=0.002)
            length = min(ledger.seconds["mark"], default=0.01)
        time.sleep(chance.uniform(0, length))

    def _is_marking(self, victim: Process) -> bool:
        """Say whether the victim is answering a mark or, if it is a worker, whether any site is."""
        sites = [site for what, site in self.warehouse.ledger.in_flight.copy() if what == "mark"]
        return address(victim) in sites if victim.port else bool(sites)

    def _background_work(self) -> str:
        if self.installation.busy_imports() or self.installation.waiting_photos() > 1:
            return "import"
        if self.installation.is_fitting() or self.installation.waiting_photos("surface-views"):
            return "calibration"
        return "other work"


@contextmanager
def small_disk(folder: Path) -> Iterator[Path]:
    folder.mkdir(parents=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400m", "swatchfinder-faults", folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", folder], check=True)


def spoil(path: Path) -> None:
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(chance.randbytes(4096))


def embedded(report: Report, kills: int) -> None:
    """`serve` on SQLite."""
    with small_disk(report.folder / "embedded/disk") as disk:
        warehouse = Warehouse(Installation(disk.parent, disk / "data", **SETTINGS), products=12, staff=2)
        trial = Trial(warehouse, report)
        with warehouse.installation.site("serve", "serve") as server:
            warehouse.open([server])
            trial.kill_repeatedly("the embedded server", server, kills, lambda _: server.kill())

            with trial.fault("a full disk") as seen:
                warehouse.import_products(12)
                errors, ballast = len(warehouse.ledger.errors), disk / "ballast"
                end = time.monotonic() + OUTAGE_SECONDS
                while time.monotonic() < end:  # Whatever the server frees is taken too.
                    with suppress(OSError), ballast.open("ab", buffering=0) as file:
                        file.write(bytes(shutil.disk_usage(disk).free))
                    time.sleep(0.05)
                ballast.unlink()
                seen["unexpected"] += len(warehouse.ledger.errors) == errors or not server.running
            report.tell("verify", warehouse.installation.run("verify").splitlines()[-1])


def cluster(report: Report, kills: int) -> None:
    """Two web processes and a worker, on PostgreSQL and Redis."""
    folder = report.folder / "cluster"
    models = shutil.copytree(
        cache_folder(), folder / "models", ignore=shutil.ignore_patterns("features", "papers", "scale")
    )
    with ExitStack() as stack:
        postgresql, redis = stack.enter_context(PostgreSQL(folder)), stack.enter_context(Redis(folder))
        services = {"DATABASE_URL": postgresql.new_database(), "REDIS_URL": redis.url}
        installation = Installation(folder, SWATCHFINDER_CACHE=str(models), **services, **SETTINGS)
        warehouse = Warehouse(installation, products=12, staff=2)
        trial = Trial(warehouse, report)
        sites = [stack.enter_context(installation.site(f"web-{number}", "web")) for number in (1, 2)]
        worker = stack.enter_context(installation.process("worker", "worker", module="benchmarks.rig.fragile"))
        warehouse.open(sites)

        def kill_worker(number: int) -> None:
            """In turn the process that does the work, which Celery replaces, and the whole worker."""
            if number % 2:
                worker.kill()
            else:
                child = wait_until(lambda: worker.family()[1:], "the worker's child")[-1]
                child.kill()
                # Celery exits, for its supervisor to start it again, if a child dies while it is starting.
                wait_until(lambda: not worker.running or set(worker.family()[1:]) - {child}, "a new child or an exit")

        trial.kill_repeatedly("a worker", worker, kills, kill_worker)
        trial.kill_repeatedly("a web process", sites[0], kills, lambda _: sites[0].kill())
        outages(trial, postgresql, redis)
        damage(trial, models, [*sites, worker])
        report.tell("verify", installation.run("verify").splitlines()[-1])


def outages(trial: Trial, postgresql: PostgreSQL, redis: Redis) -> None:
    warehouse = trial.warehouse
    with trial.fault("Redis stopped", may_refuse=False) as seen:
        warehouse.import_products(6)
        redis.kill()
        searches, began = len(warehouse.ledger.seconds["search"]), time.monotonic()
        warehouse.upload_photo(warehouse.manager)
        seen["ms for an upload meanwhile"] = round(1000 * (time.monotonic() - began))
        time.sleep(OUTAGE_SECONDS)
        seen["searches meanwhile"] = len(warehouse.ledger.seconds["search"]) - searches
        seen["unexpected"] += not seen["searches meanwhile"]
        redis.start()
    with trial.fault("Redis flushed", may_refuse=False):
        warehouse.import_products(6)
        for _ in range(20):
            redis.flush()
            time.sleep(0.2)
    with trial.fault("PostgreSQL crashed and restarted"):
        warehouse.import_products(12)
        postgresql.stop(signal.SIGQUIT)
        time.sleep(OUTAGE_SECONDS / 2)
        postgresql.start()
        time.sleep(OUTAGE_SECONDS / 2)


def damage(trial: Trial, models: Path, processes: list[Process]) -> None:
    warehouse, installation = trial.warehouse, trial.installation
    with trial.fault("a picture that kills its worker", may_refuse=False) as seen:
        skus = [*warehouse.new_skus(2), "POISON", *warehouse.new_skus(2)]
        warehouse.manager.import_zip(delivery(skus))
        warehouse.ledger.photos += skus
        installation.wait_for_indexing()
        aside = installation.query(
            "SELECT filename FROM catalog_photo p, catalog_indexjob WHERE photo_id = p.id AND failed"
        )
        seen["set aside"] = len(aside)
        seen["unexpected"] += aside != [("POISON.jpg",)]

    def stored_snapshots() -> set[str]:
        return {name for (name,) in installation.query("SELECT file FROM catalog_snapshot")}

    with trial.fault("a damaged snapshot and damaged model files") as seen:
        for process in processes:
            process.kill()
        snapshots = stored_snapshots()
        for path in [*(installation.data / "files" / name for name in snapshots), *models.glob("*.onnx")]:
            spoil(path)
            seen["files damaged"] += 1
        for process in processes:
            process.start()
        seen["unexpected"] += warehouse.not_found(warehouse.first_skus) + (not snapshots)
        warehouse.import_products(6)
        wait_until(lambda: stored_snapshots() - snapshots, "a new snapshot")


def main() -> None:
    setups = {"embedded": embedded, "cluster": cluster}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--only", choices=setups, help="default: both at once")
    options = parser.parse_args()
    with reporting() as report, ThreadPoolExecutor() as pool:
        runs = [pool.submit(run, report, options.kills) for name, run in setups.items() if options.only in (None, name)]
        for run in runs:
            run.result()


if __name__ == "__main__":
    main()
