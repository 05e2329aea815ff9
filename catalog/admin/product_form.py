from typing import Any

from django import forms
from django.contrib import admin
from django.urls import reverse
from django.utils.html import format_html

from catalog.admin.lists import thumbnail
from catalog.admin.recording import ChangesOnlyForm
from catalog.admin.uploads import PhotosField
from catalog.models import Barcode, Photo, Product, StockLine, Warehouse


def _lines(extra: dict[str, Any]) -> dict[str, tuple[str, Any]]:
    return {" ".join(f"{name}: {value}".split()): (name, value) for name, value in extra.items()}


class ProductForm(ChangesOnlyForm):
    extra = forms.CharField(
        label="Extra attributes",
        required=False,
        widget=forms.Textarea(attrs={"rows": 4}),
        help_text="One to a line, such as “Origin: Italy”.",
    )
    new_photos = PhotosField(label="Add photos", required=False)
    new_role = forms.ChoiceField(label="They show a", choices=Photo.Role.choices, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["extra"] = "\n".join(_lines(self.instance.extra))

    def clean_sku(self) -> str:
        sku = self.cleaned_data["sku"]
        if other := Product.objects.filter(sku=sku, archived=True).exclude(pk=self.instance.pk).first():
            raise forms.ValidationError(f"The archived product {other} has this SKU. Restore it, or rename it.")
        return sku

    def clean_extra(self) -> dict[str, Any]:
        # A line left as it was keeps its stored form, which may hold colons and line breaks.
        stored, extra = _lines(self.instance.extra), {}
        for line in filter(None, map(str.strip, self.cleaned_data["extra"].splitlines())):
            name, colon, value = map(str.strip, line.partition(":"))
            if not (name and colon):
                raise forms.ValidationError(f"Write “{line}” as a name, a colon and a value.")
            name, value = stored.get(line, (name, value))
            if name in extra:
                raise forms.ValidationError(f"“{name}” is given twice.")
            extra[name] = value
        return {name: value for name, value in extra.items() if value != ""}


class RowFormSet(forms.BaseInlineFormSet):
    def add_fields(self, form: Any, index: int | None) -> None:
        """Name each field for screen readers, as a table's rows have no labels."""
        super().add_fields(form, index)
        for field in form.fields.values():
            field.widget.attrs["aria-label"] = field.label or False


class RowInline(admin.TabularInline):
    form, formset, extra = ChangesOnlyForm, RowFormSet, 0


class PhotoInline(RowInline):
    model = Photo
    fields = ["picture", "role"]
    readonly_fields = ["picture"]
    max_num = 0

    @admin.display(description="Photo")
    def picture(self, photo: Photo) -> str:
        url = reverse("admin:catalog_photo_change", args=[photo.pk or 0])
        return format_html('<a href="{}">{}Crop</a>', url, thumbnail(photo))


class StockLineForm(ChangesOnlyForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.pk and "warehouse" in self.fields:
            self.fields["warehouse"].initial = Warehouse.default().pk


class StockInline(RowInline):
    model = StockLine
    form = StockLineForm
    verbose_name_plural = "stock"
    fields = ["warehouse", "lot", "bin", "quantity", "unit", "shade", "calibre", "counted_at"]
    readonly_fields = ["counted_at"]

    def formfield_for_dbfield(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        # A plain menu: the buttons that edit the warehouse itself crowd every row.
        return db_field.formfield() if db_field.is_relation else super().formfield_for_dbfield(db_field, request)


class BarcodeInline(RowInline):
    model = Barcode
