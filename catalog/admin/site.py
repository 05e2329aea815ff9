"""The admin's frame, and pages of our own inside it."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

admin.site.index_title = "Manage the catalogue"
admin.site.enable_nav_sidebar = False
admin.site.empty_value_display = "–"


def admin_page(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    return render(request, f"admin/{template}", admin.site.each_context(request) | context)
