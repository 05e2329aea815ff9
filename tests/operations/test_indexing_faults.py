from contextlib import suppress
from datetime import timedelta
from unittest.mock import Mock

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from benchmarks.rig.processes import wait_until
from catalog.indexing import calibration, jobs, leases, work
from catalog.indexing.calibration import calibrate
from catalog.indexing.drain import drain
from catalog.indexing.live import live_index, live_version
from catalog.indexing.methods import SURFACE
from catalog.indexing.publishing import publish
from catalog.indexing.snapshots import discard_damaged_snapshots
from catalog.models import Features, IndexJob, Lease, ModelVersion, Product, Snapshot
from catalog.storage import AtomicFileStorage
from tests.operations.stock import add_plain_product


def test_a_file_that_cannot_be_opened_waits_while_the_queue_moves_on(db):
    stuck, _ = (add_plain_product(sku).photos.get() for sku in "AB")
    default_storage.delete(stuck.original.name)
    default_storage.save(f"{stuck.original.name}/now-a-folder", ContentFile(b""))

    assert jobs.run_batch(IndexJob.Priority.UPLOAD)

    job = IndexJob.objects.get(method=SURFACE)
    assert (job.photo, job.attempts, job.failed) == (stuck, 1, False)
    assert job.error and job.leased_until > timezone.now()


def test_a_file_that_never_opens_is_listed_as_failed_but_an_outage_fails_nothing(db, monkeypatch):
    def try_again_and_again():
        for _ in range(jobs.MAX_ATTEMPTS):
            IndexJob.objects.update(leased_until=timezone.now())
            with suppress(OSError):
                jobs.run_batch(IndexJob.Priority.UPLOAD)
        return IndexJob.objects.get(method=SURFACE)

    add_plain_product("A")
    monkeypatch.setattr(AtomicFileStorage, "open", Mock(side_effect=OSError("Input/output error")))
    with monkeypatch.context() as outage:
        outage.setattr(AtomicFileStorage, "save", Mock(side_effect=OSError("Input/output error")))
        assert not try_again_and_again().failed
    job = try_again_and_again()
    assert job.failed and "Input/output error" in job.error


def test_an_upload_is_indexed_while_the_only_worker_fits(transactional_db, monkeypatch):
    waiting = IndexJob.objects.filter(method=SURFACE)

    def fit():
        add_plain_product("A")
        wait_until(lambda: not waiting.exists(), "the upload", seconds=60)
        return True

    monkeypatch.setattr(work, "_steps", [step for step in work._steps if step.urgency == work.Urgency.UPLOADS])
    work.register(work.Urgency.CALIBRATION, fit, lengthy=True)
    assert work.take_step()


def test_a_lease_outlasts_a_long_computation(transactional_db, monkeypatch):
    monkeypatch.setattr(leases, "LEASE", timedelta(seconds=0.3))
    with leases.lease("work"):
        first = Lease.objects.get().until
        wait_until(lambda: Lease.objects.get().until > first, "a renewal", seconds=20)
    with leases.lease("work") as renew:
        assert renew


def test_a_worker_that_lost_its_lease_publishes_nothing(catalogue):
    live = live_version().get()
    publish(ModelVersion(extractor=live.extractor, data=live.data), renew=lambda: 0)
    assert live_version().get() == live


def test_a_snapshot_that_rots_is_discarded_and_built_again(catalogue):
    discard_damaged_snapshots()
    sound = Snapshot.objects.get()
    default_storage.save(sound.file.name, ContentFile(b"rot"))

    discard_damaged_snapshots()
    drain()

    assert Snapshot.objects.get().file != sound.file


def test_a_file_that_cannot_be_opened_does_not_hold_up_calibration(db):
    stuck, _ = (add_plain_product(sku).photos.get() for sku in "AB")
    default_storage.delete(stuck.original.name)
    default_storage.save(f"{stuck.original.name}/now-a-folder", ContentFile(b""))
    jobs.run_batch(IndexJob.Priority.UPLOAD)
    assert calibrate()


def test_the_calibration_sample_is_the_same_when_a_kind_is_plentiful(catalogue, monkeypatch):
    Product.objects.filter(pk=next(iter(catalogue.values())).pk).update(archived=True)
    monkeypatch.setattr(calibration, "SAMPLE_PER_KIND", 2)
    sample = calibration.calibration_sample()
    monkeypatch.setattr(calibration, "PLENTIFUL", 0)
    assert calibration.calibration_sample() == sample != []


def test_a_command_describes_the_catalogue_again_after_a_change_of_model(db):
    add_plain_product("A")
    jobs.run_batch(IndexJob.Priority.UPLOAD)
    Features.objects.update(extractor="surface:0")
    drain()
    assert len(live_index().index) == 1
