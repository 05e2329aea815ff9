"""Queries for which Django would take longer than the database does."""

from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.models import Model, Q
from django.db.models.expressions import RawSQL


def fetch(sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
    """For the few queries that every search makes."""
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()


def listed(ids: Iterable[int]) -> str:
    return ",".join(map(str, sorted(map(int, ids))))


def with_ids(ids: Iterable[int]) -> Q:
    """Like `pk__in`, for thousands of ids."""
    return Q(pk__in=RawSQL(numbers, []) if (numbers := listed(ids)) else [])


def newest_id(model: type[Model]) -> int:
    return fetch(f"SELECT max(id) FROM {model._meta.db_table}")[0][0] or 0
