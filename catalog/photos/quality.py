"""Which photos will serve a search badly, and which products have no better one."""

from django.core.cache import cache
from django.db.models import Exists, OuterRef, Q, QuerySet

from catalog.ids import newest_id, with_ids
from catalog.indexing.methods import SURFACE
from catalog.models import IndexJob, Photo, Product, Revision, Touch
from catalog.models.revisions import touch
from catalog.photos.renditions import read_picture
from retrieval.photos import PhotoError, Picture
from retrieval.sharpness import is_blurred

SMALLEST_USEFUL_SIDE = 200
FEW = 2000
MANY = "many"
JUDGED_A_STEP = 16


def weakness(picture: Picture) -> str:
    """Say what is wrong with a picture, if anything, in words that follow its name."""
    if min(picture.width, picture.height) < SMALLEST_USEFUL_SIDE:
        return f"is tiny ({picture.width} × {picture.height} pixels). Use one of {SMALLEST_USEFUL_SIDE} a side or more."
    return "looks blurred. A sharp photo is found more reliably." if is_blurred(picture.rgb) else ""


def judge_photos() -> bool:
    """Find out which of a few new photos are blurred. It is done in the background, so that no import waits for it."""
    photos = list(Photo.objects.filter(blurred=None)[:JUDGED_A_STEP])
    for photo in photos:
        try:
            blurred = is_blurred(read_picture(photo).rgb)
        except (PhotoError, FileNotFoundError):
            blurred = False  # Indexing reports it.
        Photo.objects.filter(pk=photo.pk, key=photo.key, blurred=None).update(blurred=blurred)
        if blurred:
            touch([photo.product_id])
    return bool(photos)


def lacking_a_usable_photo() -> Q:
    """A filter on products. A usable photo is searched, is neither tiny nor blurred, and has not failed indexing."""
    usable = Photo.objects.filter(
        ~Exists(IndexJob.objects.filter(photo=OuterRef("pk"), method=SURFACE, failed=True)),
        ~Q(blurred=True),
        product=OuterRef("pk"),
        role__in=Photo.SEARCHED_ROLES,
        width__gte=SMALLEST_USEFUL_SIDE,
        height__gte=SMALLEST_USEFUL_SIDE,
    )
    return Q(~Exists(usable))


def to_photograph() -> QuerySet[Product]:
    """Many are quick to find. When they are few, remember them, and look again only at products changed since."""
    lacking = Product.objects.filter(lacking_a_usable_photo(), archived=False)
    revision, newest = Revision.current(), newest_id(Product)
    key, suspects = f"to-photograph-{revision.epoch}", lacking
    if (known := cache.get(key)) == MANY:
        return lacking
    if known:
        touched = Touch.objects.filter(revision__gt=known["revision"]).values("product_id")
        suspects = lacking.filter(with_ids(known["ids"]) | Q(pk__in=touched) | Q(pk__range=(known["newest"], newest)))
    ids = list(suspects.order_by().values_list("pk", flat=True)[: FEW + 1])
    if len(ids) > FEW:
        cache.set(key, MANY, 600)
        return lacking
    cache.set(key, {"ids": ids, "revision": revision.number, "newest": newest}, 600)
    return Product.objects.filter(with_ids(ids))
