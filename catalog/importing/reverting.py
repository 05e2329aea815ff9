"""Undoes an import from its history. Whatever has been edited since is kept, and reported as a conflict."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime
from itertools import groupby
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from catalog import history
from catalog.importing.batches import save_progress, take_turn
from catalog.importing.edits import Edits
from catalog.models import Barcode, Change, Design, Import, ImportRow, Photo, Product, StockLine, Warehouse

CHANGES = 1000
PARTS: tuple[Any, ...] = (StockLine, Photo, Barcode)


@transaction.atomic
def revert_batch(job: Import) -> bool:
    """Revert the changes to the next few products. Return False when none are left."""
    take_turn()
    own = job.changes.filter(pk__lte=job.reading["last_change"])
    left = own.filter(product__gt=job.cursor).order_by("product_id", "pk")
    last = left.values_list("product_id", flat=True)[CHANGES - 1 : CHANGES].first()
    changes = list(left.filter(product__lte=last) if last else left)
    history.follow_renames(changes)
    reverter = _Reverter(job, changes)
    for _, group in groupby(changes, key=lambda change: change.product_id):
        reverter.revert_product(list(group))
    if not changes:
        made = own.filter(action=Change.Action.CREATED).values("object_id")
        designs = Design.objects.filter(pk__in=made.filter(model="design"), products=None)
        warehouses = Warehouse.objects.filter(pk__in=made.filter(model="warehouse"), stock=None)
        for unused in [*designs, *warehouses.exclude(pk__in=_referred_to(Warehouse, warehouses))]:
            reverter.edits.delete(unused)
    cursor = changes[-1].product_id if changes else job.cursor
    reverter.edits.save(job, User.objects.filter(pk=job.reading["reverted_by"]).first())
    ImportRow.objects.bulk_create(reverter.conflicts)
    counts = dict(Counter(job.counts) + Counter(conflicts=len(reverter.conflicts)))
    save_progress(job, cursor=cursor, done=job.done + len(changes), counts=counts)
    return bool(changes)


class _Reverter:
    def __init__(self, job: Import, changes: list[Change]) -> None:
        self.job, self.edits = job, Edits()
        self.conflicts: list[ImportRow] = []
        ids = {change.product_id for change in changes}
        products = Product.objects.select_related("design").select_for_update(of=["self"]).in_bulk(ids)
        self.rows: dict[Any, dict[tuple[str, int], Any]] = defaultdict(dict)
        for product in products.values():
            self.rows[product.pk]["product", product.pk] = product
        for model in PARTS:
            parts = model.objects.filter(product__in=ids).select_for_update()
            for row in parts.prefetch_related("warehouse") if model is StockLine else parts:
                row.product = products[row.product_id]
                self.rows[row.product_id][model._meta.model_name, row.pk] = row
        self.in_use = _referred_to(Product, ids)
        self.edits.know(Design.objects.filter(name__in={change.before.get("design", "") for change in changes}))

    def revert_product(self, changes: list[Change]) -> None:
        rows = self.rows[changes[0].product_id]
        if any(change.model == "product" and change.action == Change.Action.CREATED for change in changes):
            self._remove_product(rows, changes)
            return
        for change in changes:
            row = rows.get((change.model, change.object_id))
            if change.action == Change.Action.CHANGED:
                self._restore(row, change)
            elif row and (edited := _edited(row, change)):
                self._conflict(change, f"{change.label} is kept, as its {edited} changed later.")
            elif row:
                self.edits.delete(row)

    def _remove_product(self, rows: dict[tuple[str, int], Any], changes: list[Change]) -> None:
        """A product that the import made goes whole or stays whole."""
        made = {(change.model, change.object_id): change for change in changes}
        product = rows["product", changes[0].product_id or 0]
        for identity, row in rows.items():
            if identity not in made:
                return self._conflict(changes[0], f"The product is kept, as “{row}” was added to it later.")
            if edited := _edited(row, made[identity]):
                return self._conflict(changes[0], f"The product is kept, as the {edited} of “{row}” changed later.")
        if product.pk in self.in_use:
            self.edits.change(product, {"archived": True})
            return self._conflict(changes[0], "The product is archived instead of removed, as searches refer to it.")
        for row in rows.values():
            self.edits.delete(row)

    def _restore(self, row: Any, change: Change) -> None:
        if not row:
            return self._conflict(change, f"{change.label} was deleted or moved later.")
        now, values = history.values(row), dict[str, Any]()
        for name, imported in change.after.items():
            current, old = now.get(name, ""), change.before[name]
            if current not in (imported, old):
                what = f"{change.label}: {name.replace('_', ' ')}"
                self._conflict(change, f"{what} stays {current or 'blank'}, set later. It was {old or 'blank'}.")
            elif name.startswith(history.EXTRA):
                extra = values.get("extra", row.extra) | {name.removeprefix(history.EXTRA): old}
                values["extra"] = {key: value for key, value in extra.items() if value != ""}
            else:
                values[name] = self._value(row, name, old)
        if "quantity" in values:
            values["counted_at"] = datetime.fromisoformat(change.before[Change.COUNTED_AT])
        self.edits.change(row, values)

    def _value(self, row: Any, name: str, recorded: Any) -> Any:
        field = row._meta.get_field(name)
        if recorded == "":
            return field.get_default()
        return self.edits.named(Design, recorded) if name == "design" else field.to_python(recorded)

    def _conflict(self, change: Change, message: str) -> None:
        outcome = ImportRow.Outcome.CONFLICT
        self.conflicts.append(ImportRow(job=self.job, group=0, sku=change.sku, outcome=outcome, message=message))


def _edited(row: Any, creation: Change) -> str:
    """Name the fields of a row that are no longer as it was created."""
    now = history.values(row)
    names = [name for name in now | creation.after if name != "product" and now.get(name) != creation.after.get(name)]
    return ", ".join(names).replace("_", " ")


def _referred_to(model: Any, ids: Iterable[Any]) -> set[int]:
    """Return the rows that anything outside the catalogue, such as a mark in a search, points to."""
    found: set[int] = set()
    for relation in model._meta.get_fields(include_hidden=True):
        if relation.auto_created and relation.is_relation and relation.related_model._meta.app_label != "catalog":
            name = relation.field.name
            found.update(
                relation.related_model._base_manager.filter(**{f"{name}__in": ids}).values_list(name, flat=True)
            )
    return found
