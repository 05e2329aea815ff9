"""What keeps a list as quick at 100,000 rows as at 1,000."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.paginator import Page, Paginator
from django.db import DataError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import capfirst

from catalog.models import Photo

PER_PAGE = 50
COUNTED_AHEAD = 200


class AtLeast(int):
    def __str__(self) -> str:
        return f"{int(self):,}+"


class ShortCountPaginator(Paginator):
    """Counts only a little way past the page shown. Turning pages reaches every row."""

    def __init__(self, rows: QuerySet, page: str | None, per_page: int = PER_PAGE) -> None:
        super().__init__(rows, per_page)
        number = int(page) if page and page.isdecimal() and len(page) < 8 else 1
        self.rows, self.horizon = rows, max(number - 1, 0) * per_page + COUNTED_AHEAD

    @cached_property
    def count(self) -> int:
        found = self.rows.order_by().values("pk")[: self.horizon + 1].count()
        return AtLeast(self.horizon) if found > self.horizon else found


def page_of(request: HttpRequest, rows: QuerySet, per_page: int = PER_PAGE) -> Page:
    """Return the page that `admin/pages.html` asks for."""
    return ShortCountPaginator(rows, request.GET.get("p"), per_page).get_page(request.GET.get("p"))


class LongListAdmin(admin.ModelAdmin):
    list_per_page = PER_PAGE
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    sortable_by: ClassVar[Any] = ()

    def get_paginator(self, request: HttpRequest, queryset: QuerySet, per_page: int, *args: Any, **kwargs: Any) -> Any:
        return ShortCountPaginator(queryset, request.GET.get("p"), per_page)

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        try:
            return super().get_changelist_instance(request)
        except (OverflowError, DataError) as error:
            # A filter holds what the database cannot, such as a number of 30 digits.
            raise IncorrectLookupParameters from error

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, extra_context or {"title": capfirst(self.opts.verbose_name_plural)})


class MenuFilter(admin.SimpleListFilter):
    """A filter whose choices are too many to list."""

    template = "admin/menu_filter.html"

    def has_output(self) -> bool:
        return bool(self.lookup_choices or self.value())

    def choices(self, changelist: Any) -> Iterator[Any]:
        dropped = {self.parameter_name, "p"}
        kept = [(name, value) for name, value in changelist.params.items() if name not in dropped]
        yield {"kept": kept}


def thumbnail(photo: Photo | None) -> str:
    if not photo or not photo.key:
        return format_html('<span class="thumb" title="{}"></span>', "No photo")
    return format_html('<img class="thumb" src="{}" alt="{}" loading="lazy">', photo.thumbnail_url, photo)


class ReadOnlyAdmin(LongListAdmin):
    """For rows that the system writes."""

    list_display_links = None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def product_link(product_id: int | None, text: str) -> str:
    if not product_id:
        return text
    return format_html('<a href="{}">{}</a>', reverse("admin:catalog_product_change", args=[product_id]), text)
