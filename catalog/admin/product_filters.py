from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest

from catalog.admin.lists import MenuFilter
from catalog.extras import having_extra
from catalog.facets import MOST_VALUES, facets
from catalog.models import Barcode, Product, StockLine
from catalog.photos.quality import lacking_a_usable_photo, to_photograph
from catalog.text_index import PRODUCT_WORDS, containing

MOST_WORDS = 10


def matching(products: QuerySet[Product], text: str) -> QuerySet[Product]:
    """Keep the product with this barcode or, failing that, those that hold every word."""
    if scanned := Barcode.objects.filter(code=text.strip()).first():
        return products.filter(Q(pk=scanned.product_id) | Q(sku=scanned.code))
    return products.filter(containing(Product, PRODUCT_WORDS, *text.split()[:MOST_WORDS]))


class StatusFilter(admin.SimpleListFilter):
    title = parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("discontinued", "Discontinued"), ("archived", "Archived"), ("all", "All")]

    def choices(self, changelist: Any) -> Iterator[Any]:
        default, *others = super().choices(changelist)
        yield from [{**default, "display": "Not archived"}, *others]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        if self.value() == "all":
            return queryset
        if self.value() == "discontinued":
            queryset = queryset.filter(discontinued=True)
        return queryset.filter(archived=self.value() == "archived")


class LackFilter(admin.SimpleListFilter):
    title = "what is missing"
    parameter_name = "lacks"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("photo", "No usable photo"), ("stock", "Out of stock"), ("design", "No design")]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        match self.value():
            case "photo" if request.GET.get("status") in {"archived", "all"}:
                return queryset.filter(lacking_a_usable_photo())
            case "photo":
                return queryset & to_photograph()
            case "stock":
                return queryset.filter(~Exists(StockLine.objects.filter(product=OuterRef("pk"), quantity__gt=0)))
            case "design":
                return queryset.filter(design=None)
        return queryset


class SupplierFilter(MenuFilter):
    title = parameter_name = "supplier"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name) for name in sorted(facets().suppliers, key=str.casefold)]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(supplier=self.value()) if self.value() else queryset


class ExtraFilter(MenuFilter):
    """Choose an attribute, then choose or type its value."""

    title = "extra attribute"
    parameter_name = "attribute"
    template = "admin/catalog/product/extra_filter.html"

    def __init__(self, request: HttpRequest, params: dict[str, Any], *args: Any) -> None:
        self.extras = facets().extras
        super().__init__(request, params, *args)
        self.wanted = params.pop("value", [""])[-1]
        self.values = sorted(self.extras.get(self.value() or "", ()), key=str.casefold)
        self.typed = len(self.values) > MOST_VALUES

    def has_output(self) -> bool:
        return bool(self.lookup_choices or self.value() or self.wanted)

    def expected_parameters(self) -> list[str | None]:
        return [self.parameter_name, "value"]

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name) for name in sorted(self.extras, key=str.casefold)]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(having_extra(name, self.wanted)) if (name := self.value()) else queryset
