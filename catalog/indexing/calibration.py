"""Fits the `surface` method to the catalogue, and again when the catalogue has changed enough."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from django.db.models import Min, Q

from catalog.ids import with_ids
from catalog.indexing.leases import lease
from catalog.indexing.live import live_version
from catalog.indexing.methods import SURFACE, VIEWS, extractor, model_name, network
from catalog.indexing.publishing import MODEL_LEASE, publish
from catalog.indexing.queue import has_features, queue
from catalog.indexing.vectors import stored_features
from catalog.learning.lessons import read_lessons
from catalog.models import Example, Features, IndexJob, Kind, ModelVersion, Photo, Product, Revision
from retrieval import surface

SAMPLE_PER_KIND = 1000
PLENTIFUL = 20_000
CHANGE_TOLERATED = 0.1
VERSIONS_KEPT = 2

_settled: set[tuple[object, ...]] = set()


def calibration_sample() -> list[Photo]:
    """Pick pictures by their hash: a fair sample, most of which stays as the catalogue changes."""
    failed = set(IndexJob.objects.filter(method=VIEWS, failed=True).values_list("photo_id", flat=True))
    ids = [pk for kind in Kind for pk in islice(_described_pictures(kind, failed), SAMPLE_PER_KIND)]
    return list({photo.key: photo for photo in Photo.objects.filter(pk__in=ids).order_by("key", "pk")}.values())


def _described_pictures(kind: str, passed_over: set[int]) -> Iterator[int]:
    """Yield a photo of each picture, in order of key. As one query, stale statistics could make this take minutes."""
    # A plentiful kind is soon met along the index of keys, where asking for it would sort all its photos for each page.
    plentiful = Product.objects.filter(kind=kind).order_by()[PLENTIFUL:].exists()
    photos = Photo.objects.all() if plentiful else Photo.objects.searchable().filter(product__kind=kind)
    pictures = photos.exclude(pk__in=passed_over).values_list("key").annotate(Min("pk")).order_by("key")
    features, last = Features.objects.filter(extractor=extractor(SURFACE).name), ""
    while page := list(pictures.filter(key__gt=last)[:SAMPLE_PER_KIND]):
        last, firsts = page[-1][0], dict(page)
        kinds = Photo.objects.searchable().filter(with_ids(firsts.values())).values_list("key", "product__kind")
        described = features.filter(key__in=[key for key, its_kind in kinds if its_kind == kind])
        yield from (firsts[key] for key in sorted(described.values_list("key", flat=True)))


def calibration_is_due() -> bool:
    revision = Revision.current()
    version = live_version().values_list("pk", flat=True).first()
    if (state := (revision.epoch, revision.number, version)) in _settled:
        return False
    wanted = {photo.key for photo in calibration_sample()}
    used = set(live_version().values_list("sample", flat=True).first() or [])
    unlearn = Example.objects.filter(pk__in=live_lessons(), withdrawn=True).exists()
    outdated = live_version().exclude(extractor=model_name()).exists()
    if unlearn or outdated or len(wanted ^ used) > CHANGE_TOLERATED * len(used):
        return True
    _settled.clear()
    _settled.add(state)
    return False


def calibrate() -> bool:
    """Queue the sample's simulated views or, once they are all there, fit a version and put it live."""
    # A photo that was put off, since its file would not open, may wait for ever.
    awaited = IndexJob.objects.filter(Q(method=SURFACE, error="") | Q(method=VIEWS), failed=False)
    if awaited.exists() or not calibration_is_due():
        return False
    with lease(MODEL_LEASE) as renew:
        if not renew or not calibration_is_due():
            return False
        sample = calibration_sample()
        if lacking := Photo.objects.filter(~has_features(VIEWS), pk__in=[photo.pk for photo in sample]):
            queue([photo.pk for photo in lacking], [VIEWS])
        else:
            keys, features = _read_sample(sample)
            fit_and_publish(ModelVersion(sample=keys, lessons=live_lessons()), features, renew)
            Features.objects.filter(extractor__startswith=f"{VIEWS}:").exclude(key__in=keys).delete()
        return True


def start_with_starter() -> bool:
    """Put the starter model live, so that a first import has snapshots long before it is calibrated."""
    if live_version().exists() or not Photo.objects.exists():
        return False
    model = surface.starter_model(network())
    with lease(MODEL_LEASE) as renew:
        if renew and not live_version().exists():
            # After a change of model, the lessons wait here for the calibration that follows.
            publish(ModelVersion(extractor=model_name(), data=model.to_bytes(), lessons=live_lessons()), renew)
        return bool(renew)


def live_lessons() -> list[int]:
    return ModelVersion.objects.filter(live=True).values_list("lessons", flat=True).first() or []


def calibrated_sample() -> tuple[list[str], surface.Sample] | None:
    """Return the keys and the features of the live version's sample, or None while calibration is due."""
    keys = live_version().values_list("sample", flat=True).first()
    if not keys or calibration_is_due():
        return None
    return _read_sample(Photo.objects.searchable().filter(has_features(VIEWS), key__in=keys))


def fit_and_publish(version: ModelVersion, sample: surface.Sample, renew: Callable[[], object]) -> None:
    """Fit a version to the sample and to those of its lessons that stand. The caller holds `MODEL_LEASE`."""
    lessons = read_lessons(Example.objects.filter(pk__in=version.lessons))
    version.lessons, version.state = [lesson.id for lesson in lessons], ModelVersion.State.ADOPTED
    version.extractor, version.data = model_name(), surface.fit(sample, lessons).to_bytes()
    publish(version, renew)
    fitted = ModelVersion.objects.filter(live=False, state=ModelVersion.State.ADOPTED).exclude(sample=[])
    old = list(fitted.values_list("pk", flat=True)[VERSIONS_KEPT:])
    ModelVersion.objects.filter(pk__in=old).update(data=b"", sample=[])


def _read_sample(photos: Iterable[Photo]) -> tuple[list[str], surface.Sample]:
    products = {photo.key: photo.product_id for photo in sorted(photos, key=lambda photo: (photo.key, photo.pk))}
    features, views = stored_features(SURFACE, products), stored_features(VIEWS, products)
    kinds = dict(Product.objects.filter(with_ids(products.values())).values_list("pk", "kind"))
    specimens = [
        surface.Specimen(product, features[key], views[key], kinds.get(product) == Kind.TILE)
        for key, product in products.items()
    ]
    return list(products), surface.Sample.of(specimens, lambda: surface.starter_specimens(network()))
