"""Finds, checks and stores the pictures that rows name. It is slow, so it runs outside any transaction."""

import copy
import posixpath
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from django.conf import settings

from catalog.importing.files import Entry, Files
from catalog.importing.limits import RowError
from catalog.importing.records import SEPARATORS, Record
from catalog.models import Photo
from catalog.photos.services import photo_of, store_original
from retrieval.photos import PhotoError, check_size

MAX_THREADS = 4


def load_pictures(records: Sequence[Record], files: Files, sheet: str, store: bool) -> None:
    """Fill each record's `photos`, whose role is blank unless the row gives one, and its `missing`."""
    wanted = []
    for record in records:
        for cell, role in [] if record.error else record.pictures:
            found, missing = find_pictures(cell, files, "" if record.row.picture else sheet)
            wanted += [(record, entry, role) for entry in found]
            record.missing |= missing
    if not wanted:
        return
    entries = {entry.name: entry for _, entry, _ in wanted}
    with ThreadPoolExecutor(min(settings.THREADS, MAX_THREADS)) as pool:
        loaded = dict(zip(entries, pool.map(partial(_load, store=store), entries.values()), strict=True))
    for record, entry, role in wanted:
        if isinstance(photo := loaded[entry.name], str):
            record.refuse(f"{entry.name}: {photo}")
        else:
            record.photos.append(copy.copy(photo))
            record.photos[-1].role = role


def find_pictures(cell: str, files: Files, sheet: str) -> tuple[list[Entry], dict[str, str]]:
    """Return the files that a cell names, and why any are missing. It is one name, commas and all, or else a list."""
    with suppress(RowError):
        return [files.find(cell, posixpath.dirname(sheet))], {}
    found, missing = [], {}
    for name in filter(None, SEPARATORS.split(cell)):
        try:
            found.append(files.find(name, posixpath.dirname(sheet)))
        except RowError as error:
            missing[posixpath.basename(name.replace("\\", "/"))] = str(error)
    return found, missing


def _load(entry: Entry, store: bool) -> Photo | str:
    try:
        check_size(entry.size)
        return (store_original if store else photo_of)(entry.read(), entry.name)
    except (PhotoError, RowError) as error:
        return str(error)
