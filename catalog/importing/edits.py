"""Gathers edits to many rows, and saves them with their history in a few queries."""

import copy
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User
from django.db import models

from catalog import history
from catalog.indexing.queue import queue_photos
from catalog.models import Barcode, Change, Design, Import, IndexJob, Photo, Product, StockLine, Warehouse
from catalog.models.revisions import touch
from catalog.photos.services import save_photos

PARENTS_FIRST: tuple[Any, ...] = (Warehouse, Design, Product, Barcode, StockLine, Photo)


class Edits:
    def __init__(self) -> None:
        self.log: list[tuple[Any, Any]] = []
        """Each row before and after its edit, in order. None stands for a row that does not exist."""
        self._fields: dict[type, set[str]] = defaultdict(set)
        self._named: dict[tuple[type, str], Any] = {}

    def create(self, row: models.Model) -> None:
        self.log.append((None, row))

    def delete(self, row: models.Model) -> None:
        self.log.append((row, None))

    def change(self, row: models.Model, values: dict[str, Any]) -> bool:
        """Give a row the values, at most once for each row, and say whether any was new."""
        if not (new := {name: value for name, value in values.items() if getattr(row, name) != value}):
            return False
        self.log.append((copy.copy(row), row))
        self._fields[type(row)] |= set(new)
        for name, value in new.items():
            setattr(row, name, value)
        return True

    def know(self, rows: Iterable[Any]) -> None:
        """Tell `named` of the designs or warehouses that exist."""
        for row in rows:
            self._named[type(row), row.name] = self._named[type(row), row.name.casefold()] = row

    def named(self, model: type[Design] | type[Warehouse], name: str) -> Any:
        """Return the design or warehouse with this name in any letter case, new if need be."""
        if not (row := self._named.get((model, name)) or self._named.get((model, name.casefold()))):
            row = self._named[model, name.casefold()] = model(name=name)
            self.create(row)
        return row

    def save(self, job: Import, by: User | None) -> None:
        """Call it in a transaction."""
        for model in PARENTS_FIRST:
            own = [(before, after) for before, after in self.log if isinstance(after, model)]
            created = [after for before, after in own if not before]
            if model is not Photo:
                model.objects.bulk_create(created)
            elif created:
                save_photos(created)
            self._update(model, [(before, after) for before, after in own if before])
        Change.objects.bulk_create(filter(None, (_describe(*pair, job, by) for pair in self.log)))
        for model in reversed(PARENTS_FIRST):
            if gone := [before.pk for before, after in self.log if not after and isinstance(before, model)]:
                model.objects.filter(pk__in=gone).delete()

    def _update(self, model: Any, pairs: list[tuple[Any, Any]]) -> None:
        if not pairs:
            return
        rows = [after for _, after in pairs]
        # Many times faster than `bulk_update`, but it is not logged for the index.
        model.objects.bulk_create(rows, update_conflicts=True, unique_fields=["id"], update_fields=self._fields[model])
        indexed = self._fields[model] & getattr(model, "indexed_fields", set())
        touch(new.indexed_product for old, new in pairs if any(getattr(old, f) != getattr(new, f) for f in indexed))
        if model is Photo:
            queue_photos(rows, IndexJob.Priority.BULK)


def _describe(before: Any, after: Any, job: Import, by: User | None) -> Change | None:
    if change := history.describe(before, after, by):
        change.source_id = job.pk
        if before and after and "quantity" in change.before:
            change.before[Change.COUNTED_AT] = before.counted_at.isoformat()
    return change
