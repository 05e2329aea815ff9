"""Does pending indexing in the calling process, for commands that return only once it is done."""

import time
from collections.abc import Sequence

from tqdm import tqdm

from catalog.indexing.calibration import calibrate, calibration_is_due
from catalog.indexing.jobs import run_batch
from catalog.indexing.methods import SURFACE, VIEWS, extractor, refuse_if_outgrown
from catalog.indexing.publishing import refresh_snapshot
from catalog.indexing.queue import queue_missing
from catalog.models import IndexJob, MethodSwitch


def drain(methods: Sequence[str] = (SURFACE,)) -> None:
    """Return once the methods are indexed, and `surface` calibrated. Other workers may share the work.

    Raises `ModelUnavailable`. Photos that could not be indexed are left as failed jobs.
    """
    backfilled = MethodSwitch.objects.filter(method=SURFACE, backfilled=extractor(SURFACE).name).exists()
    for method in methods:
        refuse_if_outgrown(method)
        if method != SURFACE or not backfilled:
            queue_missing(method)
    _finish(methods, "Indexing")
    if SURFACE not in methods:
        return
    while calibration_is_due():
        if not calibrate():
            time.sleep(0.2)
        _finish([SURFACE, VIEWS], "Calibrating")
    refresh_snapshot()


def _finish(methods: Sequence[str], title: str) -> None:
    pending = IndexJob.objects.filter(method__in=methods, failed=False)
    if not (total := pending.count()):
        return
    with tqdm(total=total, desc=title, unit=" photos", disable=None) as progress:
        while pending.exists():
            if not any(run_batch(priority, methods) for priority in IndexJob.Priority):
                time.sleep(0.2)
            if not progress.disable:
                progress.update(total - pending.count() - progress.n)
