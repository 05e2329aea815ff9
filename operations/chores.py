"""What recurs: backups, expiry and tidying. It runs beside the workers, so that an hour's backup holds up no upload."""

import logging
import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import close_old_connections
from django.utils import timezone

from catalog.indexing.snapshots import discard_damaged_snapshots
from operations.backups.archive import UNFINISHED, back_up
from operations.health import show_life
from operations.models import Chore
from search.retention import expire_photos

log = logging.getLogger(__name__)

TICK_SECONDS = 20
RETRY = timedelta(hours=1)
ABANDONED = timedelta(days=1)
SCHEDULED_BACKUP = "swatchfinder-scheduled-"


def run_scheduler() -> None:
    while True:
        show_life()
        try:
            close_old_connections()
            do_due_chores()
        except Exception:
            log.exception("The schedule could not be read, and will be tried again.")
        time.sleep(TICK_SECONDS)


def do_due_chores() -> None:
    _do_if_due(Chore.Name.TIDYING, timedelta(hours=6), _tidy)
    _do_if_due(Chore.Name.SNAPSHOT_CHECK, timedelta(minutes=10), discard_damaged_snapshots)
    _do_if_due(Chore.Name.PHOTO_EXPIRY, timedelta(hours=1), expire_photos)
    if settings.BACKUP_FOLDER:
        _do_if_due(Chore.Name.BACKUP, timedelta(hours=settings.BACKUP_HOURS), _back_up)


def timestamp() -> str:
    """A part of a file name that sorts by time."""
    return f"{timezone.now():%Y%m%dT%H%M%SZ}"


def keep_newest(files: Iterable[Path], count: int) -> None:
    for path in sorted(files, reverse=True)[count:]:
        path.unlink()


def remove_abandoned_files() -> None:
    """Remove what killed processes left on this machine."""
    paths = [*settings.TEMPORARY_FOLDER.iterdir(), *settings.DATA_FOLDER.glob("snapshots/writing-*")]
    if settings.BACKUP_FOLDER:
        paths += settings.BACKUP_FOLDER.glob(f"{UNFINISHED}*")
    for path in paths:
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > ABANDONED.total_seconds():
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def _do_if_due(name: str, period: timedelta, do: Callable[[], object]) -> None:
    """Moving the due time claims the chore against other schedulers. One that is killed comes due again."""
    due_at = Chore.objects.get_or_create(name=name)[0].due_at
    chore, now = Chore.objects.filter(name=name), timezone.now()
    if due_at > now or not chore.filter(due_at=due_at).update(due_at=now + min(period, RETRY)):
        return
    try:
        do()
    except Exception as error:
        log.exception("The scheduled %s failed.", name)
        chore.update(error=str(error) or repr(error))
    else:
        chore.update(due_at=now + period, done_at=timezone.now(), error="")


def _tidy() -> None:
    call_command("clearsessions")
    remove_abandoned_files()


def _back_up() -> None:
    """Old backups go only after a whole new one: they may hold the last good copy of a file."""
    assert settings.BACKUP_FOLDER
    if damaged := back_up(settings.BACKUP_FOLDER / f"{SCHEDULED_BACKUP}{timestamp()}.zip"):
        log.error(
            "%d files are missing or altered, so older backups are kept. Run `swatchfinder verify`.", len(damaged)
        )
    else:
        keep_newest(settings.BACKUP_FOLDER.glob(f"{SCHEDULED_BACKUP}*.zip"), max(1, settings.BACKUPS_KEPT))
