"""Finds text inside a table's columns without reading every row, through each database's own trigram index."""

import functools
import logging
import operator
from collections.abc import Sequence
from typing import Any

from django.db import DatabaseError, connection, connections, transaction
from django.db.models import Model, Q
from django.db.models.expressions import RawSQL

from catalog.models import Design, Product

log = logging.getLogger(__name__)

PRODUCT_WORDS = ("sku", "name", "colour", "supplier", "supplier_code", "composition", "material")
INDEXED: dict[type[Model], tuple[str, ...]] = {
    Product: (*PRODUCT_WORDS, "kind", "pattern", "finish", "size", "extra"),
    Design: ("name",),
}
TRIGRAM = 3


def containing(model: type[Model], columns: Sequence[str], *texts: str) -> Q:
    """Match the rows that hold every text, in any letter case, in one of their `INDEXED` columns."""
    looked_up = [text for text in texts if connection.vendor == "sqlite" and len(text) >= TRIGRAM]
    found = Q()
    for text in (text for text in texts if text not in looked_up):
        found &= functools.reduce(operator.or_, (Q(**{f"{column}__icontains": text}) for column in columns))
    if not looked_up:
        return found
    return found & _matching(model, columns, looked_up, " AND ")


def containing_any(model: type[Model], columns: Sequence[str], texts: Sequence[str]) -> Q:
    """Match the rows that hold one of the texts, none of which is shorter than `TRIGRAM`."""
    if connection.vendor == "sqlite":
        return _matching(model, columns, texts, " OR ")
    return functools.reduce(operator.or_, (containing(model, columns, text) for text in texts))


def _matching(model: type[Model], columns: Sequence[str], texts: Sequence[str], joiner: str) -> Q:
    index, phrases = f"{model._meta.db_table}_text", (text.replace('"', '""') for text in texts)
    query = joiner.join(f'{{{" ".join(columns)}}}: "{phrase}"' for phrase in phrases)
    return Q(pk__in=RawSQL(f"SELECT rowid FROM {index} WHERE {index} MATCH %s", [query]))


def install(using: str, **kwargs: Any) -> None:
    """After every migration, since SQLite drops a table's triggers whenever Django alters the table."""
    database = connections[using]
    tables = database.introspection.table_names()
    for model, columns in INDEXED.items():
        if model._meta.db_table in tables:
            with transaction.atomic(using), database.cursor() as cursor:
                (_on_sqlite if database.vendor == "sqlite" else _on_postgresql)(cursor, model._meta.db_table, columns)


def _on_sqlite(cursor: Any, table: str, columns: Sequence[str]) -> None:
    index, names = f"{table}_text", ", ".join(columns)
    new, old = (", ".join(f"{row}.{column}" for column in ["id", *columns]) for row in ("new", "old"))
    add = f"INSERT INTO {index}(rowid, {names}) VALUES ({new});"
    remove = f"INSERT INTO {index}({index}, rowid, {names}) VALUES ('delete', {old});"
    bodies = {
        "insert": f"AFTER INSERT ON {table} BEGIN {add} END",
        "delete": f"AFTER DELETE ON {table} BEGIN {remove} END",
        "update": f"AFTER UPDATE OF {names} ON {table} WHEN ({old}) IS NOT ({new}) BEGIN {remove} {add} END",
    }
    triggers = {f"{index}_{event}": f"CREATE TRIGGER {index}_{event} {body}" for event, body in bodies.items()}
    cursor.execute("SELECT sql FROM sqlite_master WHERE type = 'trigger'")
    if set(triggers.values()) <= {sql for (sql,) in cursor.fetchall()}:
        return
    cursor.execute(f"DROP TABLE IF EXISTS {index}")
    cursor.execute(f"CREATE VIRTUAL TABLE {index} USING fts5({names}, content={table}, tokenize=trigram)")
    for name, trigger in triggers.items():
        cursor.execute(f"DROP TRIGGER IF EXISTS {name}")
        cursor.execute(trigger)
    cursor.execute(f"INSERT INTO {index}({index}) VALUES ('rebuild')")


def _on_postgresql(cursor: Any, table: str, columns: Sequence[str]) -> None:
    # These are the expressions that `icontains` compares, so the planner uses the index unasked.
    expressions = ", ".join(f"UPPER({column}::text) gin_trgm_ops" for column in columns)
    try:
        with transaction.atomic(cursor.db.alias):
            cursor.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
            cursor.execute(f"CREATE INDEX IF NOT EXISTS {table}_text ON {table} USING gin ({expressions})")
    except DatabaseError as error:
        log.warning("Searching by words will read every row, as pg_trgm could not be installed: %s", error)
