"""Fits the `surface` method to the catalogue, and again when the catalogue has changed enough."""

from collections.abc import Callable

from django.db.models import Min, QuerySet

from catalog.indexing.leases import lease
from catalog.indexing.live import live_version
from catalog.indexing.methods import SURFACE, VIEWS, extractor, network
from catalog.indexing.publishing import MODEL_LEASE, publish
from catalog.indexing.queue import has_features, queue
from catalog.indexing.vectors import stored_features
from catalog.models import Features, IndexJob, Kind, ModelVersion, Photo, Revision
from retrieval import surface

SAMPLE_PER_KIND = 1000
CHANGE_TOLERATED = 0.1
VERSIONS_KEPT = 3

_settled: set[tuple[object, ...]] = set()


def calibration_sample() -> list[Photo]:
    """Pick pictures by their hash: a fair sample, most of which stays as the catalogue changes."""
    ready = Photo.objects.searchable().filter(has_features(SURFACE)).exclude(jobs__in=_failed_views())
    pictures = ready.order_by("key").values("key").annotate(first=Min("pk"))
    ids = [row["first"] for kind in Kind for row in pictures.filter(product__kind=kind)[:SAMPLE_PER_KIND]]
    return list({photo.key: photo for photo in Photo.objects.filter(pk__in=ids).order_by("key", "pk")}.values())


def calibration_is_due() -> bool:
    revision = Revision.current()
    version = live_version().values_list("pk", flat=True).first()
    if (state := (revision.epoch, revision.number, version)) in _settled:
        return False
    wanted = {photo.key for photo in calibration_sample()}
    used = set(live_version().values_list("sample", flat=True).first() or [])
    if len(wanted ^ used) > CHANGE_TOLERATED * len(used):
        return True
    _settled.clear()
    _settled.add(state)
    return False


def calibrate() -> bool:
    """Queue the sample's simulated views or, once they are all there, fit a version and put it live."""
    if IndexJob.objects.filter(method__in=[SURFACE, VIEWS], failed=False).exists() or not calibration_is_due():
        return False
    with lease(MODEL_LEASE) as renew:
        if not renew or not calibration_is_due():
            return False
        sample = calibration_sample()
        if lacking := Photo.objects.filter(~has_features(VIEWS), pk__in=[photo.pk for photo in sample]):
            queue([photo.pk for photo in lacking], [VIEWS])
        else:
            _fit_and_publish(sample, renew)
        return True


def start_with_starter() -> bool:
    """Put the starter model live, so that a first import has snapshots long before it is calibrated."""
    if live_version().exists() or not Photo.objects.exists():
        return False
    model = surface.starter_model(network())
    with lease(MODEL_LEASE) as renew:
        if renew and not live_version().exists():
            publish(ModelVersion(extractor=extractor(SURFACE).name, data=model.to_bytes()), renew)
        return bool(renew)


def _fit_and_publish(sample: list[Photo], renew: Callable[[], object]) -> None:
    keys = [photo.key for photo in sample]
    features, views = stored_features(SURFACE, keys), stored_features(VIEWS, keys)
    pictures = [surface.Specimen(photo.product_id, features[photo.key], views[photo.key]) for photo in sample]
    model = surface.fit(pictures, surface.starter_specimens(network()))
    renew()
    publish(ModelVersion(extractor=extractor(SURFACE).name, data=model.to_bytes(), sample=keys), renew)
    ModelVersion.objects.filter(pk__in=list(ModelVersion.objects.values_list("pk", flat=True)[VERSIONS_KEPT:])).delete()
    Features.objects.filter(extractor__startswith=f"{VIEWS}:").exclude(key__in=keys).delete()


def _failed_views() -> QuerySet[IndexJob]:
    return IndexJob.objects.filter(method=VIEWS, failed=True)
