"""Edits made in the admin: each saves only what was changed, and enters the catalogue's history."""

from collections.abc import Iterable
from typing import Any, cast

from django import forms
from django.contrib import admin
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone

from catalog import history
from catalog.models import Change, Photo, Product, StockLine
from catalog.photos.services import update_photo

BATCH = 500


def editor(request: HttpRequest) -> User:
    return cast(User, request.user)


class ChangesOnlyForm(forms.ModelForm):
    """Leaves alone the fields that the manager did, so that a page left open cannot undo a stock feed."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            if self.instance.pk and name in self.initial:
                field.show_hidden_initial = not self.is_bound or self.add_initial_prefix(name) in self.data

    def clean(self) -> dict[str, Any]:
        super().clean()
        for name, field in self.fields.items():
            if field.show_hidden_initial and name not in self.changed_data and hasattr(self.instance, name):
                self.cleaned_data[name] = getattr(self.instance, name)
        return self.cleaned_data


@transaction.atomic
def save(row: Model, by: User) -> None:
    before = type(row)._base_manager.filter(pk=row.pk).first() if row.pk else None
    if isinstance(row, StockLine) and isinstance(before, StockLine) and before.quantity != row.quantity:
        row.counted_at = timezone.now()
    if isinstance(row, Photo):
        update_photo(row)
    else:
        row.save()
    history.record(before, row, by)


@transaction.atomic
def delete(rows: Iterable[Model], by: User) -> None:
    for row in rows:
        history.record(row, None, by)
        row.delete()


def set_field(products: QuerySet[Product], name: str, value: Any, by: User) -> int:
    """Change many products, a batch to a transaction so that searches go on. Return how many differed."""
    ids = list(products.exclude(**{name: value}).order_by().values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        with transaction.atomic():
            batch = Product.objects.filter(pk__in=ids[start : start + BATCH]).select_related("design").order_by("pk")
            before = {product.pk: product for product in batch.select_for_update(of=["self"])}
            batch.update(**{name: value})
            Change.objects.bulk_create(filter(None, (history.describe(before[row.pk], row, by) for row in batch)))
    return len(ids)


class RecordedAdmin(admin.ModelAdmin):
    form = ChangesOnlyForm

    def save_model(self, request: HttpRequest, obj: Model, form: Any, change: bool) -> None:
        save(obj, editor(request))

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        rows = formset.save(commit=False)
        delete(formset.deleted_objects, editor(request))
        for row in rows:
            save(row, editor(request))

    def delete_model(self, request: HttpRequest, obj: Model) -> None:
        delete([obj], editor(request))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        delete(queryset, editor(request))

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        """Show the one history, which has imports in it, in place of the admin's own log."""
        row = get_object_or_404(self.model, pk=object_id if object_id.isdecimal() else 0)
        one_row = {"model": str(self.opts.model_name), "object_id": row.pk}
        query = {"product": row.pk} if isinstance(row, Product) else one_row
        return redirect(reverse("admin:catalog_change_changelist", query=query))
