"""Computes queued features, a batch at a time."""

import logging
import uuid
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from catalog.indexing.leases import LEASE
from catalog.indexing.methods import SURFACE, VIEWS, extractor, network
from catalog.models import Features, IndexJob, Photo
from catalog.models.revisions import touch
from catalog.photos.renditions import read_picture, rendition_name, save_rendition
from retrieval.photos import PhotoError
from retrieval.runtime import picture_pool

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 4
PROBE_BYTES = 1 << 16
# Each is about a second's work for one thread.
BATCH_PER_THREAD = {
    IndexJob.Priority.UPLOAD: 4,
    IndexJob.Priority.BULK: 24,
    IndexJob.Priority.CALIBRATION: 4,
    IndexJob.Priority.PUBLISHED: 18,
}


@dataclass
class _Outcome:
    features: list[Features] = field(default_factory=list)
    errors: dict[int, str] = field(default_factory=dict)
    postponed: dict[int, Exception] = field(default_factory=dict)
    """Jobs whose files the storage would not give or take."""


def run_batch(priority: int, methods: Sequence[str] | None = None) -> bool:
    """Do one batch of the jobs of a priority, and say whether there were any."""
    free = IndexJob.objects.filter(failed=False, priority=priority, leased_until__lte=timezone.now()).order_by("pk")
    if methods:
        free = free.filter(method__in=methods)
    if not free.exists():
        return False
    if priority != IndexJob.Priority.PUBLISHED:
        # A model that cannot be had is no fault of any photo's, so find out before an attempt counts.
        network(for_pool=True)
    jobs = _claim(free, BATCH_PER_THREAD[IndexJob.Priority(priority)] * settings.THREADS)
    try:
        outcome = _compute(jobs)
        outage = bool(outcome.postponed) and not _storage_works()
        _record(jobs, outcome, outage)
    except Exception:
        # The storage or the database is in trouble, not the pictures: give the attempt back.
        _still_held(jobs).update(attempts=F("attempts") - 1, leased_until=timezone.now())
        raise
    if outage and len(outcome.postponed) == len(jobs):
        raise outcome.postponed[jobs[0].pk]
    return True


@transaction.atomic
def _claim(free: QuerySet[IndexJob], count: int) -> list[IndexJob]:
    """Count the attempt before the work, so that a picture which kills its worker is set aside in the end."""
    jobs = list(free.select_related("photo").select_for_update(skip_locked=True, of=["self"])[:count])
    # A job that was interrupted runs alone, so that the blame cannot fall on its neighbours.
    jobs = [job for job in jobs if job.attempts][:1] or jobs
    claimed = IndexJob.objects.filter(pk__in=[job.pk for job in jobs])
    if jobs and jobs[0].attempts >= MAX_ATTEMPTS:
        claimed.update(failed=True, error=f"The worker stopped {MAX_ATTEMPTS} times while reading this picture.")
        return []
    until = timezone.now() + LEASE
    claimed.update(attempts=F("attempts") + 1, leased_until=until)
    for job in jobs:
        job.leased_until = until
    return jobs


def _still_held(jobs: list[IndexJob]) -> QuerySet[IndexJob]:
    """Leave out any job that was queued again meanwhile, as after a new crop."""
    return IndexJob.objects.filter(pk__in=[job.pk for job in jobs], leased_until__in={job.leased_until for job in jobs})


def _compute(jobs: list[IndexJob]) -> _Outcome:
    names = {job.method: extractor(job.method).name for job in jobs}
    stored = Features.objects.filter(extractor__in=names.values(), key__in=[job.photo.key for job in jobs])
    known = set(stored.values_list("extractor", "key"))
    by_picture = defaultdict(list)
    for job in jobs:
        if (names[job.method], job.photo.key) not in known:
            by_picture[job.photo.key].append(job)
    outcome = _Outcome()
    with picture_pool(settings.THREADS) as pool:
        list(pool.map(lambda group: _describe(group[0].photo, group, outcome), by_picture.values()))
    return outcome


def _describe(photo: Photo, jobs: list[IndexJob], outcome: _Outcome) -> None:
    try:
        rgb = read_picture(photo).rgb
        if any(job.method == SURFACE for job in jobs) and not default_storage.exists(
            rendition_name(photo.key, "thumbnail")
        ):
            save_rendition(photo.key, "thumbnail", rgb)
    except (PhotoError, FileNotFoundError) as error:
        reason = str(error) if isinstance(error, PhotoError) else "The original file is missing."
        outcome.errors.update({job.pk: reason for job in jobs})
        return
    except Exception as error:
        outcome.postponed.update({job.pk: error for job in jobs})
        return
    for job in jobs:
        method = extractor(job.method)
        try:
            outcome.features.append(
                Features(key=photo.key, extractor=method.name, data=method.pack(method.compute(rgb)))
            )
        except Exception as error:
            log.exception("%s failed.", job)
            outcome.errors[job.pk] = f"The picture could not be described: {error}"


def _storage_works() -> bool:
    """Tells a file that cannot be read from a storage that is down or full."""
    try:
        default_storage.delete(default_storage.save(f"probe-{uuid.uuid4().hex}", ContentFile(bytes(PROBE_BYTES))))
    except Exception:
        return False
    return True


def _record(jobs: list[IndexJob], outcome: _Outcome, outage: bool) -> None:
    """Never hold the revision and a job at once: edits lock them in either order, which would deadlock."""
    with transaction.atomic():
        features = sorted(outcome.features, key=lambda row: (row.extractor, row.key))
        Features.objects.bulk_create(features, ignore_conflicts=True)
        photos = Photo.objects.filter(pk__in=[job.photo_id for job in jobs if job.method != VIEWS])
        touch(photos.values_list("product_id", flat=True))
    with transaction.atomic():
        for job_id, reason in outcome.errors.items():
            _still_held(jobs).filter(pk=job_id).update(failed=True, error=reason)
        for job in (job for job in jobs if job.pk in outcome.postponed):
            # The rest of the queue goes first. An outage counts for no attempt, however long it lasts.
            attempts, error = job.attempts + (not outage), f"The file could not be used: {outcome.postponed[job.pk]}"
            _still_held([job]).update(
                attempts=attempts, failed=attempts >= MAX_ATTEMPTS, leased_until=timezone.now() + LEASE, error=error
            )
        _still_held(jobs).filter(failed=False).exclude(pk__in=outcome.postponed).delete()
