"""Compares each new photo with the catalogue, in the background, for the review of duplicates and colourways."""

import uuid

import numpy as np
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from catalog.indexing.leases import lease
from catalog.indexing.live import live_index, live_version
from catalog.indexing.methods import SURFACE
from catalog.indexing.queue import has_features
from catalog.models import Compared, IndexJob, Likeness, Photo, Revision, Touch
from retrieval.likeness import Lookalike, lookalikes

PHOTOS_A_STEP = 256
ROWS_A_BATCH = 10_000

_all_compared_at: dict[uuid.UUID, int] = {}


def to_review(kind: str) -> QuerySet[Likeness]:
    """The most alike first, without the pairs that a later edit has dealt with."""
    pairs = Likeness.objects.filter(settled=False, kind=kind, first__archived=False, second__archived=False)
    pairs = pairs.filter(first_photo__product=F("first"), second_photo__product=F("second"))
    if kind == Likeness.Kind.COLOURWAY:
        pairs = pairs.filter(Q(first__design=None) | Q(second__design=None) | ~Q(first__design=F("second__design")))
    return pairs.order_by("-score", "pk")


def compare_photos() -> bool:
    """Compare one batch of photos, and say whether there were any."""
    revision = Revision.current()
    since = _all_compared_at.get(revision.epoch)
    if since == revision.number or not _index_is_settled():
        return False
    if not (photos := list(_uncompared(since)[:PHOTOS_A_STEP])):
        _all_compared_at[revision.epoch] = revision.number
        return False
    with lease("likeness") as renew:
        if renew:
            _record(photos, _find(photos))
        return bool(renew)


def _index_is_settled() -> bool:
    urgent = IndexJob.objects.filter(failed=False, priority__lt=IndexJob.Priority.PUBLISHED)
    return not urgent.exists() and live_version().exists()


def _uncompared(since: int | None) -> QuerySet[Photo]:
    done = Compared.objects.filter(photo=OuterRef("pk"), key=OuterRef("key"), product_id=OuterRef("product"))
    photos = Photo.objects.searchable().filter(~Exists(done), has_features(SURFACE))
    if since is None:
        return photos
    return photos.filter(product__in=Touch.objects.filter(revision__gt=since).values("product_id"))


def _find(photos: list[Photo]) -> list[Lookalike]:
    index = live_index().index
    rows = index.gather(["exact", "design", "colour"], np.array([photo.product_id for photo in photos]))
    wanted = rows.take(np.isin(rows.photos, [photo.pk for photo in photos]) & ~rows.confirmed)
    catalogue = (batch.take(~batch.confirmed) for batch in index.batches(ROWS_A_BATCH))
    return lookalikes(wanted, catalogue) if len(wanted) else []


@transaction.atomic
def _record(photos: list[Photo], found: list[Lookalike]) -> None:
    ids = {photo.pk for photo in photos}
    present = Photo.objects.select_related("product").in_bulk(ids | {pair.other_photo for pair in found})
    altered = list(Compared.objects.filter(photo__in=ids).values_list("photo", flat=True))
    stale = Q(first_photo__in=altered) | Q(second_photo__in=altered) | Q(first_photo=None) | Q(second_photo=None)
    Likeness.objects.filter(stale, settled=False).delete()
    # The first row for a pair of products stands, so duplicates and close matches go first.
    ranked = sorted(found, key=lambda pair: (not pair.duplicate, -pair.score))
    Likeness.objects.bulk_create(filter(None, (_likeness(pair, present) for pair in ranked)), ignore_conflicts=True)
    Compared.objects.bulk_create(
        [Compared(photo=photo, key=photo.key, product_id=photo.product_id) for photo in photos if photo.pk in present],
        update_conflicts=True,
        unique_fields=["photo"],
        update_fields=["key", "product_id"],
    )


def _likeness(pair: Lookalike, photos: dict[int, Photo]) -> Likeness | None:
    if pair.photo not in photos or pair.other_photo not in photos:
        return None
    first, second = sorted([photos[pair.photo], photos[pair.other_photo]], key=lambda photo: photo.product_id)
    if first.product.kind != second.product.kind:
        return None
    if not pair.duplicate and first.product.design_id and first.product.design_id == second.product.design_id:
        return None
    kind = Likeness.Kind.DUPLICATE if pair.duplicate else Likeness.Kind.COLOURWAY
    return Likeness(
        first=first.product, second=second.product, first_photo=first, second_photo=second, kind=kind, score=pair.score
    )
