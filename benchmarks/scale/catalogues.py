"""The filled installations, which are kept between runs until the method changes."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.rig.installation import Installation
from retrieval import surface
from retrieval.snapshot import LAYOUT, checksum

USER = "administrator-1"


def catalogue(folder: Path, suites: Path, size: int) -> Installation:
    def load(installation: Installation) -> None:
        installation.prepare([USER])
        installation.call("benchmarks.scale.filling.load_real_pictures", str(suites.resolve()))

    def grow(installation: Installation) -> None:
        shutil.copytree(_kept(folder / "real", load).data, installation.data)
        installation.call("benchmarks.scale.filling.grow", size)

    installation = _kept(folder / str(size), grow)
    installation.call("operations.setup.set_up")
    # Reading them once puts the files in the system's cache, as they are on a server in use.
    for path in [*installation.data.glob("*.sqlite3"), *installation.data.glob("files/snapshots/*")]:
        checksum(path)
    return installation


def _kept(folder: Path, fill: Callable[[Installation], None]) -> Installation:
    formats = str([surface.VERSION, surface.VIEWS_VERSION, surface.MODEL_VERSION, LAYOUT])
    if not (done := folder / "filled").exists() or done.read_text() != formats:
        print(f"Filling {folder}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        fill(Installation(folder))
        done.write_text(formats)
    return Installation(folder)
