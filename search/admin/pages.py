from typing import Any

from django.http import HttpRequest, HttpResponse

from catalog.admin.site import admin_page

TABS = {"quality": "Search quality", "versions": "Learning", "exclusions": "Exclusions", "photos": "Confirmed photos"}


def render_page(request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponse:
    frame = {"title": TABS.get(name), "tabs": TABS, "tab": name}
    return admin_page(request, f"learning/{name}.html", frame | context)
