"""Keeps counts of a large catalogue for a minute, as each takes a pass through a whole table."""

from collections.abc import Callable
from typing import TypeVar

from django.core.cache import cache

from catalog.models import Product

QUICK_TO_COUNT = 5000
RECOUNT_SECONDS = 60

Counted = TypeVar("Counted")


def counted_lately(key: str, count: Callable[[], Counted]) -> Counted:
    if not Product.objects.order_by()[QUICK_TO_COUNT:].exists():
        return count()
    if (known := cache.get(key)) is None:
        cache.set(key, known := count(), RECOUNT_SECONDS)
    return known
