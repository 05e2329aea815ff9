from typing import Any

from django.contrib import admin
from django.core.paginator import Page
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from catalog.admin.lists import ShortCountPaginator

TABS = {"quality": "Search quality", "versions": "Learning", "exclusions": "Exclusions", "photos": "Confirmed photos"}


def render_page(request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponse:
    frame = {"title": TABS.get(name), "tabs": TABS, "tab": name}
    return render(request, f"admin/learning/{name}.html", admin.site.each_context(request) | frame | context)


def page_of(request: HttpRequest, rows: QuerySet, size: int) -> Page[Any]:
    return ShortCountPaginator(rows, request.GET.get("p"), size).get_page(request.GET.get("p"))
