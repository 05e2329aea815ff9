import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.urls import reverse
from pytest_django.asserts import assertContains

from catalog.indexing.jobs import run_batch
from catalog.indexing.live import live_index
from catalog.indexing.methods import enabled_methods
from catalog.indexing.queue import backfill
from catalog.models import IndexJob, Photo
from catalog.photos.services import add_photo
from tests.admin.pages import checks
from tests.operations.stock import add_plain_product
from tests.people import person, signed_in


def test_a_failure_is_shown_and_can_be_retried(manager, tweed):
    original = add_photo(tweed, checks()).original.name
    default_storage.delete(original)
    run_batch(IndexJob.Priority.UPLOAD)
    assertContains(manager.get(reverse("admin:catalog_indexjob_changelist")), "The original file is missing.")
    assertContains(manager.get(reverse("admin:catalog_indexing_status")), "0 of 1 products searchable")

    default_storage.save(original, ContentFile(checks()))
    assertContains(manager.post(reverse("admin:catalog_indexing_retry"), follow=True), "No photo has failed")
    run_batch(IndexJob.Priority.UPLOAD)
    assertContains(manager.get(reverse("admin:catalog_indexing_status")), "1 indexed, 0 waiting, 0 failed")


def test_only_an_administrator_switches_a_method_and_sees_it_fill(manager, tweed):
    owner, url = signed_in(person("administrator")), reverse("admin:catalog_method_switch", args=["rcd"])
    assert manager.post(url, {"turn": "off"}).status_code == 403
    assert owner.post(reverse("admin:catalog_method_switch", args=["surface"]), {"turn": "off"}).status_code == 404
    owner.post(url, {"turn": "off"})
    add_photo(tweed, checks())
    assert "rcd" not in enabled_methods()

    assertContains(owner.post(url, {"turn": "on"}, follow=True), ">rcd · 0 of 1 photos")
    backfill()
    run_batch(IndexJob.Priority.PUBLISHED, ["rcd"])
    assertContains(owner.get(reverse("admin:catalog_methods")), ">rcd · 1 of 1 photos")


def test_the_published_methods_stop_above_their_limit_and_resume_below_it(manager, tweed, settings):
    add_plain_product("A"), add_plain_product("B")
    backfill()
    settings.PUBLISHED_METHOD_PHOTOS = 1

    backfill()

    assert enabled_methods() == ["surface"]
    assert not IndexJob.objects.filter(method="rcd").exists()
    assertContains(manager.get(reverse("admin:catalog_methods")), "more than 1 photos")
    with pytest.raises(CommandError, match="limited to 1 photos"):
        live_index("rcd")
    settings.PUBLISHED_METHOD_PHOTOS = 10
    backfill()
    assert IndexJob.objects.filter(method="rcd").count() == Photo.objects.count()
