"""How far indexing has come, the photos that failed, and the switches of the published methods."""

from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from catalog.admin.home import Section, add_entry
from catalog.admin.lists import ReadOnlyAdmin, product_link
from catalog.admin.recording import editor
from catalog.admin.site import admin_page
from catalog.counting import counted_lately
from catalog.indexing import queue
from catalog.indexing.methods import TITLES, published_are_outgrown
from catalog.indexing.progress import backlog, progress
from catalog.models import IndexJob
from retrieval.descriptors import DESCRIPTORS


@admin.register(IndexJob)
class IndexJobAdmin(ReadOnlyAdmin):
    """Lists the jobs that failed. Those that wait are only counted."""

    list_display = ["product", "photo", "method_title", "error"]
    list_select_related = ["photo__product"]
    actions = ["retry"]

    def product(self, job: IndexJob) -> str:
        return product_link(job.photo.product_id, job.photo.product.sku)

    @admin.display(description="Method")
    def method_title(self, job: IndexJob) -> str:
        return TITLES.get(job.method, "Calibration")

    @admin.action(description="Try again", permissions=["retry"])
    def retry(self, request: HttpRequest, jobs: QuerySet[IndexJob]) -> None:
        _retry(request, jobs)

    def has_retry_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("catalog.change_indexjob")

    def get_queryset(self, request: HttpRequest) -> QuerySet[IndexJob]:
        return super().get_queryset(request).filter(failed=True)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Indexing"})

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("status/", guarded(status), name="catalog_indexing_status"),
            path("retry/", guarded(retry_all), name="catalog_indexing_retry"),
            path("methods/", guarded(methods), name="catalog_methods"),
            path("methods/<method>/", guarded(switch), name="catalog_method_switch"),
            *super().get_urls(),
        ]


@permission_required("catalog.view_indexjob", raise_exception=True)
def status(request: HttpRequest) -> HttpResponse:
    """Fetched apart from the list, which would otherwise wait for counts of the whole catalogue."""
    context = {"surface": counted_lately("progress", progress)[0], "backlog": backlog()}
    return render(request, "admin/catalog/indexjob/status.html", context)


@require_POST
@permission_required("catalog.change_indexjob", raise_exception=True)
def retry_all(request: HttpRequest) -> HttpResponse:
    _retry(request, IndexJob.objects.filter(failed=True))
    return redirect("admin:catalog_indexjob_changelist")


@permission_required("catalog.view_methodswitch", raise_exception=True)
def methods(request: HttpRequest) -> HttpResponse:
    published = [] if published_are_outgrown() else progress()[1:]
    context = {"title": "Search methods", "methods": published, "busy": any(one.waiting for one in published)}
    context["most_photos"] = settings.PUBLISHED_METHOD_PHOTOS
    return admin_page(request, "catalog/indexjob/methods.html", context)


@require_POST
def switch(request: HttpRequest, method: str) -> HttpResponse:
    if not editor(request).is_superuser:
        raise PermissionDenied("Only an administrator can switch a method.")
    if method not in DESCRIPTORS:
        raise Http404
    queue.switch(method, on=request.POST.get("turn") == "on")
    return redirect("admin:catalog_methods")


def _retry(request: HttpRequest, jobs: QuerySet[IndexJob]) -> None:
    count = queue.retry(jobs)
    messages.success(request, f"{count:,} failure{pluralize(count)} will be tried again.")


add_entry(
    Section.SYSTEM,
    "Indexing",
    "admin:catalog_indexjob_changelist",
    "What is searchable, and the photos that failed.",
    "catalog.view_indexjob",
)
add_entry(
    Section.SYSTEM,
    "Search methods",
    "admin:catalog_methods",
    "The choices under “Advanced” on the search screen.",
    "catalog.view_methodswitch",
)
