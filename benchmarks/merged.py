"""Top-1 with the suites' catalogues merged into one, kinds mixed and none chosen.

python -m benchmarks.merged SUITES_FOLDER [--sample N]

A small --sample shows how products fare that a large catalogue's calibration leaves out.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from benchmarks.apart import start_django
from benchmarks.markdown import table

ASKING = ("fabric-photo", "tile-photo", "tile-offcut", "tile-second-view")
ONLY_SHELVED = ("colourways", "motifs")


def measure(folder: Path, sample: int | None) -> None:
    from catalog.indexing import calibration
    from catalog.indexing.live import live_version
    from operations.setup import set_up
    from search.evaluation.loading import load
    from search.evaluation.suite import read_suite
    from search.ranking import Query, rank

    set_up()
    calibration.SAMPLE_PER_KIND = sample or calibration.SAMPLE_PER_KIND
    suites = {name: read_suite(folder / f"{name}.csv") for name in (*ASKING, *ONLY_SHELVED)}
    # Where suites share a picture, the group of one that asks for it wins.
    shelved = {
        item.path: replace(item, is_query=False, kind="tile" if item.path.parent.name.startswith("tile") else "fabric")
        for items in reversed(suites.values())
        for item in items
        if item.in_catalogue
    }
    queries = {item: name for name in ASKING for item in suites[name] if item.is_query}
    loaded = load([*shelved.values(), *queries], "surface")
    sampled = set(live_version().get().sample)
    print(f"{len(shelved)} pictures, {len(sampled)} of them in the calibration sample\n")
    rows = []
    for name in ASKING:
        hits: dict[bool, list[bool]] = {True: [], False: []}
        for case in (case for case in loaded.cases if case.relevant and queries[case.item] == name):
            known = any(loaded.keys[product] in sampled for product in case.relevant)
            hits[known].append(rank(Query(case.features), 1).matches[0].product_id in case.relevant)
        cells = [
            f"{100 * sum(row) / len(row):.1f} (of {len(row)})" if row else "–"
            for row in (hits[True] + hits[False], *hits.values())
        ]
        rows.append([name, *cells])
    print(table(["Queries", "Top-1", "Product in the sample", "Not in it"], rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", type=Path)
    parser.add_argument("--sample", type=int, help="pictures of each kind to calibrate on")
    options = parser.parse_args()
    start_django()
    measure(options.suites, options.sample)
