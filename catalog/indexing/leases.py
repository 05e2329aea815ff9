"""Keeps a piece of work to one worker at a time, across machines."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone

from catalog.models import Lease

LEASE = timedelta(seconds=30)


@contextmanager
def lease(name: str) -> Iterator[Callable[[], object] | None]:
    """Yield None if another worker holds the lease; otherwise a function that renews it, for long work to call."""
    holder = uuid.uuid4()
    Lease.objects.get_or_create(name=name)
    now = timezone.now()
    if not Lease.objects.filter(name=name, until__lte=now).update(holder=holder, until=now + LEASE):
        yield None
        return
    held = Lease.objects.filter(name=name, holder=holder)
    try:
        yield lambda: held.update(until=timezone.now() + LEASE)
    finally:
        held.update(until=timezone.now())
