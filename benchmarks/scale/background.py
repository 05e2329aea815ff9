"""Runs inside an installation: what a new process, an idle worker and an edit cost."""

import time
from collections.abc import Callable

from django.db import transaction

from catalog.facets import facets
from catalog.indexing.calibration import calibration_is_due
from catalog.indexing.live import live_index
from catalog.indexing.progress import backlog
from catalog.indexing.publishing import refresh_snapshot
from catalog.indexing.queue import queue
from catalog.indexing.snapshots import discard_damaged_snapshots
from catalog.learning.versions import learn
from catalog.likeness import compare_photos
from catalog.models.revisions import touch


def measure() -> dict[str, float]:
    times = {}

    def run(name: str, step: Callable[[], object]) -> None:
        began = time.perf_counter()
        step()
        times[name] = 1000 * (time.perf_counter() - began)

    def idle() -> None:
        for step in (refresh_snapshot, calibration_is_due, learn):
            step()
        while compare_photos():
            pass

    run("opening the index", live_index)
    run("checking the snapshot, every ten minutes", discard_damaged_snapshots)
    run("the admin's filter values, in the background", facets)
    run("a new worker's first look for work", idle)
    run("an idle worker's look for work", idle)
    with transaction.atomic():
        touch([1])
        run("catching up after an edit", live_index)
        run("a worker's look for work after an edit", idle)
        queue([1], ["surface"])
        run("counting the backlog while a photo waits", backlog)
        run("the same within a minute", backlog)
        transaction.set_rollback(True)
    return times
