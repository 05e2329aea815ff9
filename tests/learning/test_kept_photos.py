from datetime import timedelta

from django.core.management import call_command
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from catalog.models import Change, Example
from operations.chores import do_due_chores
from operations.files import check_files, stored_names
from search.models import Exclusion, Mark, QueryFeatures, SearchSession
from tests.learning.staff import confirm, first, last_listed, mark, search
from tests.pictures import snapshot_of


def test_photos_expire_but_the_record_and_confirmed_crops_stay(picker, manager, products, stranger, work, settings):
    settings.QUERY_PHOTO_DAYS = 30
    assertContains(picker.get("/"), "deleted after 30 days")
    photo = snapshot_of(stranger)
    unlikely = last_listed(search(picker, photo), products)
    confirmed, excluded = confirm(picker, snapshot_of(stranger, 1), products[0]), confirm(picker, photo, unlikely)
    manager.post(f"/admin/learning/searches/{excluded.session_id}/exclude/")
    mark(picker, search(picker, photo, question="design"), "confirm", product=products[1].pk)
    SearchSession.objects.update(created_at=timezone.now() - timedelta(days=31))
    recent = search(picker, photo, question="design")
    mark(picker, recent, "confirm", product=products[1].pk)
    work()

    do_due_chores()

    assert list(stored_names("queries/")) == [recent.session.photo.name]
    assert QueryFeatures.objects.get().session == recent.session
    pictured = Example.objects.exclude(picture="")
    assert {example.source for example in pictured} == {str(confirmed.session_id), str(recent.session_id)}
    assert set(stored_names("examples/")) == {example.picture.name for example in pictured}
    assert Mark.objects.count() == 4
    assertContains(manager.get(f"/audit/{confirmed.session_id}/"), "no longer kept")
    assert picker.get(f"/searches/{confirmed.session_id}/photo.jpg").status_code == 404

    manager.post(f"/admin/learning/exclusions/{Exclusion.objects.get().pk}/lift/")
    work()
    assert first(picker, photo) == unlikely.pk


def test_a_confirmed_photo_is_for_managers_until_promoted_and_erasing_leaves_nothing(
    picker, manager, products, stranger, work, tmp_path
):
    product, photo = products[0], snapshot_of(stranger)
    round = confirm(picker, photo, product)
    example = Example.objects.get()
    address = f"/admin/learning/photos/{example.pk}.jpg"
    assert (picker.get(address).status_code, product.photos.count()) == (302, 1)
    assertContains(manager.get("/admin/learning/photos/", {"q": product.sku}), address)
    assertNotContains(manager.get("/admin/learning/photos/", {"q": products[1].sku}), address)

    content = manager.get(address).content
    call_command("backup", tmp_path / "backup.zip")
    example.picture.storage.delete(example.picture.name)
    assert check_files().missing == [example.picture.name]
    call_command("restore", tmp_path / "backup.zip", "--replace")
    for client, name in [(picker, "picker"), (manager, "manager")]:
        client.force_login(type(round.user).objects.get(username=name))
    assert (manager.get(address).content, check_files().orphaned) == (content, [])

    for _ in range(2):
        page = manager.post(f"/admin/learning/photos/{example.pk}/promote/", follow=True)
    assertContains(page, "Promoted")
    promoted = product.photos.last()
    assert (product.photos.count(), promoted.original.read()) == (2, content)
    assert Change.objects.get(model="photo", object_id=promoted.pk).username == "manager"
    promoted.delete()

    manager.post(f"/admin/learning/searches/{round.session_id}/erase/")
    mark(picker, round, "attach", sku=product.sku)
    work()
    assert [*stored_names("queries/"), *stored_names("examples/"), *QueryFeatures.objects.all()] == []
    assert [(bytes(example.data), example.withdrawn) for example in Example.objects.all()] == [(b"", True)]
    assert manager.get(address).status_code == 404
