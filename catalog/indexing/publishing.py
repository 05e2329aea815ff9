"""Puts a model version live, and keeps its snapshot fresh."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q

from catalog.indexing.jobs import run_batch
from catalog.indexing.leases import lease
from catalog.indexing.live import live_index, live_version
from catalog.indexing.methods import SURFACE
from catalog.indexing.snapshots import discard_damaged_snapshots, write_snapshot
from catalog.indexing.vectors import BATCH, row_batches
from catalog.models import Example, IndexJob, ModelVersion, Photo, Revision, Snapshot, Touch
from retrieval.index import Rows
from retrieval.surface import SurfaceModel

MODEL_LEASE = "model"
MOST_RECENT_PRODUCTS = 2000
"""How many changed products each process projects for itself before a worker writes a new snapshot."""


def publish(version: ModelVersion, renew: Callable[[], object]) -> None:
    """Project the whole catalogue, then swap the version in at one stroke. The caller holds `MODEL_LEASE`."""
    model = SurfaceModel.from_bytes(bytes(version.data))
    revision = Revision.current().number
    capacity = Photo.objects.count() + Example.objects.filter(question="exact").count()
    # Products that change from here on are loaded by each process anyway, so the snapshot needs no room for them.
    unchanged = ~Q(product__in=Touch.objects.filter(revision__gt=revision).values("product_id"))
    batches = _yielding_to_uploads(row_batches(SURFACE, model, unchanged), renew)
    snapshot = write_snapshot(version, revision, batches, capacity, model)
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
        batches = _yielding_to_uploads(live.index.batches(BATCH), renew)
        snapshot = write_snapshot(version, live.revision, batches, len(live.index), live.model)
        snapshot.save()
        _discard_all_but(snapshot)
        return True


def _snapshot_is_due() -> bool:
    if not (newest := live_version().order_by("-snapshots").values_list("snapshots__revision").first()):
        return False
    return newest[0] is None or Touch.objects.filter(revision__gt=newest[0])[MOST_RECENT_PRODUCTS:].exists()


def _yielding_to_uploads(batches: Iterable[Rows], renew: Callable[[], object]) -> Iterator[Rows]:
    for batch in batches:
        yield batch
        renew()
        with suppress(Exception):  # It is reported when the uploads' own step runs, and must not undo this work.
            run_batch(IndexJob.Priority.UPLOAD)


def _discard_all_but(kept: Snapshot) -> None:
    Snapshot.objects.exclude(pk=kept.pk).delete()
    for name in default_storage.listdir("snapshots")[1]:
        if (path := f"snapshots/{name}") != kept.file.name:
            with suppress(OSError):  # Windows keeps a file that a process has mapped; it goes next time.
                default_storage.delete(path)
