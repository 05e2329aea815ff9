"""An import's life: check, preview, run and revert. The command and the background worker take the same steps."""

import logging
import time
from collections.abc import Callable
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db import OperationalError, transaction
from django.db.models import F, Max
from django.utils import timezone
from tqdm import tqdm

from catalog.importing import uploads
from catalog.importing.batches import Superseded, run_batch, save_progress
from catalog.importing.files import open_files
from catalog.importing.limits import Refusal
from catalog.importing.options import Options
from catalog.importing.reverting import revert_batch
from catalog.importing.staging import stage
from catalog.indexing.leases import lease
from catalog.indexing.work import wake_worker
from catalog.models import Import, ImportRow

log = logging.getLogger(__name__)

State = Import.State
STEP_SECONDS = 2
MAX_ATTEMPTS = 5
ABANDONED_AFTER = timedelta(days=7)
FROM_THE_START = {"cursor": 0, "done": 0, "error": "", "attempts": 0}
INTERRUPTED = "The command was interrupted. Run it again to import the rest."


def import_path(path: Path, options: Options | None = None, dry_run: bool = False) -> Import:
    """Import a sheet, folder or ZIP in this process, and return the finished job. Its photos are queued for indexing.

    The job's `error` says why it was refused as a whole, and `refused_rows` lists the rows that failed.
    """
    path = path.absolute()
    job = Import.objects.create(name=path.name[:255], path=str(path), options=asdict(options or Options()))
    with lease(_lease_name(job)):
        _move(job, [State.UPLOADING], state=State.CHECKING if dry_run else State.RUNNING)
        try:
            _finish_here(job)
        except BaseException:
            stop(job, INTERRUPTED)
            raise
    return job


def close_killed_commands() -> list[Import]:
    """End the imports whose command died, as a worker would, and return those that had saved something."""
    unfinished = Import.objects.filter(state__in=[State.CHECKING, State.RUNNING]).exclude(path="")
    closed = []
    for job in unfinished:
        with lease(_lease_name(job)) as held:
            if held and (dead := unfinished.filter(pk=job.pk).first()):
                _give_up(dead, INTERRUPTED)
                closed.append(dead)
    return [job for job in closed if job.state == State.STOPPED]


def revert_here(job: Import) -> None:
    """Revert an import in this process, or wait for the worker that is doing so."""
    if job.state != State.REVERTING and not revert(job, None):
        raise Refusal(f"Import {job.pk} cannot be reverted: its state is “{job.get_state_display()}”.")
    while job.state == State.REVERTING:
        with lease(_lease_name(job)) as held:
            job.refresh_from_db()
            if held:
                _finish_here(job)
            else:
                time.sleep(0.2)


def check(job: Import, options: Options) -> bool:
    """Have the worker prepare a preview of an upload. Like the calls below, say whether the job's state allowed it."""
    before = [State.UPLOADING, State.PREVIEW, State.REFUSED] if not job.path else []
    return _move(job, before, state=State.CHECKING, options=asdict(options), total=0, counts={}, **FROM_THE_START)


def start(job: Import, by: User) -> bool:
    # A snapshot is read again, as the stock that it omits may have changed since the preview.
    again = {"total": 0} if job.options.get("snapshot") else {}
    with transaction.atomic():
        who = {"user": by, "username": by.get_username()}
        if started := _move(job, [State.PREVIEW], state=State.RUNNING, counts={}, **FROM_THE_START, **who, **again):
            job.rows.exclude(outcome="").update(outcome="", message="")
    return started


def stop(job: Import, reason: str) -> bool:
    """End a running import, keeping the batches that it has saved."""
    return _move(job, [State.RUNNING], state=State.STOPPED, error=reason)


def revert(job: Import, by: User | None) -> bool:
    last = job.changes.aggregate(last=Max("pk", default=0))["last"]
    reading = {"last_change": last} | job.reading | {"reverted_by": by.pk if by else None}
    total = job.changes.filter(product__isnull=False, pk__lte=reading["last_change"]).count()
    resumed = {"error": ""} if "last_change" in job.reading else FROM_THE_START | {"total": total}
    return _move(job, [State.DONE, State.STOPPED], state=State.REVERTING, reading=reading, **resumed)


def discard(job: Import) -> None:
    """Forget an import that never ran."""
    if _move(job, Import.NOT_RUN, state=State.REFUSED):
        uploads.discard(job)
        job.delete()


def take_step() -> bool:
    """Work for a moment on the oldest import that nobody else is working on."""
    busy = Import.objects.filter(state__in=Import.BUSY)
    for waiting in busy.order_by("pk"):
        with lease(_lease_name(waiting)) as held:
            if not held:
                continue
            if job := busy.filter(pk=waiting.pk).first():
                _attempt(job)
            return True
    return False


def tidy_up() -> bool:
    """Delete uploads that nobody went on with, and what a stopped import no longer needs."""
    old = Import.objects.filter(created_at__lt=timezone.now() - ABANDONED_AFTER)
    if job := old.filter(state__in=Import.NOT_RUN).first():
        discard(job)
    elif job := Import.objects.filter(state__in=Import.ENDED, tidied=False).first():
        _tidy(job)
    return bool(job)


def _lease_name(job: Import) -> str:
    return f"import {job.pk}"


def _move(job: Import, before: Any, **values: Any) -> bool:
    if moved := bool(Import.objects.filter(pk=job.pk, state__in=before).update(**values)):
        job.refresh_from_db()
        if not job.path or job.state == State.REVERTING:
            wake_worker()
    return moved


def _attempt(job: Import) -> None:
    if job.path and job.state != State.REVERTING:
        # Its command has died. Going on could overwrite what has been imported since.
        _give_up(job, INTERRUPTED)
    elif job.attempts >= MAX_ATTEMPTS:
        _give_up(job, f"The work failed {MAX_ATTEMPTS} times at the same place. The server's log has the cause.")
    else:
        Import.objects.filter(pk=job.pk).update(attempts=F("attempts") + 1)
        try:
            deadline = time.monotonic() + STEP_SECONDS
            _advance(job, lambda: time.monotonic() < deadline)
        except (OSError, OperationalError):
            # A full disk or a database that is away is no fault of the import's: it waits for as long as that lasts.
            Import.objects.filter(pk=job.pk).update(attempts=job.attempts)
            raise


def _finish_here(job: Import) -> None:
    with tqdm(desc=job.get_state_display(), unit=" rows", disable=None) as bar:

        def show_progress() -> bool:
            bar.total = job.total
            bar.update(job.done - bar.n)
            return True

        _advance(job, show_progress)


def _advance(job: Import, go_on: Callable[[], bool]) -> None:
    """Do batches, asking after each whether to go on. Call it under the job's lease."""

    def finishes(batch: Callable[[], bool]) -> bool:
        while batch():
            if not go_on():
                return False
        return True

    try:
        if job.state == State.REVERTING:
            finished = finishes(lambda: revert_batch(job))
        else:
            with open_files(job) as files:
                if not job.total:
                    stage(job, files)
                    save_progress(job, reading=job.reading, total=job.total)
                finished = finishes(lambda: run_batch(job, files))
        if finished:
            after = {State.CHECKING: State.PREVIEW, State.RUNNING: State.DONE, State.REVERTING: State.REVERTED}
            save_progress(job, state=after[State(job.state)], done=job.total)
            if job.state in Import.ENDED:
                _tidy(job)
    except Refusal as refusal:
        _give_up(job, str(refusal))
    except Superseded:
        log.info("Import %s was stopped or taken over.", job.pk)
        job.state, job.error = Import.objects.filter(pk=job.pk).values_list("state", "error").first() or ("", "")


def _give_up(job: Import, reason: str) -> None:
    began = job.state == State.REVERTING or (job.state == State.RUNNING and job.done)
    if not began:
        job.rows.all().delete()
    _move(job, [job.state], state=State.STOPPED if began else State.REFUSED, error=reason, reading=job.reading)


def _tidy(job: Import) -> None:
    job.rows.exclude(outcome__in=[ImportRow.Outcome.REFUSED, ImportRow.Outcome.CONFLICT]).delete()
    uploads.discard(job)
    Import.objects.filter(pk=job.pk).update(tidied=True)
