"""Records changes to the catalogue, whoever makes them."""

import functools
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from django.contrib.auth.models import User
from django.db import models

from catalog.models import Change, Product

UNRECORDED = {"id", "counted_at", "created_at", "added_at", "added_by", "original", "key", "width", "height", "blurred"}
EXTRA = "extra: "

Values = dict[str, Any]


def record(before: models.Model | None, after: models.Model | None, by: User | None) -> None:
    """Record one edit to a product, stock line, photo, barcode, design or warehouse.

    `before` is a copy fetched before the edit, or None for a new row. `after` is the saved row, or None for one that
    is about to be deleted. An edit that changes nothing records nothing.
    """
    if change := describe(before, after, by):
        change.save()


def describe(before: models.Model | None, after: models.Model | None, by: User | None) -> Change | None:
    """Return what `record` would save, for callers that save many at once."""
    row = after or before
    assert row is not None
    old, new = values(before) if before else {}, values(after) if after else {}
    if before and after:
        changed = [name for name in {**old, **new} if old.get(name) != new.get(name)]
        old, new = ({name: side.get(name, "") for name in changed} for side in (old, new))
        if not changed:
            return None
    else:
        old.pop("product", None), new.pop("product", None)
    product = row if isinstance(row, Product) else getattr(row, "product", None)
    return Change(
        user=by,
        username=by.get_username() if by else "",
        product=product,
        sku=product.sku if product else "",
        model=row._meta.model_name or "",
        object_id=row.pk,
        label=str(row)[:300],
        action=Change.Action.CHANGED if before and after else Change.Action.CREATED if after else Change.Action.DELETED,
        before=old,
        after=new,
    )


def follow_renames(changes: Sequence[Change]) -> None:
    """Changes name a warehouse or design as it was called then. Give them, in memory, the names that those have now."""
    first = min((change.pk for change in changes), default=0)
    renames = Change.objects.filter(model__in=["warehouse", "design"], action=Change.Action.CHANGED, pk__gt=first)
    for rename in renames.order_by("pk"):
        for change in changes:
            for side in (change.before, change.after):
                if change.pk < rename.pk and side.get(rename.model) == rename.before["name"]:
                    side[rename.model] = rename.after["name"]


def values(row: models.Model) -> Values:
    """Return a row's filled fields as JSON values, with related rows by name and each extra attribute on its own."""
    found = {name: plain(getattr(row, name)) for name in _recorded_fields(type(row))}
    found |= {EXTRA + name: value for name, value in getattr(row, "extra", {}).items()}
    return {name: value for name, value in found.items() if value != "" and value is not False}


def plain(value: object) -> object:
    if value is None:
        return ""
    if isinstance(value, str | bool):
        return value
    if isinstance(value, int | float | Decimal):
        return f"{Decimal(str(value)).normalize():f}"
    return value.sku if isinstance(value, Product) else str(value)


@functools.cache
def _recorded_fields(model: type[models.Model]) -> list[str]:
    return [field.name for field in model._meta.fields if field.name not in UNRECORDED | {"extra"}]
