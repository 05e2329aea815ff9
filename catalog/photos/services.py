"""Every way of adding or changing a catalogue photo ends here."""

import hashlib
from collections.abc import Sequence
from pathlib import PurePath

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from catalog import history
from catalog.indexing.queue import queue_photos
from catalog.models import IndexJob, Photo, Product
from catalog.models.revisions import touch
from catalog.photos.renditions import read_picture
from retrieval.photos import WHOLE, Crop, decode
from retrieval.sharpness import is_blurred


def picture_key(sha256: str, crop: Crop) -> str:
    return hashlib.sha256(f"{sha256}:{crop}".encode()).hexdigest()[:32]


def photo_of(content: bytes, filename: str = "") -> Photo:
    """Check a file, and return its photo: unsaved, without a product, and not yet stored. Raises `PhotoError`."""
    picture = decode(content, side=64)
    sha256 = hashlib.sha256(content).hexdigest()
    return Photo(
        original=f"originals/{sha256[:2]}/{sha256}.{picture.format.lower()}",
        filename=PurePath(filename).name[-255:],
        sha256=sha256,
        key=picture_key(sha256, WHOLE),
        width=picture.width,
        height=picture.height,
    )


def store_original(content: bytes, filename: str = "") -> Photo:
    """Like `photo_of`, and store the file untouched. It is slow and uses no database: call it outside a transaction."""
    photo = photo_of(content, filename)
    default_storage.save(photo.original.name, ContentFile(content))
    return photo


@transaction.atomic
def save_photos(photos: Sequence[Photo], priority: int = IndexJob.Priority.BULK) -> None:
    """Save photos from `store_original` that have been given a product, and queue their indexing."""
    Photo.objects.bulk_create(photos)
    queue_photos(photos, priority)


def add_photo(
    product: Product, content: bytes, filename: str = "", role: str = Photo.Role.SWATCH, by: User | None = None
) -> Photo:
    """Add one upload, ahead of bulk work, and record it. The same file sent twice gives the same photo."""
    photo = store_original(content, filename)
    photo.product, photo.role, photo.added_by = product, role, by
    with transaction.atomic():
        Product.objects.select_for_update().get(pk=product.pk)
        if twin := product.photos.filter(sha256=photo.sha256).first():
            return twin
        save_photos([photo], IndexJob.Priority.UPLOAD)
        history.record(None, photo, by)
    return photo


def update_photo(photo: Photo) -> None:
    """Save a photo whose role, crop or product has changed. Raises `PhotoError` if the crop is unusable."""
    crop = Crop.parse(photo.crop)
    photo.crop, key = str(crop), picture_key(photo.sha256, crop)
    if key != photo.key:
        picture = read_picture(photo)
        photo.key, photo.width, photo.height = key, picture.width, picture.height
        photo.blurred = is_blurred(picture.rgb)
    with transaction.atomic():
        photo.save()
        touch([photo.product_id])  # `blurred` is not logged by itself, and the list to photograph depends on it.
        queue_photos([photo], IndexJob.Priority.UPLOAD)
