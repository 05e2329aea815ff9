from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.html import format_html

from catalog.admin import photographing
from catalog.admin.home import Section, add_entry
from catalog.admin.lists import LongListAdmin, thumbnail
from catalog.admin.product_actions import ACTIONS
from catalog.admin.product_filters import ExtraFilter, LackFilter, StatusFilter, SupplierFilter, matching
from catalog.admin.product_form import BarcodeInline, PhotoInline, ProductForm, StockInline
from catalog.admin.recording import RecordedAdmin
from catalog.admin.uploads import CheckedUpload
from catalog.models import Kind, Photo, Product

MOST_INLINE_STOCK = 100


@admin.register(Product)
class ProductAdmin(RecordedAdmin, LongListAdmin):
    form = ProductForm
    list_display = ["picture", "sku", "title", "kind", "design", "supplier"]
    list_display_links = ["picture", "sku"]
    list_per_page = 20
    list_select_related = ["design"]
    list_filter = [StatusFilter, "kind", LackFilter, SupplierFilter, ExtraFilter]
    sortable_by = ["sku", "title"]
    search_fields = ["sku"]
    search_help_text = "A SKU, a barcode, or words of the name, colour, supplier or material."
    autocomplete_fields = ["design"]
    actions = ACTIONS

    @admin.display(description="Photo")
    def picture(self, product: Product) -> str:
        return thumbnail(min(product.photos.all(), key=lambda one: one.role not in Photo.SEARCHED_ROLES, default=None))

    @admin.display(description="Name", ordering="name")
    def title(self, product: Product) -> str:
        state = "Archived" if product.archived else "Discontinued" if product.discontinued else ""
        return format_html('{} <span class="badge warn">{}</span>', product.name, state) if state else product.name

    def get_queryset(self, request: HttpRequest) -> QuerySet[Product]:
        return super().get_queryset(request).prefetch_related("photos")

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        return matching(queryset, search_term), False

    def get_fieldsets(self, request: HttpRequest, obj: Product | None = None) -> Any:
        def of_kind(kind: Kind, fields: tuple[str, ...]) -> Any:
            return kind.label, {"fields": fields, "classes": [] if obj and obj.kind == kind else ["collapse"]}

        uploads = ["new_photos", "new_role"] if request.user.has_perm("catalog.add_photo") else []
        return [
            (None, {"fields": ["sku", "name", "kind", "design", "colour", "discontinued", "archived", *uploads]}),
            of_kind(Kind.FABRIC, Product.FABRIC_FIELDS),
            of_kind(Kind.TILE, Product.TILE_FIELDS),
            ("Supply and more", {"fields": ["supplier", "supplier_code", "pack_size", "price", "extra"]}),
        ]

    def get_inlines(self, request: HttpRequest, obj: Product | None) -> list[Any]:
        if obj and obj.stock.count() > MOST_INLINE_STOCK:
            return [PhotoInline, BarcodeInline]
        return [PhotoInline, StockInline, BarcodeInline]

    def has_delete_permission(self, request: HttpRequest, obj: Product | None = None) -> bool:
        """Products are archived instead, since searches and history refer to them."""
        return False

    def changeform_view(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        # Decoding is slow, so it comes before and after the form's transaction, which on SQLite holds every writer.
        files = request.FILES.getlist("new_photos") if request.user.has_perm("catalog.add_photo") else []
        uploads = [CheckedUpload(file) for file in files]
        request.FILES.setlist("new_photos", uploads)
        response = super().changeform_view(request, *args, **kwargs)
        if form := getattr(request, "saved_form", None):
            for upload in uploads:
                upload.add_to(form.instance, form.cleaned_data["new_role"] or Photo.Role.SWATCH, request)
        return response

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        request.saved_form = form

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("to-photograph/", guarded(photographing.worklist), name="catalog_to_photograph"),
            path("<int:pk>/photograph/", guarded(photographing.photograph), name="catalog_photograph"),
            *super().get_urls(),
        ]


add_entry(
    Section.CATALOGUE,
    "Products",
    "admin:catalog_product_changelist",
    "Search, edit, archive and restore.",
    "catalog.view_product",
    first=True,
)
add_entry(
    Section.LOAD, "Add a product", "admin:catalog_product_add", "With its photos and stock.", "catalog.add_product"
)
add_entry(
    Section.LOAD,
    "Photograph products",
    "admin:catalog_to_photograph",
    "Walk round those that lack a usable photo.",
    "catalog.add_photo",
)
