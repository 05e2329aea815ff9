from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from catalog.models import Photo
from catalog.photos.renditions import SHORT_SIDES, read_picture, rendition_name, save_rendition
from retrieval.photos import PhotoError


@require_safe
@cache_control(private=True, max_age=30 * 24 * 3600, immutable=True)
def picture(request: HttpRequest, size: str, key: str) -> FileResponse:
    """Serve a rendition, made on first use. It outlives its photo, so that old searches replay as they were shown."""
    name = rendition_name(key, size)
    if not default_storage.exists(name):
        if not (photo := Photo.objects.filter(key=key).first()):
            raise Http404
        try:
            save_rendition(key, size, read_picture(photo, SHORT_SIDES[size]).rgb)
        except (PhotoError, FileNotFoundError) as error:
            raise Http404 from error
    return FileResponse(default_storage.open(name), content_type="image/jpeg")
