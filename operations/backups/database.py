"""Moves every table between the database in use and an SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DataError, connection, connections, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import AutoField, Model
from django.db.utils import load_backend

from catalog.models import Lease, Snapshot
from operations.models import Chore

COPY = "copy"
LEFT_BEHIND = (Session, Lease, Snapshot, Chore)
"""These describe a running installation, not its data."""
BATCH = 500


def copy_sqlite(path: Path) -> None:
    """Copy the SQLite database in use as of one moment, without holding up its writers."""
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=30)) as source:
        source.execute("VACUUM INTO ?", [str(path)])


@contextmanager
def opened(path: Path) -> Iterator[None]:
    """Make an SQLite file the database named `COPY`, in this thread."""
    options = connections.configure_settings({DEFAULT_DB_ALIAS: settings.SQLITE | {"NAME": path}})[DEFAULT_DB_ALIAS]
    connections[COPY] = load_backend(options["ENGINE"]).DatabaseWrapper(options, COPY)
    try:
        yield
    finally:
        connections[COPY].close()
        del connections[COPY]
        ContentType.objects.clear_cache()


def dump(path: Path) -> None:
    """Write the database in use to a new SQLite file, as of one moment."""
    if connection.vendor == "sqlite":
        copy_sqlite(path)
        return
    with opened(path):
        upgrade_copy()
        with transaction.atomic(), transaction.atomic(COPY):
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            replace_tables(DEFAULT_DB_ALIAS, COPY)


def upgrade_copy() -> None:
    loader = MigrationLoader(connections[COPY])
    squashed = {old for migration in loader.replacements.values() for old in migration.replaces}
    if set(loader.applied_migrations) - set(loader.disk_migrations) - squashed:
        raise CommandError("This backup was made by a newer Swatchfinder. Upgrade, then restore it.")
    call_command("migrate", database=COPY, verbosity=0, interactive=False)


def replace_tables(source: str, target: str) -> None:
    """Call it inside a transaction on the target, at whose end the foreign keys are checked."""
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    tables = [model._meta.db_table for model in models]
    for statement in connections[target].ops.sql_flush(no_style(), tables):
        connections[target].cursor().execute(statement)
    for model in models:
        if model not in LEFT_BEHIND:
            _copy_rows(model, source, target)
            _copy_counter(model, source, target)


def _copy_rows(model: type[Model], source: str, target: str) -> None:
    """Plain INSERTs, since saving would send signals and stamp new dates."""
    database, fields = connections[target], model._meta.local_concrete_fields
    quote = database.ops.quote_name
    columns, places = ", ".join(quote(str(field.column)) for field in fields), ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({places})"
    stored = model._base_manager.using(source).order_by().values_list(*(field.attname for field in fields))
    rows = (
        [field.get_db_prep_save(value, database) for field, value in zip(fields, row, strict=True)]
        for row in stored.iterator(BATCH)
    )
    try:
        while batch := list(islice(rows, BATCH)):
            database.cursor().executemany(insert, batch)
    except DataError as error:
        raise CommandError(f"The database refuses one of the {model._meta.verbose_name_plural}: {error}") from error


def _copy_counter(model: type[Model], source: str, target: str) -> None:
    """Old searches name deleted products by their ids, so an id must never be given out again."""
    if not isinstance(model._meta.pk, AutoField):
        return
    table, column = model._meta.db_table, model._meta.pk.column
    reading, writing = connections[source].cursor(), connections[target].cursor()
    if connections[source].vendor == "sqlite":
        reading.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
    else:
        reading.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", [table, column])
    if not (last := reading.fetchone()[0]):
        return
    if connections[target].vendor == "sqlite":
        writing.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
        writing.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
    else:
        # A sequence ignores a rollback, so it only ever moves forward.
        writing.execute(
            "SELECT setval(name, greatest(%s, pg_sequence_last_value(name))) FROM pg_get_serial_sequence(%s, %s) name",
            [last, table, column],
        )
