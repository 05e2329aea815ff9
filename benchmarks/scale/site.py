"""Times real requests to a web process for each catalogue. They alternate, so that a busy machine slows all alike."""

import itertools
import re
import statistics
import time
from contextlib import ExitStack
from pathlib import Path

import psutil

from benchmarks.markdown import against, table
from benchmarks.rig.installation import Installation, address
from benchmarks.rig.people import Ledger, Person
from benchmarks.rig.processes import Process
from benchmarks.rig.suites import queries
from benchmarks.scale.catalogues import USER
from benchmarks.scale.screens import OTHERS, SEARCHES, Screen, search

SLOWER = {100_000: 1.5, 1_000_000: 2.5}
MEGABYTES = {100_000: 600, 1_000_000: 1500}
VARIED_SEARCHES_A_REPEAT = 20
QUESTIONS = ("exact", "design", "colour", "substitute")


class Visit:
    def __init__(self, site: Process, cpu: bool) -> None:
        self.process, self.person = site.family()[0], Person(USER, [address(site)], Ledger())
        self.clock = (lambda: sum(self.process.cpu_times()[:2])) if cpu else time.perf_counter
        # A new process reads the filters' values in the background. This waits as long.
        self.person.send("page", "/suggestions/")

    def time(self, screen: Screen, photo: bytes) -> float:
        action = screen(self.person, photo)
        began = self.clock()
        action()
        spent = self.clock() - began
        if self.person.ledger.errors:
            raise RuntimeError(f"The site failed: {self.person.ledger.errors}")
        return 1000 * spent

    def memory(self) -> list[float]:
        """Resident megabytes: the most so far, the present ones, and their anonymous part. Only Linux tells."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return [int(re.search(rf"{name}:\s*(\d+)", status)[1]) * 1024 / 1e6 for name in ("VmHWM", "VmRSS", "RssAnon")]


def measure(catalogues: dict[int, Installation], suites: Path, repeats: int, only: str, cpu: bool) -> str:
    photos = [path.read_bytes() for path in queries(suites, repeats + 1)]
    # Processor time comes in ticks of 10 ms, which only a mean resolves.
    middle = statistics.mean if cpu else statistics.median
    with ExitStack() as running:
        visits = {size: Visit(running.enter_context(one.site("web", "web")), cpu) for size, one in catalogues.items()}
        rows = []
        for name, screen in (SEARCHES | OTHERS).items():
            if re.search(only, name):
                first, *times = [[visit.time(screen, photo) for visit in visits.values()] for photo in photos]
                typical = dict(zip(visits, map(middle, zip(*times, strict=True)), strict=True))
                rows.append([name, *typical.values(), *_ratios(typical, SLOWER if name in SEARCHES else {}), first[-1]])
        varied = zip(queries(suites, VARIED_SEARCHES_A_REPEAT * repeats), itertools.cycle(QUESTIONS), strict=False)
        for (path, question), visit in itertools.product(varied, visits.values()):
            visit.time(lambda person, photo, asked=question: search(person, photo, question=asked), path.read_bytes())
        memory = {size: visit.memory() for size, visit in visits.items() if psutil.LINUX}
    sizes = [f"{size:,}" for size in visits]
    header = [f"{'Mean processor' if cpu else 'Median'} ms", *sizes, *(f"{size} ÷ {sizes[0]}" for size in sizes[1:])]
    return f"{table([*header, f'first time at {sizes[-1]}'], rows)}\n\n{_memory_table(memory, repeats)}"


def _memory_table(memory: dict[int, list[float]], repeats: int) -> str:
    title = f"Web process after those and {VARIED_SEARCHES_A_REPEAT * repeats} varied searches, MB"
    rows = [[f"{size:,}", against(peak, MEGABYTES.get(size), ""), *rest] for size, (peak, *rest) in memory.items()]
    return table([title, "highest RSS", "RSS", "anonymous"], rows)


def _ratios(times: dict[int, float], targets: dict[int, float]) -> list[str]:
    smallest, *larger = times
    return [against(times[size] / max(times[smallest], 0.1), targets.get(size)) for size in larger]
