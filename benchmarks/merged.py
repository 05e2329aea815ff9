"""Top-1 with the suites' catalogues merged into one, kinds mixed and none chosen.

python -m benchmarks.merged SUITES_FOLDER [--sample N]

A small --sample shows how products fare that a large catalogue's calibration leaves out.
"""

import argparse
import os
import tempfile
from dataclasses import replace
from pathlib import Path

import django

from swatchfinder.cli import set_apart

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
    print("| Queries | Top-1 | Product in the sample | Not in it |\n|---|---|---|---|")
    for name in ASKING:
        hits: dict[bool, list[bool]] = {True: [], False: []}
        for case in (case for case in loaded.cases if case.relevant and queries[case.item] == name):
            known = any(loaded.keys[product] in sampled for product in case.relevant)
            hits[known].append(rank(Query(case.features), 1).matches[0].product_id in case.relevant)
        cells = [
            f"{100 * sum(row) / len(row):.1f} (of {len(row)})" if row else "–"
            for row in (hits[True] + hits[False], *hits.values())
        ]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", type=Path)
    parser.add_argument("--sample", type=int, help="pictures of each kind to calibrate on")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        set_apart(scratch)
        os.environ["DJANGO_SETTINGS_MODULE"] = "swatchfinder.settings"
        django.setup()
        measure(options.suites, options.sample)
