"""The pictures of a folder of suites, which are sheets of `file,group,role`."""

from pathlib import Path

from benchmarks.apart import start_django

KINDS = ("fabric", "tile")


def pictures(folder: Path, suite: str, role: str) -> list[Path]:
    start_django()
    from search.evaluation.suite import read_suite

    items = read_suite(folder.resolve() / f"{suite}.csv")
    return [item.path for item in items if (item.is_query if role == "query" else item.in_catalogue)]


def queries(folder: Path, count: int) -> list[Path]:
    """Spread over the photos of both kinds."""
    every = [path for kind in KINDS for path in pictures(folder, f"{kind}-photo", "query")]
    return every[:: len(every) // count][:count]
