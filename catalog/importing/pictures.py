"""Finds, checks and stores the pictures that rows name. It is slow, so it runs outside any transaction."""

import copy
import hashlib
import posixpath
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from django.conf import settings

from catalog.importing.files import Entry, Files
from catalog.importing.limits import RowError
from catalog.importing.records import SEPARATORS, Record
from catalog.models import Photo
from catalog.photos.services import store_original
from retrieval.photos import PhotoError, check_size, decode

MAX_THREADS = 4


def load_pictures(
    records: Sequence[Record], files: Files, sheet: str, store: bool, alive: Callable[[], object]
) -> None:
    """Fill each record's `photos`, whose role is blank unless the row gives one, and its `missing`."""
    wanted = [
        (record, entry, role)
        for record in records
        if not record.error
        for cell, role in record.pictures
        for entry in _find(record, cell, files, "" if record.row.picture else posixpath.dirname(sheet))
    ]
    if not wanted:
        return
    entries = {entry.name: entry for _, entry, _ in wanted}
    loaded = {}
    with ThreadPoolExecutor(min(settings.THREADS, MAX_THREADS)) as pool:
        for name, result in zip(entries, pool.map(partial(_load, store=store), entries.values()), strict=True):
            loaded[name] = result
            alive()
    for record, entry, role in wanted:
        if isinstance(photo := loaded[entry.name], str):
            record.refuse(f"{entry.name}: {photo}")
        else:
            record.photos.append(copy.copy(photo))
            record.photos[-1].role = role


def _find(record: Record, cell: str, files: Files, folder: str) -> list[Entry]:
    """A cell is one name, which may hold a comma, or else a list of names."""
    try:
        return [files.find(cell, folder)]
    except RowError as error:
        names = [name for name in SEPARATORS.split(cell) if name]
        if names == [cell] or record.row.picture:
            record.missing[posixpath.basename(cell.replace("\\", "/"))] = str(error)
            return []
        return [entry for name in names for entry in _find(record, name, files, folder)]


def _load(entry: Entry, store: bool) -> Photo | str:
    try:
        check_size(entry.size)
        content = entry.read()
        if store:
            return store_original(content, entry.name)
        decode(content, side=64)
        return Photo(filename=posixpath.basename(entry.name), sha256=hashlib.sha256(content).hexdigest())
    except (PhotoError, RowError) as error:
        return str(error)
