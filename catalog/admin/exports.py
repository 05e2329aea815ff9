"""Downloads of the catalogue, whole or in part."""

import tempfile
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest
from django.utils import timezone

from catalog.exporting import WRITERS, ExportError
from catalog.models import Product


def download(request: HttpRequest, products: QuerySet[Product], suffix: str) -> FileResponse | None:
    """Return the sheet, or None after a message that says why there is none."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    try:
        WRITERS[suffix](Product.objects.filter(pk__in=products.values("pk")), file)
    except ExportError as error:
        messages.error(request, str(error))
        return None
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"catalogue-{timezone.localdate()}.{suffix}")


def _action(suffix: str) -> Any:
    @admin.action(description=f"Export to {suffix.upper()}", permissions=["view"])
    def action(model_admin: Any, request: HttpRequest, products: QuerySet[Product]) -> FileResponse | None:
        return download(request, products, suffix)

    action.__name__ = f"export_{suffix}"
    return action


EXPORT_ACTIONS = [_action(suffix) for suffix in WRITERS]
