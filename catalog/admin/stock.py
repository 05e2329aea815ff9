from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from catalog.admin.home import Section, add_entry
from catalog.admin.lists import LongListAdmin
from catalog.admin.product_filters import matching
from catalog.admin.product_form import StockLineForm
from catalog.admin.recording import RecordedAdmin
from catalog.models import Product, StockLine, Warehouse


@admin.register(StockLine)
class StockLineAdmin(RecordedAdmin, LongListAdmin):
    form = StockLineForm
    list_display = ["product", "warehouse", "lot", "bin", "amount", "counted_at"]
    list_select_related = ["product"]
    list_filter = ["warehouse"]
    ordering = ["-pk"]
    search_fields = ["lot"]
    search_help_text = "A whole lot or bin, or a product."
    autocomplete_fields = ["product"]
    readonly_fields = ["counted_at"]

    @admin.display(description="Quantity")
    def amount(self, line: StockLine) -> str:
        return f"{line.quantity.normalize():,f} {line.get_unit_display()}"

    def get_queryset(self, request: HttpRequest) -> QuerySet[StockLine]:
        return super().get_queryset(request).prefetch_related("warehouse")

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        if not (text := search_term.strip()):
            return queryset, False
        spellings, products = {text, text.upper(), text.lower()}, matching(Product.objects.all(), text)
        return queryset.filter(Q(lot__in=spellings) | Q(bin__in=spellings) | Q(product__in=products)), False


@admin.register(Warehouse)
class WarehouseAdmin(RecordedAdmin, LongListAdmin):
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Warehouse]:
        Warehouse.default()
        return super().get_queryset(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request, obj) and not (obj and obj.stock.exists())


add_entry(
    Section.CATALOGUE,
    "Stock",
    "admin:catalog_stockline_changelist",
    "Quantities by warehouse, lot and bin.",
    "catalog.view_stockline",
)
add_entry(
    Section.TIDY, "Warehouses", "admin:catalog_warehouse_changelist", "Add or rename one.", "catalog.view_warehouse"
)
