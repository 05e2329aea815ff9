"""The values that filters offer. The catalogue is read once an hour; in between, only what has changed."""

from dataclasses import dataclass, field

from django.core.cache import cache
from django.db.models import Q
from django.utils import timezone

from catalog.ids import newest_id
from catalog.models import Change, Product, Revision

MOST_VALUES = 200
"""An attribute with more values than this is typed rather than chosen."""


@dataclass
class Facets:
    suppliers: set[str] = field(default_factory=set)
    extras: dict[str, set[str]] = field(default_factory=dict)
    last_product: int = 0
    last_change: int = 0


def facets() -> Facets:
    key = f"facets-{Revision.current().epoch}-{timezone.now():%d-%H}"
    known: Facets = cache.get(key) or Facets()
    newest = newest_id(Product), newest_id(Change)
    if newest == (known.last_product, known.last_change):
        return known
    products = Product.objects.order_by()
    if known.last_product:
        edited = Change.objects.filter(pk__gt=known.last_change, model="product").values("object_id")
        products = products.filter(Q(pk__gt=known.last_product) | Q(pk__in=edited))
    for supplier, extra in products.values_list("supplier", "extra").iterator():
        known.suppliers.add(supplier)
        for name, value in extra.items():
            if len(values := known.extras.setdefault(name, set())) <= MOST_VALUES:
                values.add(str(value))
    known.suppliers.discard("")
    known.last_product, known.last_change = newest
    cache.set(key, known, 3600)
    return known
