"""Times `search`, a 12 MP request and `import` side by side with another program.

    uv run python -m benchmarks.peers --peer "COMMAND" SUITES_FOLDER

The peer keeps its data in SWATCHFINDER_DATA, and takes `import SHEET.csv` and `search PHOTO… --top N --json`, which
prints a line for each photo as soon as it has the answer. Warm times are the intervals between those lines.
"""

import argparse
import csv
import io
import itertools
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.markdown import against, table
from benchmarks.rig.installation import ROOT, Installation, address
from benchmarks.rig.people import Ledger, Person
from benchmarks.rig.suites import pictures
from benchmarks.scale.screens import search

SUITE, USER = "fabric-photo", "staff-1"
PARTS = ("search", "request", "import")
LARGE, LARGE_PHOTOS = (4000, 3000), 24
REQUEST_TARGET, IMPORT_TARGET = 2.5, 2


@dataclass(frozen=True)
class Program:
    command: list[str]
    home: Installation

    def run(self, *arguments: object) -> tuple[float, list[float]]:
        """Return the milliseconds that the process took, and those at which its lines came."""
        environment, began = self.home.environment | {"PYTHONUNBUFFERED": "1"}, time.perf_counter()
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # Neither side is to be timed compiling its libraries.
        command = [*self.command, *map(str, arguments)]
        with subprocess.Popen(command, env=environment, cwd=ROOT, stdout=subprocess.PIPE) as process:
            lines = [1000 * (time.perf_counter() - began) for _ in process.stdout]
        if process.returncode:
            sys.exit(f"{shlex.join(command[: len(self.command) + 1])} failed.")
        return 1000 * (time.perf_counter() - began), lines

    def search(self, photos: Sequence[Path]) -> tuple[float, float]:
        """Return the milliseconds a photo: of the whole process, and once it is warm."""
        whole, lines = self.run("search", *photos, "--top", 2, "--json")
        if len(lines) != len(photos):
            sys.exit(f"{len(photos)} photos got {len(lines)} answers.")
        warm = lines[len(lines) // 5 :]
        return whole / len(photos), (warm[-1] - warm[0]) / (len(warm) - 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", type=Path, metavar="SUITES_FOLDER")
    parser.add_argument("--peer", required=True, metavar="COMMAND")
    parser.add_argument("--parts", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--photos", type=int, default=10_000, help="how many to import")
    parser.add_argument("--peer-photos", type=int, help="fewer for a peer whose time a photo is constant")
    parser.add_argument("--most", type=int, help="cut the suite to so many pictures and queries, for a trial")
    parser.add_argument("--search-target", type=float, default=4, help="4 against DINOv2-S, 8 against SigLIP-B")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rows = [
            [name, ours, theirs, against(theirs / ours, target, at_least=True)]
            for name, ours, theirs, target in _measure(given, Path(scratch))
        ]
    print(table(["ms a photo", "Swatchfinder", "Peer", "faster"], rows))


def _measure(given: argparse.Namespace, scratch: Path) -> Iterator[tuple[str, float, float, float | None]]:
    def programs(name: str) -> list[Program]:
        commands = {"ours": [sys.executable, "-m", "swatchfinder"], "peer": shlex.split(given.peer)}
        return [Program(command, Installation(scratch / name / side)) for side, command in commands.items()]

    shelved, asked = (pictures(given.suites, SUITE, role)[: given.most] for role in ("catalogue", "query"))
    if {"search", "request"} & set(given.parts):
        ours, peer = programs("suite")
        sheet = _delivery(scratch / "suite", (path.read_bytes() for path in shelved))
        for program in (ours, peer):
            program.run("import", sheet)
    if "search" in given.parts:
        whole, warm = zip(ours.search(asked), peer.search(asked), strict=True)
        yield f"`search` of {len(asked)} photos, whole process", *whole, given.search_target
        yield "`search`, warm", *warm, None
    if "request" in given.parts:
        large = _save(scratch / "large", map(_enlarged, asked[:: 1 + len(asked) // LARGE_PHOTOS]))
        name = "A 12 MP JPEG, from request to cards, against the peer's warm search"
        yield name, _requests(ours.home, large), peer.search(large)[1], REQUEST_TARGET
    if "import" in given.parts:
        times = []
        for program, count in zip(programs("import"), (given.photos, given.peer_photos or given.photos), strict=True):
            sheet = _delivery(program.home.folder / "many", itertools.islice(_variations(shelved), count))
            times.append(program.run("import", sheet)[0] / count)
        yield f"`import` of {given.photos:,} photos, with calibration and thumbnails", *times, IMPORT_TARGET


def _requests(installation: Installation, photos: list[Path]) -> float:
    installation.prepare([USER])
    times = []
    with installation.site("web", "web") as site:
        person = Person(USER, [address(site)], Ledger())
        for photo in photos:
            request, began = search(person, photo.read_bytes()), time.perf_counter()
            request()
            times.append(1000 * (time.perf_counter() - began))
    return statistics.mean(times[len(times) // 5 + 1 :])


def _save(folder: Path, contents: Iterable[bytes]) -> list[Path]:
    folder.mkdir(exist_ok=True)
    paths = []
    for number, content in enumerate(contents):
        paths.append(folder / f"{number}.jpg")
        paths[-1].write_bytes(content)
    return paths


def _delivery(folder: Path, contents: Iterable[bytes]) -> Path:
    rows = [[path.stem, path.stem, "fabric", path.name] for path in _save(folder, contents)]
    with (folder / "catalogue.csv").open("w", newline="") as sheet:
        csv.writer(sheet).writerows([["sku", "name", "kind", "image"], *rows])
    return folder / "catalogue.csv"


def _variations(sources: list[Path]) -> Iterator[bytes]:
    """Distinct files at their sources' size: each is another part of its picture."""
    chance = np.random.default_rng(0)
    for path in itertools.cycle(sources):
        with Image.open(path) as image:
            box = np.concatenate([chance.uniform(0, 0.2, 2), chance.uniform(0.8, 1, 2)]) * (image.size * 2)
            yield _jpeg(image.convert("RGB").resize(image.size, box=tuple(box)))


def _enlarged(path: Path) -> bytes:
    """With a sensor's grain, which gives the file the weight of a phone's."""
    with Image.open(path) as image:
        smooth = np.asarray(image.convert("RGB").resize(LARGE))
    grain = np.random.default_rng(0).integers(-7, 8, (*smooth.shape[:2], 1), np.int16)
    return _jpeg(Image.fromarray((smooth + grain).clip(0, 255).astype(np.uint8)))


def _jpeg(image: Image.Image) -> bytes:
    image.save(content := io.BytesIO(), "JPEG", quality=90)
    return content.getvalue()


if __name__ == "__main__":
    main()
