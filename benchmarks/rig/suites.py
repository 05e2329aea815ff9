"""The pictures of a folder of suites, which are sheets of `file,group,role`."""

import csv
from pathlib import Path

KINDS = ("fabric", "tile")


def pictures(folder: Path, suite: str, role: str) -> list[Path]:
    with (folder / f"{suite}.csv").open(newline="") as sheet:
        return [folder.resolve() / row["file"] for row in csv.DictReader(sheet) if row["role"] in (role, "both")]


def queries(folder: Path, count: int) -> list[Path]:
    """Spread over the photos of both kinds."""
    every = [path for kind in KINDS for path in pictures(folder, f"{kind}-photo", "query")]
    return every[:: len(every) // count][:count]
