"""The one message that wakes workers."""

import logging
import threading
import time

from celery import current_app
from kombu import Connection

log = logging.getLogger(__name__)

QUIET_AFTER_ERROR_SECONDS = 10

_ringing = threading.Lock()
_quiet_until = 0.0


def ring() -> None:
    """Leave a message unless one is waiting, so that the queue stays short however long the workers are away.

    Workers sweep for what they were not told of. So nobody waits for the broker behind someone else, or twice running.
    """
    global _quiet_until
    if time.monotonic() < _quiet_until or not _ringing.acquire(blocking=False):
        return
    try:
        with current_app.connection_for_write() as broker:
            if not waiting_messages(broker):
                current_app.send_task("catalog.tasks.work", connection=broker)
    except Exception as error:
        log.warning("The broker cannot be reached, so background work waits: %s", error)
        _quiet_until = time.monotonic() + QUIET_AFTER_ERROR_SECONDS
    finally:
        _ringing.release()


def waiting_messages(broker: Connection) -> int:
    return broker.default_channel.queue_declare(current_app.conf.task_default_queue).message_count
