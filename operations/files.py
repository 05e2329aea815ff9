"""What the storage holds, and what the database expects it to hold."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import DEFAULT_DB_ALIAS
from django.db.models import FileField
from tqdm import tqdm

from catalog.models import Photo, Snapshot
from catalog.storage import is_intact

UPLOADS = "imports/"
TENDED_FOLDERS = ("renditions/", "snapshots/", UPLOADS)
"""No row names their files, and the code that fills them also empties them."""


def stored_names(folder: str = "") -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (f"{folder}{name}" for name in files)
    for name in folders:
        yield from stored_names(f"{folder}{name}/")


def referenced_names(using: str = DEFAULT_DB_ALIAS) -> set[str]:
    """Return the files that any model names, except snapshots, which are built again."""
    names: set[str] = set()
    for model in set(apps.get_models()) - {Snapshot}:
        for column in model._meta.concrete_fields:
            if isinstance(column, FileField):
                names.update(model._base_manager.using(using).order_by().values_list(column.name, flat=True).iterator())
    return set(filter(None, names))


def last_renditions(using: str) -> set[str]:
    """Return the renditions whose photo is gone. Old searches still show them, and nothing can make them again."""
    keys = set(Photo.objects.using(using).order_by().values_list("key", flat=True).iterator())
    renditions = (name for name in stored_names("renditions/") if name.endswith(".jpg"))
    return {name for name in renditions if PurePosixPath(name).name.partition("-")[0] not in keys}


@dataclass
class Findings:
    checked: int
    missing: list[str] = field(default_factory=list)
    altered: list[str] = field(default_factory=list)
    orphaned: list[str] = field(default_factory=list)


def check_files() -> Findings:
    """Safe while the site runs: what was added or deleted during the check is not held against it."""
    stored, expected = set(stored_names()), referenced_names()
    findings = Findings(len(expected))
    for name in tqdm(sorted(expected), desc="Checking", unit=" files", disable=None):
        try:
            with default_storage.open(name) as file:
                if not is_intact(name, file.chunks()):
                    findings.altered.append(name)
        except FileNotFoundError:
            findings.missing.append(name)
    still_expected = referenced_names()
    findings.missing = [name for name in findings.missing if name in still_expected]
    findings.orphaned = sorted(name for name in stored - expected - still_expected if not _is_tended(name))
    return findings


def _is_tended(name: str) -> bool:
    return name.startswith(TENDED_FOLDERS) and not name.endswith(".partial")
