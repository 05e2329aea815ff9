"""Follows the catalogue's history, for a process that keeps something derived from the catalogue in memory."""

from dataclasses import dataclass

from django.db.models import Q

from catalog.ids import newest_id, with_ids
from catalog.models import Change

MOST_FOLLOWED = 20_000
NAMED_BY_PRODUCTS = ("design", "warehouse")


@dataclass
class Bookmark:
    """Take one before reading the catalogue: a change that slips in between is merely reported too."""

    last: int
    awaited: set[int]
    """Lower ids that were missing. On PostgreSQL, a transaction may commit after one that drew later ids."""

    @classmethod
    def now(cls) -> "Bookmark":
        last = newest_id(Change)
        recent = range(max(1, last - MOST_FOLLOWED), last + 1)
        present = Change.objects.filter(pk__gte=recent.start).order_by().values_list("pk", flat=True)
        return cls(last, set(recent).difference(present))

    def changed_products(self) -> set[int] | None:
        """Move on, and return the products that changed meanwhile, or None if it is better to read them all again."""
        if not self.awaited and newest_id(Change) == self.last:
            return set()
        unread = Change.objects.filter(Q(pk__gt=self.last) | with_ids(self.awaited)).order_by()
        changes = list(unread.values_list("pk", "model", "action", "product")[: MOST_FOLLOWED + 1])
        last = max([self.last, *(pk for pk, *_ in changes)])
        if last - self.last + len(self.awaited) > MOST_FOLLOWED or any(_is_sweeping(*row[1:3]) for row in changes):
            return None
        self.awaited = self.awaited.union(range(self.last + 1, last + 1)).difference(pk for pk, *_ in changes)
        self.last = last
        return {product for *_, product in changes if product}


def _is_sweeping(model: str, action: str) -> bool:
    return model in NAMED_BY_PRODUCTS and action != Change.Action.CREATED
