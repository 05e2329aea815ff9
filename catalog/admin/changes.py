"""Who changed what and when, by hand or by import."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from catalog.admin.home import Section, add_entry
from catalog.admin.lists import MenuFilter, ReadOnlyAdmin, product_link
from catalog.admin.product_filters import matching
from catalog.models import Change, Product

SUBJECTS = {
    "product": "Product",
    "stockline": "Stock",
    "photo": "Photo",
    "barcode": "Barcode",
    "design": "Design",
    "warehouse": "Warehouse",
}
FIELDS_UNFOLDED = 4


class WhoFilter(MenuFilter):
    title = "person"
    parameter_name = "who"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name) for name in User.objects.order_by("username").values_list("username", flat=True)]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(user__username=self.value()) if self.value() else queryset


class SubjectFilter(admin.SimpleListFilter):
    title = "subject"
    parameter_name = "model"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(SUBJECTS.items())

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(model=self.value()) if self.value() else queryset


@admin.register(Change)
class ChangeAdmin(ReadOnlyAdmin):
    list_display = ["at", "who", "what", "details"]
    list_filter = [WhoFilter, SubjectFilter]
    search_fields = ["sku"]
    search_help_text = "A product, by its present SKU or name."
    actions = None

    def who(self, change: Change) -> str:
        name = change.username or "Command line"
        if not change.source_id:
            return name
        url = reverse("admin:catalog_change_changelist", query={"source": change.source_id})
        return format_html('{} <a class="badge" href="{}">import {}</a>', name, url, change.source_id)

    def what(self, change: Change) -> str:
        product = product_link(change.product_id, change.sku)
        if change.model == "product":
            return format_html("{} {}", product, change.action)
        subject = SUBJECTS.get(change.model, change.model).lower()
        return format_html("{} {} {}: {}", product, subject, change.action, change.label)

    def details(self, change: Change) -> str:
        rows = [(name, _shown(before), _shown(after)) for name, before, after in change.differences if name != "sha256"]
        items = format_html_join("", "<li>{}: <del>{}</del> <ins>{}</ins></li>", rows)
        listed = format_html('<ul class="differences">{}</ul>', items)
        if len(rows) <= FIELDS_UNFOLDED:
            return listed
        return format_html("<details><summary>{} fields</summary>{}</details>", len(rows), listed)

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        products = matching(Product.objects.all(), search_term)
        return queryset.filter(product__in=products) if search_term else queryset, False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        pk = request.GET.get("product", "")
        product = Product.objects.filter(pk=int(pk)).first() if pk.isdecimal() else None
        return super().changelist_view(request, {"title": f"History of {product}" if product else "History"})


def _shown(value: object) -> object:
    return "yes" if value is True else value


add_entry(
    Section.PEOPLE,
    "History",
    "admin:catalog_change_changelist",
    "Who changed what and when, imports included.",
    "catalog.view_change",
)
