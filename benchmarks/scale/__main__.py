"""Times every screen and command at several sizes of catalogue, on SQLite, and ranking against a flat faiss index.

    uv run python -m benchmarks.scale SUITES_FOLDER

A thousand products are real pictures from the fabric-photo and tile-photo suites. The rest are perturbed real features:
blends of those pictures' simulated views, each of which shares its source's picture file and stored features.
"""

import argparse
from pathlib import Path

from benchmarks.markdown import against, table
from benchmarks.rig.suites import queries
from benchmarks.scale import commands, site
from benchmarks.scale.catalogues import catalogue
from retrieval.surface.weights import cache_folder

PARTS = ("site", "commands", "ranking")
RANKING_TARGET_SIZE, FASTER, RECALL = 1_000_000, 10, 99


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", type=Path, metavar="SUITES_FOLDER")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000, 1_000_000], help="each 1000 or more")
    parser.add_argument("--parts", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--folder", type=Path, help="where the catalogues are kept (default: in the model cache)")
    parser.add_argument("--repeats", type=int, default=9)
    parser.add_argument("--only", default="", metavar="PATTERN", help="time the screens whose names match")
    parser.add_argument("--cpu", action="store_true", help="count processor time, on a machine that is busy")
    whole = "the largest size at which to time the commands that go through the whole catalogue (default: 100000)"
    parser.add_argument("--whole-up-to", type=int, default=100_000, metavar="SIZE", help=whole)
    given = parser.parse_args()
    folder = given.folder or cache_folder() / "scale"
    catalogues = {size: catalogue(folder.resolve(), given.suites, size) for size in sorted(given.sizes)}
    print(__doc__.split("\n\n")[-1])
    if "site" in given.parts:
        print(site.measure(catalogues, given.suites, given.repeats, given.only, given.cpu), end="\n\n", flush=True)
    if "commands" in given.parts:
        print(commands.measure(catalogues, given.suites, given.whole_up_to), end="\n\n", flush=True)
    if "ranking" in given.parts:
        size, photos = max(catalogues), [str(path) for path in queries(given.suites, 4 * given.repeats)]
        flat, cases = catalogues[size].call("benchmarks.scale.ranking.measure", photos, given.cpu)
        print(_ranking_table(size, flat, cases), end="\n\n", flush=True)
        print(_spread_table(size, catalogues[size].call("benchmarks.scale.spread.measure", size, len(photos))))


def _ranking_table(size: int, flat: float, cases: dict[str, tuple[float, float, float]]) -> str:
    target = FASTER if size == RANKING_TARGET_SIZE else None
    rows = [
        [name, ms, slowest, against(flat / ms, target, at_least=True), against(recall, RECALL, "%", at_least=True)]
        for name, (ms, slowest, recall) in cases.items()
    ]
    header = [f"Ranking {size:,} products", "median ms", "slowest", "faster than flat", "of the exact top 20"]
    return table(header, [["flat 768-d faiss index, unfiltered", flat, None, None, None], *rows])


def _spread_table(size: int, spreads: dict[str, tuple[float, float]]) -> str:
    rows = [[name, ms, against(recall, RECALL, "%", at_least=True)] for name, (ms, recall) in spreads.items()]
    return table([f"A shortlist of {size:,} random vectors", "median ms", "of the exact top 20"], rows)


if __name__ == "__main__":
    main()
