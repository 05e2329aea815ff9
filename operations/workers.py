"""Runs Celery workers: inside the server, or as processes of their own."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery import bootsteps, current_app
from celery.worker import state
from django.conf import settings
from django.db import connections

from catalog.indexing.bell import ring
from operations.health import show_life

SWEEP_SECONDS = 3
PATIENCE_SECONDS = 10
OPTIONS = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}


class Sweep(bootsteps.StartStopStep):
    """Looks for work that no message announced: after a kill, a lost message or a lapsed lease."""

    timer: Any = None

    def start(self, consumer: Any) -> None:
        self.sweep()
        self.timer = consumer.timer.call_repeatedly(SWEEP_SECONDS, self.sweep)

    def sweep(self) -> None:
        show_life()
        ring()

    def stop(self, consumer: Any) -> None:
        if self.timer:
            self.timer.cancel()


@contextmanager
def embedded_worker() -> Iterator[None]:
    """Work in a thread. On leaving, let the step in hand finish, so that it need not be done again."""
    current_app.steps["consumer"].add(Sweep)
    worker = current_app.WorkController(pool="solo", concurrency=1, use_eventloop=False, **OPTIONS)
    thread = threading.Thread(target=worker.start, name="worker", daemon=True)
    thread.start()
    try:
        yield
    finally:
        state.should_stop = 0
        thread.join(PATIENCE_SECONDS)


def run_worker(processes: int) -> int:
    """Work until stopped, and return the exit code. The memory transport cannot reach a child process."""
    current_app.steps["consumer"].add(Sweep)
    connections.close_all()
    pool = "prefork" if settings.REDIS_URL and hasattr(os, "fork") else "solo"
    worker = current_app.Worker(pool=pool, concurrency=processes, quiet=True, redirect_stdouts=False, **OPTIONS)
    worker.start()
    return worker.exitcode or 0
