"""Background work as steps of a few seconds, most urgent first.

The database says what is pending. A Celery message only wakes a worker, so a lost message loses nothing.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from enum import IntEnum

from django.db import connection, transaction

from catalog.indexing.bell import ring

log = logging.getLogger(__name__)

LOOK_FOR_UPLOADS_SECONDS = 0.5
REST_AFTER_ERROR_SECONDS = 10
REST_PER_SECOND_WASTED = 10
"""A long fit that fails every time must not keep a core, and the steps behind it, busy."""


class Urgency(IntEnum):
    UPLOADS = 0
    IMPORTS = 1
    INDEXING = 2
    CALIBRATION = 3
    LEARNING = 4
    HOUSEKEEPING = 5
    PUBLISHED_METHODS = 6


@dataclass
class _Step:
    urgency: Urgency
    run: Callable[[], bool]
    lengthy: bool
    resting_until: float = 0


_steps: list[_Step] = []


def register(urgency: Urgency, run: Callable[[], bool], lengthy: bool = False) -> None:
    """Add a step, from an app's `ready`. It does a little work and returns True, or returns False at once.

    A `lengthy` one, such as a fit, may take minutes, and uploads are done beside it.
    """
    _steps.append(_Step(urgency, run, lengthy))
    _steps.sort(key=lambda step: step.urgency)


def take_step() -> bool:
    """Run the most urgent step that has work, and say whether there was any."""
    return any(map(_try, _steps))


def _try(step: _Step) -> bool:
    if time.monotonic() < step.resting_until:
        return False
    started = time.thread_time()
    try:
        with _uploads_alongside() if step.lengthy else nullcontext():
            return step.run()
    except Exception:
        # One broken step, such as a missing model, must not hold up the others.
        log.exception("Background work failed and will be tried again.")
        wasted = time.thread_time() - started
        step.resting_until = time.monotonic() + max(REST_AFTER_ERROR_SECONDS, REST_PER_SECOND_WASTED * wasted)
        return False


@contextmanager
def _uploads_alongside() -> Iterator[None]:
    done = threading.Event()

    def serve() -> None:
        while not done.wait(LOOK_FOR_UPLOADS_SECONDS):
            while not done.is_set() and any(_try(step) for step in _steps if step.urgency == Urgency.UPLOADS):
                pass
        connection.close()

    (thread := threading.Thread(target=serve, name="uploads", daemon=True)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def wake_worker() -> None:
    """Tell a worker, once the current transaction commits, that there is work. A broker that is down is no error."""
    transaction.on_commit(ring)
