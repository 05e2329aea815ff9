"""The log from which every process's index learns which products have changed."""

import uuid
from collections.abc import Iterable
from typing import Any, ClassVar, TypeVar, cast

from django.db import models, transaction
from django.db.models import F


class Revision(models.Model):
    """The one counter of changes. Its row lock makes numbers commit in order, which a sequence would not."""

    number = models.BigIntegerField(default=0)
    epoch = models.UUIDField(default=uuid.uuid4, help_text="Replaced by a restore, so that every index reloads.")

    def __str__(self) -> str:
        return f"Revision {self.number}"

    @classmethod
    def current(cls) -> "Revision":
        return cls.objects.get_or_create(pk=1)[0]


class Touch(models.Model):
    """The last revision that changed what the index holds of a product, which may since have been deleted."""

    product_id = models.BigIntegerField(primary_key=True)
    revision = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return f"Product {self.product_id} at revision {self.revision}"


def touch(product_ids: Iterable[int]) -> None:
    """Log products as changed. Call it inside the transaction that changes them."""
    if not (ids := set(product_ids)):
        return
    with transaction.atomic(savepoint=False):
        if not Revision.objects.filter(pk=1).update(number=F("number") + 1):
            Revision.current()
            Revision.objects.filter(pk=1).update(number=F("number") + 1)
        number = Revision.current().number
        Touch.objects.bulk_create(
            [Touch(product_id=product_id, revision=number) for product_id in ids],
            update_conflicts=True,
            unique_fields=["product_id"],
            update_fields=["revision"],
            batch_size=2000,
        )


Row = TypeVar("Row", bound=models.Model)


class IndexedQuerySet(models.QuerySet[Row]):
    """Logs bulk writes, which bypass `save` and `delete`. `bulk_update` goes through `update`."""

    def update(self, **values: Any) -> int:
        model = cast("type[Indexed]", self.model)
        if not model.indexed_fields & {name.removesuffix("_id") for name in values}:
            return super().update(**values)
        with transaction.atomic():
            before = dict(self.values_list("pk", model.product_key))
            count = super().update(**values)
            after = model._base_manager.filter(pk__in=before) if {"product", "product_id"} & set(values) else []
            touch([*before.values(), *(row.indexed_product for row in after)])
            return count

    def delete(self) -> tuple[int, dict[str, int]]:
        with transaction.atomic():
            products = list(self.values_list(cast("type[Indexed]", self.model).product_key, flat=True))
            deleted = super().delete()
            touch(products)
            return deleted


class Indexed(models.Model):
    """A row that the index depends on. A new one needs no entry: it is logged when its features arrive."""

    product_key: ClassVar[str]
    indexed_fields: ClassVar[frozenset[str]]

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        with transaction.atomic():
            before = self._indexed_state()
            super().save(*args, **kwargs)
            if before and before != (after := self._indexed_state()):
                touch([before[0], after[0]])

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        with transaction.atomic():
            product = self.indexed_product
            deleted = super().delete(*args, **kwargs)
            touch([product])
            return deleted

    @property
    def indexed_product(self) -> int:
        return getattr(self, self.product_key)

    def _indexed_state(self) -> tuple[Any, ...]:
        if self.pk is None:
            return ()
        stored = type(self)._base_manager.filter(pk=self.pk)
        return stored.values_list(self.product_key, *self.indexed_fields).first() or ()
