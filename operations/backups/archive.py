"""Writes a backup, and restores one."""

import os
import sqlite3
import tempfile
import uuid
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, transaction
from django.db.utils import DatabaseError
from tqdm import tqdm

from catalog.indexing.work import wake_worker
from catalog.models import Revision
from catalog.storage import is_intact
from operations.backups import database
from operations.files import UPLOADS, last_renditions, referenced_names, stored_names
from operations.models import Chore

DATABASE = "swatchfinder.sqlite3"
FILES = "files/"
UNFINISHED = ".unfinished-backup-"


def back_up(path: Path) -> list[str]:
    """Write the file whole or not at all. Return the names of files that are missing or altered in the storage."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=UNFINISHED) as folder:
        copy, partial = Path(folder, DATABASE), Path(folder, "backup.zip")
        # The database comes first: a file is stored before its row, and never changes.
        database.dump(copy)
        with database.opened(copy):
            names = referenced_names(database.COPY) | last_renditions(database.COPY) | set(stored_names(UPLOADS))
        partial.touch(mode=0o600)
        with partial.open("wb") as file:
            with ZipFile(file, "w") as archive:
                archive.write(copy, DATABASE, ZIP_DEFLATED, compresslevel=1)
                damaged = _add_files(archive, names)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    if damaged:
        damaged &= referenced_names()  # The others were deleted meanwhile, with their rows.
    warning = f" ({len(damaged)} files were missing or altered: run `swatchfinder verify`)" if damaged else ""
    Chore.record(Chore.Name.BACKUP, f"{path.resolve()}{warning}")
    return sorted(damaged)


def restore(path: Path) -> None:
    """Replace the database in one transaction, once every file has been read and stored."""
    try:
        with ZipFile(path) as archive, tempfile.TemporaryDirectory(dir=settings.TEMPORARY_FOLDER) as folder:
            if DATABASE not in archive.namelist():
                raise CommandError(f"{path} is not a Swatchfinder backup.")
            with database.opened(Path(archive.extract(DATABASE, folder))):
                database.upgrade_copy()
                _store_files(archive)
                _replace_database()
    except (BadZipFile, zlib.error, EOFError) as error:
        raise CommandError(f"{path} is damaged, or is not a backup ({error}). The database is unchanged.") from error
    except (DatabaseError, sqlite3.DatabaseError) as error:
        raise CommandError(f"{path} could not be restored ({error}). The database is unchanged.") from error


def _add_files(archive: ZipFile, names: set[str]) -> set[str]:
    damaged = set()
    for name in tqdm(sorted(names), desc="Backing up", unit=" files", disable=None):
        try:
            source = default_storage.open(name)
        except FileNotFoundError:
            damaged.add(name)
            continue
        with source, archive.open(FILES + name, "w", force_zip64=True) as target:
            if not is_intact(name, _copying(source, target)):
                damaged.add(name)
    return damaged


def _copying(source: File, target: IO[bytes]) -> Iterator[bytes]:
    for chunk in source.chunks():
        target.write(chunk)
        yield chunk


def _store_files(archive: ZipFile) -> None:
    members = [member for member in archive.infolist() if member.filename.startswith(FILES) and not member.is_dir()]
    for member in tqdm(members, desc="Restoring", unit=" files", disable=None):
        with archive.open(member) as source:
            default_storage.save(member.filename.removeprefix(FILES), File(source))


@transaction.atomic
def _replace_database() -> None:
    database.replace_tables(database.COPY, DEFAULT_DB_ALIAS)
    Revision.objects.update(epoch=uuid.uuid4())
    ContentType.objects.clear_cache()
    wake_worker()
