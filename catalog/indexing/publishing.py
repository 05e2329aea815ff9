"""Puts a model version live, and keeps its snapshot fresh."""

from collections.abc import Callable
from contextlib import suppress

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q

from catalog.indexing.leases import lease
from catalog.indexing.live import live_index, live_version
from catalog.indexing.methods import SURFACE
from catalog.indexing.snapshots import discard_damaged_snapshots, write_snapshot
from catalog.indexing.vectors import BATCH, row_batches
from catalog.models import Example, IndexJob, ModelVersion, Photo, Revision, Snapshot, Touch
from retrieval.surface import SurfaceModel

MODEL_LEASE = "model"
MOST_RECENT_PRODUCTS = 2000
"""How many changed products each process projects for itself before a worker writes a new snapshot."""
MOST_WHILE_IMPORTING = 10_000
"""Or a fiftieth of the catalogue: a large import would otherwise spend most of its time on snapshots."""


def publish(version: ModelVersion, renew: Callable[[], object]) -> None:
    """Project the whole catalogue, then swap the version in at one stroke. The caller holds `MODEL_LEASE`."""
    model = SurfaceModel.from_bytes(bytes(version.data))
    revision = Revision.current().number
    capacity = Photo.objects.count() + Example.objects.filter(question="exact").count()
    # Products that change from here on are loaded by each process anyway, so the snapshot needs no room for them.
    unchanged = ~Q(product__in=Touch.objects.filter(revision__gt=revision).values("product_id"))
    snapshot = write_snapshot(version, revision, row_batches(SURFACE, model, unchanged), capacity, model)
    with transaction.atomic():
        if not renew():
            return  # This worker stalled, and another has taken over.
        ModelVersion.objects.filter(live=True).update(live=False)
        version.live = True
        version.save()
        snapshot.save()
    _discard_all_but(snapshot)


def refresh_snapshot() -> bool:
    """Write a new snapshot if the live version has none, or many products have changed since."""
    if not _snapshot_is_due():
        return False
    with lease(MODEL_LEASE) as renew:
        if not renew or not _snapshot_is_due():
            return False
        discard_damaged_snapshots()  # The new snapshot copies the old one's vectors.
        version = live_version().get()
        if not version.snapshots.exists():
            publish(version, renew)
            return True
        live = live_index()
        assert live.model
        snapshot = write_snapshot(version, live.revision, live.index.batches(BATCH), len(live.index), live.model)
        snapshot.save()
        _discard_all_but(snapshot)
        return True


def _snapshot_is_due() -> bool:
    newest = live_version().order_by("-snapshots").values_list("snapshots__revision", "snapshots__photo_count").first()
    if not newest or newest[0] is None:
        return bool(newest)
    revision, size = newest
    importing = IndexJob.objects.filter(failed=False, priority=IndexJob.Priority.BULK).exists()
    most = max(MOST_WHILE_IMPORTING, size // 50) if importing else MOST_RECENT_PRODUCTS
    return Touch.objects.filter(revision__gt=revision)[most:].exists()


def _discard_all_but(kept: Snapshot) -> None:
    Snapshot.objects.exclude(pk=kept.pk).delete()
    for name in default_storage.listdir("snapshots")[1]:
        if (path := f"snapshots/{name}") != kept.file.name:
            with suppress(OSError):  # Windows keeps a file that a process has mapped; it goes next time.
                default_storage.delete(path)
