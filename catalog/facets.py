"""The values that filters offer. A process reads the catalogue once, and from then on what has changed."""

import threading
import time
from dataclasses import dataclass, field

from django.core.cache import cache
from django.db import connection
from django.db.models import Q

from catalog.ids import newest_id
from catalog.models import Change, Product, Revision

MOST_VALUES = 200
"""An attribute with more values than this is typed rather than chosen."""
FORGETTING_SECONDS = 3600
"""So long after an edit, the catalogue is read again in the background, to drop values that have gone."""


@dataclass
class Facets:
    suppliers: set[str] = field(default_factory=set)
    extras: dict[str, set[str]] = field(default_factory=dict)
    last_product: int = 0
    last_change: int = 0
    edited_at: float | None = None


def facets() -> Facets:
    key = f"facets-{Revision.current().epoch}"
    known: Facets = cache.get(key) or Facets()
    if (newest_id(Product), newest_id(Change)) != (known.last_product, known.last_change):
        cache.set(key, _brought_up_to_date(known), None)
    if known.edited_at and time.time() > known.edited_at + FORGETTING_SECONDS:
        known.edited_at = None
        cache.set(key, known, None)
        threading.Thread(target=_read_again, args=[key], name="facets", daemon=True).start()
    return known


def _read_again(key: str) -> None:
    try:
        cache.set(key, _brought_up_to_date(Facets()), None)
    finally:
        connection.close()


def _brought_up_to_date(known: Facets) -> Facets:
    newest, products = (newest_id(Product), newest_id(Change)), Product.objects.order_by()
    if known.last_product:
        edited = Change.objects.filter(pk__gt=known.last_change, model="product").values("object_id")
        products = products.filter(Q(pk__gt=known.last_product) | Q(pk__in=edited))
        known.edited_at = known.edited_at or (time.time() if edited.exists() else None)
    for supplier, extra in products.values_list("supplier", "extra").iterator():
        known.suppliers.add(supplier)
        for name, value in extra.items():
            if len(values := known.extras.setdefault(name, set())) <= MOST_VALUES:
                values.add(str(value))
    known.suppliers.discard("")
    known.last_product, known.last_change = newest
    return known
