"""Whether the parts of an installation answer."""

import time
from contextlib import suppress
from datetime import timedelta

from celery import current_app
from django.conf import settings
from django.db import Error
from django.utils import timezone

from catalog.indexing.bell import waiting_messages
from operations.models import Chore

REPORT_SECONDS = 30
WORKER_SILENCE = timedelta(minutes=3)

_next_report = 0.0


def report_for_duty() -> bool:
    """A background step that notes, now and then, that a worker takes steps."""
    global _next_report
    if time.monotonic() >= _next_report:
        Chore.record(Chore.Name.WORKER)
        _next_report = time.monotonic() + REPORT_SECONDS
    return False


def show_life() -> None:
    """Touch the file by which a container's health check knows a process that has no port."""
    with suppress(OSError):
        (settings.DATA_FOLDER / "alive").touch()


def health() -> dict[str, bool]:
    try:
        worker = Chore.objects.filter(name=Chore.Name.WORKER, done_at__gt=timezone.now() - WORKER_SILENCE).exists()
    except Error:
        return {"database": False, "worker": False}
    return {"database": True, "worker": worker}


def broker_answers() -> bool:
    try:
        with current_app.connection_for_write() as broker:
            waiting_messages(broker)
    except Exception:
        return False
    return True
