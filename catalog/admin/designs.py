from django.contrib import admin
from django.db.models import Count, Model, OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from catalog.admin import recording
from catalog.admin.home import Section, add_entry
from catalog.admin.lists import LongListAdmin
from catalog.models import Design, Product
from catalog.text_index import containing


@admin.register(Design)
class DesignAdmin(recording.RecordedAdmin, LongListAdmin):
    list_display = ["name", "colourways"]
    search_fields = ["name"]
    actions = None

    def colourways(self, design: Design) -> str:
        url = reverse("admin:catalog_product_changelist", query={"design": design.pk, "status": "all"})
        return format_html('<a href="{}">{}</a>', url, getattr(design, "product_count", None) or 0)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Design]:
        products = Product.objects.filter(design=OuterRef("pk")).order_by().values("design")
        return (
            super().get_queryset(request).annotate(product_count=Subquery(products.annotate(n=Count("*")).values("n")))
        )

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        text = search_term.strip()
        return queryset.filter(containing(Design, ["name"], text)) if text else queryset, False

    def delete_model(self, request: HttpRequest, obj: Model) -> None:
        recording.set_field(Product.objects.filter(design=obj.pk), "design", None, recording.editor(request))
        super().delete_model(request, obj)


add_entry(
    Section.CATALOGUE,
    "Designs",
    "admin:catalog_design_changelist",
    "Patterns and their colourways.",
    "catalog.view_design",
)
