"""Background work as steps of a few seconds, most urgent first.

The database says what is pending. A Celery message only wakes a worker, so a lost message loses nothing.
"""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from django.db import transaction

from catalog.indexing.bell import ring

log = logging.getLogger(__name__)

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
    resting_until: float = 0


_steps: list[_Step] = []


def register(urgency: Urgency, run: Callable[[], bool]) -> None:
    """Add a step, from an app's `ready`. It does a little work and returns True, or returns False at once."""
    _steps.append(_Step(urgency, run))
    _steps.sort(key=lambda step: step.urgency)


def take_step() -> bool:
    """Run the most urgent step that has work, and say whether there was any."""
    for step in _steps:
        if time.monotonic() < step.resting_until:
            continue
        started = time.thread_time()
        try:
            if step.run():
                return True
        except Exception:
            # One broken step, such as a missing model, must not hold up the others.
            log.exception("Background work failed and will be tried again.")
            wasted = time.thread_time() - started
            step.resting_until = time.monotonic() + max(REST_AFTER_ERROR_SECONDS, REST_PER_SECOND_WASTED * wasted)
    return False


def wake_worker() -> None:
    """Tell a worker, once the current transaction commits, that there is work. A broker that is down is no error."""
    transaction.on_commit(ring)
