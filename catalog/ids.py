"""Filters by long lists of ids."""

from collections.abc import Iterable

from django.db.models import Q
from django.db.models.expressions import RawSQL


def with_ids(ids: Iterable[int]) -> Q:
    """Like `pk__in`, but thousands of parameters would take Django longer than the query takes the database."""
    numbers = ",".join(map(str, sorted(map(int, ids))))
    return Q(pk__in=RawSQL(numbers, []) if numbers else [])
