"""Brings the database up to date, however many processes start at once."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from operations.backups.database import copy_sqlite
from operations.chores import keep_newest, remove_abandoned_files, timestamp
from operations.models import Chore

MIGRATION_LOCK = 0x5357_4154
COPIES_KEPT = 3


def set_up() -> None:
    remove_abandoned_files()
    with _alone():
        executor = MigrationExecutor(connection)
        schema = executor.loader.graph.leaf_nodes()
        if executor.migration_plan(schema):
            if executor.loader.applied_migrations and connection.vendor == "sqlite":
                _keep_a_copy()
        elif Chore.objects.filter(name=Chore.Name.SET_UP, detail=str(schema)).exists():
            return
        # Groups and permissions are made after the last migration, so a kill in between must lead here again.
        call_command("migrate", verbosity=0, interactive=False)
        Chore.record(Chore.Name.SET_UP, str(schema))


@contextmanager
def _alone() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(f"{connection.settings_dict['NAME']}.lock"):
            yield
        return
    connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
    try:
        yield
    finally:
        connection.cursor().execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


def _keep_a_copy() -> None:
    folder = settings.DATA_FOLDER / "before-upgrade"
    folder.mkdir(exist_ok=True)
    partial = folder / "partial"
    partial.unlink(missing_ok=True)
    copy_sqlite(partial)
    print(
        f"Upgrading. The old database is kept as {partial.replace(folder / f'{timestamp()}.sqlite3')}", file=sys.stderr
    )
    keep_newest(folder.glob("*.sqlite3"), COPIES_KEPT)
