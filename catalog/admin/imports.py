"""Upload, preview, progress and revert."""

import io
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from catalog.admin import exports
from catalog.admin.home import Section, add_entry
from catalog.admin.import_forms import ReadingForm, UploadForm
from catalog.admin.lists import LongListAdmin
from catalog.admin.recording import editor
from catalog.admin.site import admin_page
from catalog.importing import jobs, limits, reports, uploads
from catalog.importing.limits import Refusal
from catalog.models import Import, ImportProfile, ImportRow, Product

SHOWN = 50
PERMISSION = "catalog.add_import"

add_entry(
    Section.LOAD, "Import", "admin:catalog_import_add", "A sheet, a ZIP or photos named by SKU.", PERMISSION, True
)
add_entry(
    Section.LOAD, "Imports and export", "admin:catalog_import_changelist", "Review, revert, download.", PERMISSION
)


@admin.register(Import)
class ImportAdmin(LongListAdmin):
    list_display = ["name", "status", "created_at", "username", "outcome"]
    actions = None

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def status(self, job: Import) -> str:
        tone = "warn" if job.error or job.counts.get("rows refused") or job.counts.get("conflicts") else ""
        return format_html('<span class="badge {}">{}</span>', tone, job.get_state_display())

    def outcome(self, job: Import) -> str:
        if job.error:
            return reports.without_options(job.error)
        if job.state == Import.State.REVERTED:
            kept = job.counts.get("conflicts", 0)
            return f"Undone, but for {kept:,} conflict{pluralize(kept)}" if kept else "Undone"
        if job.state == Import.State.PREVIEW:
            return f"Would give: {reports.summary(job)}"
        return reports.summary(job) if job.state in Import.ENDED else ""

    def get_urls(self) -> list[URLPattern]:
        def route(pattern: str, view: Any, name: str) -> URLPattern:
            def permitted(request: HttpRequest, **arguments: Any) -> Any:
                if not request.user.has_perm(PERMISSION):
                    raise PermissionDenied
                return view(request, **arguments)

            return path(pattern, self.admin_site.admin_view(permitted), name=f"catalog_import_{name}")

        return [
            route("", self.changelist_view, "changelist"),
            route("add/", upload, "add"),
            route("export.<str:suffix>", export, "export"),
            route("<int:pk>/", detail, "change"),
            route("<int:pk>/part/", receive_part, "part"),
            route("<int:pk>/act/", act, "act"),
            route("<int:pk>/refused.csv", refused_rows, "refused"),
        ]


@admin.register(ImportProfile)
class ImportProfileAdmin(LongListAdmin):
    list_display = ["name", "numbers", "encoding"]
    actions = None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


def upload(request: HttpRequest) -> HttpResponse:
    """Take the files in one request or, from the page's script, open an import that then receives them in parts."""
    form = UploadForm(request.POST if request.method == "POST" else None)
    files, announced = request.FILES.getlist("files"), request.POST.get("announced", "")
    if form.is_valid() and (files or announced):
        user = editor(request)
        job = Import.objects.create(name=(announced or files[0].name or "")[:255], user=user, username=user.username)
        if announced:
            return JsonResponse({"page": _page(job), "part": reverse("admin:catalog_import_part", args=[job.pk])})
        try:
            for file in files:
                if job.files.filter(name=file.name).exists():
                    raise Refusal(f"Two files are named {file.name}. Put their folder in a ZIP.")
                uploads.receive(job, file.name or "", file.size or 0, file)
        except Refusal as refusal:
            jobs.discard(job)
            form.add_error(None, str(refusal))
        else:
            jobs.check(job, form.options())
            return redirect(_page(job))
    elif form.is_valid():
        form.add_error(None, "Choose a file first.")
    context = {"title": "Import", "form": form, "part_bytes": uploads.PART_BYTES, "limit": limits.MAX_UPLOAD_BYTES}
    return admin_page(request, "catalog/import/upload.html", context)


@require_POST
def receive_part(request: HttpRequest, pk: int) -> HttpResponse:
    """Store one part of a file. A request without one says that all have been sent."""
    job = get_object_or_404(Import, pk=pk, state=Import.State.UPLOADING, path="")
    given = request.POST
    try:
        if part := request.FILES.get("part"):
            uploads.receive(job, given["name"], int(given["size"]), part, int(given["offset"]))
        elif (form := UploadForm(given)).is_valid():
            uploads.check_totals(job)
            jobs.check(job, form.options())
        else:
            raise Refusal("The profile has been deleted. Reload the page.")
    except (Refusal, KeyError, ValueError) as error:
        return JsonResponse({"error": str(error) if isinstance(error, Refusal) else "Malformed upload."}, status=400)
    return JsonResponse({})


def detail(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Import, pk=pk)
    correctable = job.state in (Import.State.PREVIEW, Import.State.REFUSED) and not job.path
    form = ReadingForm(job, request.POST or None) if correctable else None
    if form and form.is_valid():
        if name := form.cleaned_data["save_as"]:
            form.options().save_profile(name)
            messages.success(request, f"The profile “{name}” is saved.")
        jobs.check(job, form.options())
        return redirect(_page(job))
    context = {"title": job.name, "job": job, "form": form, "busy": job.state in Import.BUSY, "shown": SHOWN}
    if job.state not in Import.BUSY:
        rows = job.rows.order_by("pk")
        lists = {outcome.label: rows.filter(outcome=outcome)[:SHOWN] for outcome in reversed(ImportRow.Outcome)}
        context |= {"counts": reports.counts(job), "notes": reports.notes(job), "lists": lists}
    return admin_page(request, "catalog/import/detail.html", context)


@require_POST
def act(request: HttpRequest, pk: int) -> HttpResponse:
    job, user = get_object_or_404(Import, pk=pk), editor(request)
    match request.POST.get("do"):
        case "start":
            done = jobs.start(job, user)
        case "stop":
            done = jobs.stop(job, f"{user.username} stopped it.")
        case "revert":
            done = jobs.revert(job, user)
        case "discard":
            jobs.discard(job)
            return redirect("admin:catalog_import_changelist")
        case _:
            done = False
    if not done:
        messages.warning(request, "The import had moved on, so nothing was done.")
    return redirect(_page(job))


def refused_rows(request: HttpRequest, pk: int) -> HttpResponse:
    reports.write_refused_rows(get_object_or_404(Import, pk=pk), text := io.StringIO())
    headers = {"Content-Disposition": f'attachment; filename="import-{pk}-refused.csv"'}
    return HttpResponse(text.getvalue().encode("utf-8-sig"), content_type="text/csv; charset=utf-8", headers=headers)


def export(request: HttpRequest, suffix: str) -> Any:
    if suffix not in exports.WRITERS:
        raise Http404
    return exports.download(request, Product.objects.all(), suffix) or redirect("admin:catalog_import_changelist")


def _page(job: Import) -> str:
    return reverse("admin:catalog_import_change", args=[job.pk])
