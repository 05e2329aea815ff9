"""The status page."""

import shutil
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import connection
from django.db.models import Count, Max, Q
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path

from catalog.admin.home import Section, add_entry
from catalog.admin.site import admin_page
from catalog.counting import counted_lately
from catalog.indexing.live import live_version
from catalog.indexing.methods import TITLES, VIEWS
from catalog.models import Import, IndexJob, StockLine
from operations.health import broker_answers, health
from operations.models import Chore

FAILURES_LISTED = 20


@admin.register(Chore)
class StatusAdmin(admin.ModelAdmin):
    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.status), name="operations_chore_changelist")]

    def status(self, request: HttpRequest) -> HttpResponse:
        return admin_page(request, "status.html", _queue() | _installation() | {"title": "Status"})


def _counts() -> dict[str, Any]:
    titles = TITLES | {VIEWS: "Calibration"}
    counts = IndexJob.objects.values("method").annotate(
        waiting=Count("pk", filter=Q(failed=False)), failures=Count("pk", filter=Q(failed=True))
    )
    failures = IndexJob.objects.exclude(error="").select_related("photo__product").order_by("-pk")
    return {
        "queue": [{**row, "title": titles.get(row["method"], row["method"])} for row in counts.order_by("method")],
        "failures": list(failures[:FAILURES_LISTED]),
        "stock_stated_at": StockLine.objects.aggregate(last=Max("counted_at"))["last"],
    }


def _queue() -> dict[str, Any]:
    return counted_lately("status", _counts) | {
        "busy_imports": Import.objects.filter(state__in=Import.BUSY).count(),
        "last_import": Import.objects.filter(state=Import.State.DONE).first(),
        "calibrated_at": live_version().values_list("created_at", flat=True).first(),
    }


def _installation() -> dict[str, Any]:
    local = isinstance(default_storage, FileSystemStorage) and Path(default_storage.location).is_dir()
    return {
        "database": connection.display_name,
        "redis": settings.REDIS_URL and ("Answering" if broker_answers() else "Not answering"),
        "worker_is_alive": health()["worker"],
        "worker": Chore.objects.filter(name=Chore.Name.WORKER).first(),
        "backup": Chore.objects.filter(name=Chore.Name.BACKUP).first(),
        "backups_are_scheduled": bool(settings.BACKUP_FOLDER),
        "free_bytes": shutil.disk_usage(settings.MEDIA_ROOT).free if local else None,
    }


add_entry(Section.SYSTEM, "Status", "admin:operations_chore_changelist", "Workers, the queue, backups and stock feeds.")
