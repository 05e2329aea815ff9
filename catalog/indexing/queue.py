"""Records which features are still to be computed."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from catalog.indexing.methods import SURFACE, VIEWS, enabled_methods, extractor, published_are_outgrown
from catalog.indexing.work import wake_worker
from catalog.models import Features, IndexJob, MethodSwitch, Photo
from retrieval.descriptors import DESCRIPTORS


def queue_photos(photos: Sequence[Photo], priority: int) -> None:
    """Queue `surface` at the given priority, and the published methods that are on behind all else."""
    queue([photo.pk for photo in photos if photo.role in Photo.SEARCHED_ROLES], enabled_methods(), priority)


def queue(photo_ids: Iterable[int], methods: Sequence[str], priority: int = IndexJob.Priority.BULK) -> None:
    priorities = {SURFACE: priority, VIEWS: IndexJob.Priority.CALIBRATION}
    jobs = [
        IndexJob(photo_id=photo_id, method=method, priority=priorities.get(method, IndexJob.Priority.PUBLISHED))
        for photo_id in photo_ids
        for method in methods
    ]
    IndexJob.objects.bulk_create(
        jobs,
        update_conflicts=True,
        unique_fields=["photo", "method"],
        update_fields=["attempts", "leased_until", "failed", "error"],
        batch_size=2000,
    )
    wake_worker()


def has_features(method: str) -> Exists:
    """A filter on photos."""
    return Exists(Features.objects.filter(extractor=extractor(method).name, key=OuterRef("key")))


def queue_missing(method: str) -> None:
    """Queue every photo that lacks the method's current features."""
    lacking = Photo.objects.filter(~has_features(method), role__in=Photo.SEARCHED_ROLES).values_list("pk", flat=True)
    last = 0
    while batch := list(lacking.filter(pk__gt=last)[:5000]):
        queue(batch, [method])
        last = batch[-1]
    MethodSwitch.objects.update_or_create(method=method, defaults={"backfilled": extractor(method).name})


def backfill() -> bool:
    """Queue the catalogue for a method that was switched on or has a new version. Drop those it has outgrown."""
    done = dict(MethodSwitch.objects.values_list("method", "backfilled"))
    published = IndexJob.objects.filter(priority=IndexJob.Priority.PUBLISHED)
    if published_are_outgrown() and (any(map(done.get, DESCRIPTORS)) or published.filter(failed=False).exists()):
        MethodSwitch.objects.filter(method__in=DESCRIPTORS).update(backfilled="")
        published.delete()
    due = [method for method in enabled_methods() if done.get(method) != extractor(method).name]
    for method in due:
        queue_missing(method)
    return bool(due)


@transaction.atomic
def switch(method: str, on: bool) -> None:
    MethodSwitch.objects.update_or_create(method=method, defaults={"on": on, "backfilled": ""})
    if not on:
        IndexJob.objects.filter(method=method).delete()
    wake_worker()


def retry(jobs: QuerySet[IndexJob]) -> int:
    count = jobs.update(failed=False, attempts=0, error="", leased_until=timezone.now())
    wake_worker()
    return count
