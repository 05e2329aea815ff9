import io

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.urls import reverse
from PIL import ExifTags, Image
from pytest_django.asserts import assertContains, assertNotContains

from catalog.indexing.jobs import run_batch
from catalog.models import Change, IndexJob, Photo, Product
from catalog.photos.quality import judge_photos, to_photograph
from catalog.photos.services import add_photo
from retrieval.photos import encode_jpeg
from tests.admin.pages import PRODUCTS, checks, page_of, upload
from tests.people import submit


def plain_cloth():
    """One colour under a lamp, with a little sensor noise."""
    shading = np.linspace(0.7, 1, 320)[:, None, None] * np.array([90, 130, 200])
    return encode_jpeg((shading + np.random.default_rng(0).normal(0, 1, (320, 320, 3))).astype(np.uint8))


def test_a_new_product_takes_several_photos(manager):
    files = [upload(checks()), upload(checks(352))]
    submit(manager, f"{PRODUCTS}add/", sku="CH-1", kind="fabric", new_photos=files, new_role="close-up")
    assert list(Photo.objects.values_list("role", "added_by__username")) == [("close-up", "manager")] * 2
    assert IndexJob.objects.filter(method="surface").count() == Change.objects.filter(model="photo").count() == 2


def test_a_refused_file_names_its_cause_and_nothing_is_stored(manager, tweed, settings):
    files = [upload(checks()), upload(b"%PDF-1.7", "sheet.jpg")]
    page = submit(manager, page_of(tweed), name="Changed", new_photos=files)
    assertContains(page, "sheet.jpg: The file is not an image")
    assert not Photo.objects.exists() and not settings.MEDIA_ROOT.exists()
    assert Product.objects.get().name == tweed.name


@pytest.mark.parametrize(
    ("content", "warnings"),
    [(checks(), []), (plain_cloth(), []), (checks(blur=4), ["looks blurred"]), (checks(96), ["is tiny"])],
    ids=["sharp", "plain", "blurred", "tiny"],
)
def test_a_weak_photo_is_kept_with_a_warning(manager, tweed, content, warnings):
    page = submit(manager, page_of(tweed), new_photos=upload(content))
    assert [words for words in ("looks blurred", "is tiny") if words in page.text] == warnings
    assert tweed.photos.count() == 1


def test_served_pictures_carry_no_position_and_the_original_keeps_it(manager, tweed):
    exif = Image.Exif()
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N", ExifTags.GPS.GPSLatitude: (51.0, 30.0, 0.0)}
    Image.open(io.BytesIO(checks())).save(file := io.BytesIO(), "JPEG", exif=exif, xmp=b"<exif:GPSLatitude/>")
    submit(manager, page_of(tweed), new_photos=upload(file.getvalue()))
    photo = tweed.photos.get()
    with default_storage.open(photo.original.name) as original:
        assert original.read() == file.getvalue()
    assert Image.open(file).getexif().get_ifd(ExifTags.IFD.GPSInfo)
    for url in (photo.thumbnail_url, photo.large_url, reverse("admin:catalog_photo_uncropped", args=[photo.pk])):
        served = manager.get(url).getvalue()
        assert not Image.open(io.BytesIO(served)).getexif() and b"GPS" not in served
    for url in (page_of(tweed), page_of(photo), "/admin/catalog/photo/", "/admin/catalog/change/"):
        assertNotContains(manager.get(url), "originals/")


def test_cropping_indexes_the_photo_again(manager, tweed):
    photo = add_photo(tweed, checks())
    IndexJob.objects.all().delete()
    assertContains(submit(manager, page_of(photo), right=5, bottom=5), "too small")
    submit(manager, page_of(photo), left=50)
    cropped = tweed.photos.get()
    assert Image.open(io.BytesIO(manager.get(cropped.thumbnail_url).getvalue())).size == (160, 320)
    assert cropped.jobs.filter(method="surface").exists()
    assert Change.objects.get(action="changed").after == {"crop": "0.5,0,1,1"}
    assertContains(submit(manager, page_of(photo), top="high"), "from 0 to 100")
    submit(manager, page_of(photo), whole="")
    assert tweed.photos.get().crop == ""


def test_a_photo_that_waits_for_indexing_can_be_removed(manager, tweed):
    first, _ = add_photo(tweed, checks()), add_photo(tweed, checks(352))
    manager.post(reverse("admin:catalog_photo_delete", args=[first.pk]), {"post": "yes"})
    submit(manager, page_of(tweed), photos__0__DELETE="on")
    assert not Photo.objects.exists()
    assert Change.objects.filter(action="deleted", product=tweed).count() == 2


def test_the_list_to_photograph_follows_the_catalogue(tweed):
    def skus():
        return [product.sku for product in to_photograph()]

    add_photo(tweed, checks(352), role="label"), add_photo(tweed, checks(96))
    assert skus() == ["TW-204"]
    Product.objects.create(sku="ZZ", kind="tile")
    good = add_photo(tweed, checks())
    assert skus() == ["ZZ"]
    default_storage.delete(good.original.name)
    run_batch(IndexJob.Priority.UPLOAD)
    assert skus() == ["TW-204", "ZZ"]


def test_a_blurred_photo_is_not_usable_unless_a_manager_says_so(manager, tweed):
    photo = add_photo(tweed, checks(blur=4))
    add_photo(Product.objects.create(sku="SHARP", kind="tile"), checks())
    assert not to_photograph()
    assert judge_photos() and not judge_photos()
    assert list(to_photograph()) == [tweed]
    submit(manager, page_of(photo), blurred="false")
    assert not judge_photos() and not to_photograph()


def test_photographing_goes_to_the_next_product_once_the_photo_is_sharp(manager, tweed):
    following = Product.objects.create(sku="TW-310", kind="fabric")
    url = reverse("admin:catalog_photograph", args=[tweed.pk])
    assertContains(manager.get(reverse("admin:catalog_to_photograph")), url)
    assertContains(manager.post(url, {"photo": upload(b"text")}, follow=True), "not an image")
    warned = manager.post(url, {"photo": upload(checks(blur=4))}, follow=True)
    assertContains(warned, "Keep it and go on")
    done = manager.post(warned.redirect_chain[-1][0], {"photo": upload(checks(), "sharp.jpg")}, follow=True)
    assert done.context["product"] == following
    assert [photo.filename for photo in tweed.photos.all()] == ["sharp.jpg"]
