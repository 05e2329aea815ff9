"""Keeps a piece of work to one worker at a time, across machines."""

import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from catalog.models import Lease

LEASE = timedelta(seconds=settings.LEASE_SECONDS)


@contextmanager
def lease(name: str) -> Iterator[Callable[[], object] | None]:
    """Yield None if another worker holds the lease; otherwise a function that renews it and says if it is still held.

    A thread renews it as well, so that it outlasts one long computation.
    """
    holder = uuid.uuid4()
    Lease.objects.get_or_create(name=name)
    now = timezone.now()
    if not Lease.objects.filter(name=name, until__lte=now).update(holder=holder, until=now + LEASE):
        yield None
        return
    held = Lease.objects.filter(name=name, holder=holder)
    released = threading.Event()

    def renew() -> int:
        return held.update(until=timezone.now() + LEASE)

    threading.Thread(target=_keep_renewing, args=[renew, released], name=f"lease {name}", daemon=True).start()
    try:
        yield renew
    finally:
        released.set()
        held.update(holder=None, until=timezone.now())


def _keep_renewing(renew: Callable[[], int], released: threading.Event) -> None:
    while not released.wait(LEASE.total_seconds() / 3):
        with suppress(Error):
            renew()
        connection.close()
