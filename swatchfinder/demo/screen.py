"""The sample photos on the demo's search page."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.urls import path

from search.views.start import search
from swatchfinder.demo.loading import is_loaded, sample_paths


def samples(request: HttpRequest) -> dict[str, Any]:
    """A context processor. Templates call these only where they use them."""
    if not settings.DEMO:
        return {}
    return {"demo": {"is_loaded": is_loaded, "samples": lambda: range(len(sample_paths()))}}


def sample(request: HttpRequest, number: int) -> HttpResponseBase:
    """Show a sample or, on a POST, search with it just as if it had been uploaded."""
    photo = _sample_path(number)
    if request.method != "POST":
        return FileResponse(photo.open("rb"))
    request.FILES["photo"] = SimpleUploadedFile(photo.name, photo.read_bytes())
    return search(request)


def _sample_path(number: int) -> Path:
    try:
        return sample_paths()[number]
    except IndexError as error:
        raise Http404 from error


urlpatterns = [path("samples/<int:number>/", sample, name="demo-sample")]
