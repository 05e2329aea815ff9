"""How far each method has come through the catalogue."""

from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef

from catalog.counting import counted_lately
from catalog.indexing.methods import SURFACE, TITLES, enabled_methods, extractor
from catalog.models import IndexJob, MethodSwitch, Photo, Product


@dataclass(frozen=True)
class Progress:
    method: str
    title: str
    on: bool
    photos: int
    waiting: int
    failed: int

    @property
    def done(self) -> int:
        return max(0, self.photos - self.waiting - self.failed)


def progress() -> list[Progress]:
    """List every method, `surface` first."""
    photos = Photo.objects.filter(role__in=Photo.SEARCHED_ROLES).count()
    counts = IndexJob.objects.values_list("method", "failed").annotate(Count("pk"))
    jobs = {(method, failed): count for method, failed, count in counts}
    enabled = enabled_methods()
    # Between being switched on and being queued, a method has no jobs and yet is not done.
    switches = MethodSwitch.objects.filter(method__in=enabled).exclude(method=SURFACE)
    unqueued = {switch.method for switch in switches if switch.backfilled != extractor(switch.method).name}
    return [
        Progress(
            method,
            title,
            on=method in enabled,
            photos=photos,
            waiting=photos if method in unqueued else jobs.get((method, False), 0),
            failed=jobs.get((method, True), 0),
        )
        for method, title in TITLES.items()
    ]


@dataclass(frozen=True)
class Backlog:
    searchable: int
    products: int
    failed_photos: int


def backlog(method: str = SURFACE) -> Backlog | None:
    """Say how many products can be found, or None when no photo waits or has failed."""
    jobs = IndexJob.objects.filter(method=method, photo__role__in=Photo.SEARCHED_ROLES, photo__product__archived=False)

    def count() -> Backlog:
        photos = Photo.objects.searchable().filter(product=OuterRef("pk"))
        unready = Product.objects.filter(~Exists(photos.exclude(jobs__method=method)), archived=False)
        waiting = unready.filter(pk__in=jobs.values("photo__product")).count()
        products = Product.objects.filter(Exists(photos)).count()
        return Backlog(products - waiting, products, jobs.filter(failed=True).count())

    return counted_lately(f"backlog-{method}", count) if jobs.exists() else None
