import time

from celery import shared_task
from celery.worker import state

from catalog.indexing.bell import ring
from catalog.indexing.work import take_step

TURN_SECONDS = 5
"""A worker that is asked to stop finishes its turn first."""


@shared_task
def work() -> None:
    """Ring after each step that found work: idle workers join in, and this one gets another turn."""
    end = time.monotonic() + TURN_SECONDS
    while state.should_stop is None and time.monotonic() < end and take_step():
        ring()
