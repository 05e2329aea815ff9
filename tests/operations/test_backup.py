import io
import os
import sqlite3
import zipfile
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.roles import Role, set_role
from catalog.models import Example, ModelVersion, Photo, Product, Revision
from catalog.photos.renditions import rendition_name
from operations import chores
from operations.backups.database import LEFT_BEHIND
from operations.files import stored_names
from operations.models import Chore
from search import marks, sessions
from search.models import Mark, Round, SearchSession
from search.teaching import teach
from tests.operations.stock import add_plain_product, noise
from tests.pictures import snapshot_of

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def installation():
    """Two products, a manager, a model version, and a finished search that showed a product since deleted."""
    manager = User.objects.create_user("manager", password="long enough")
    set_role(manager, Role.MANAGER)
    kept = add_plain_product("007", price=Decimal("123456789.125"), extra={"Größe": [1, None]})
    add_plain_product("B")
    gone = add_plain_product("GONE")
    for photo in Photo.objects.all():
        default_storage.save(rendition_name(photo.key, "thumbnail"), ContentFile(b"thumbnail"))
    ModelVersion.objects.create(extractor="surface:0", data=bytes(range(256)), live=True)
    query = default_storage.save("searches/query.jpg", ContentFile(b"query"))
    session = SearchSession.objects.create(user=manager, origin="photo", photo=query)
    shown = Round.objects.create(session=session, number=1, ranking=[[gone.pk, "GONE", "", gone.photos.get().key, 0.5]])
    ending = Mark.objects.create(round=shown, action="confirm", product=kept, user=manager)
    SearchSession.objects.update(ending=ending)
    gone.delete()


def every_row():
    models = set(apps.get_models(include_auto_created=True)) - {*LEFT_BEHIND, Revision}
    return {model: list(model._base_manager.order_by("pk").values()) for model in models}


def lose_everything():
    call_command("flush", interactive=False)
    for name in list(stored_names()):
        default_storage.delete(name)


def test_a_restore_brings_back_every_row_and_every_file_that_cannot_be_made_again(installation, tmp_path):
    rows, epoch = every_row(), Revision.current().epoch
    gone_id, _, _, gone_key, _ = Round.objects.get().ranking[0]
    call_command("backup", tmp_path / "backup.zip")
    lose_everything()

    call_command("restore", tmp_path / "backup.zip")

    assert every_row() == rows
    originals = {photo.original.name for photo in Photo.objects.all()}
    assert set(stored_names()) == {*originals, "searches/query.jpg", rendition_name(gone_key, "thumbnail")}
    call_command("verify")
    assert Revision.current().epoch != epoch
    assert User.objects.get().has_perm("catalog.change_product")
    assert add_plain_product("NEW").pk > gone_id


def test_a_restore_asks_before_it_discards_products(installation, tmp_path):
    call_command("backup", tmp_path / "backup.zip")
    add_plain_product("LATER")
    with pytest.raises(CommandError, match="--replace"):
        call_command("restore", tmp_path / "backup.zip")
    assert Product.objects.filter(sku="LATER").exists()

    call_command("restore", tmp_path / "backup.zip", replace=True)
    assert not Product.objects.filter(sku="LATER").exists()


@pytest.mark.parametrize("damage", [lambda data: data[:-200], lambda data: data.replace(b"queryPK", b"QUERYPK")])
def test_a_damaged_backup_changes_nothing(installation, tmp_path, damage):
    path = tmp_path / "backup.zip"
    call_command("backup", path)
    path.write_bytes(damage(path.read_bytes()))
    add_plain_product("LATER")
    rows = every_row()

    with pytest.raises(CommandError, match="damaged"):
        call_command("restore", path, replace=True)
    assert every_row() == rows


def test_a_backup_from_a_newer_version_is_refused(tmp_path):
    call_command("backup", tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as old, zipfile.ZipFile(tmp_path / "newer.zip", "w") as new:
        copy = old.extract("swatchfinder.sqlite3", tmp_path)
        with closing(sqlite3.connect(copy)) as database, database:
            database.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('catalog', '9999_later', '')")
        new.write(copy, "swatchfinder.sqlite3")

    with pytest.raises(CommandError, match="newer"):
        call_command("restore", tmp_path / "newer.zip")


def test_verify_names_missing_altered_and_orphaned_files():
    missing, altered, sound, deleted = (add_plain_product(sku).photos.get().original.name for sku in "ABCD")
    default_storage.delete(missing)
    default_storage.save(altered, ContentFile(b"something else"))
    Product.objects.get(sku="D").delete()
    report = io.StringIO()

    with pytest.raises(CommandError, match="1 missing, 1 altered, 1 orphaned"):
        call_command("verify", stdout=report)

    assert report.getvalue().splitlines() == [
        f"missing: {missing} (A)",
        f"altered: {altered} (B)",
        f"orphaned: {deleted}",
    ]
    assert sound not in report.getvalue()


def test_verify_finds_an_altered_search_photo_and_an_altered_crop_of_it(catalogue):
    user = User.objects.create_user("staff")
    shown = sessions.start_from_photo(sessions.new_session(user), snapshot_of(next(iter(catalogue))), sessions.Asked())
    marks.confirm(shown, user, shown.shown[0].product_id)
    teach(shown.session)
    call_command("verify")
    for photo in (SearchSession.objects.get().photo, Example.objects.get().picture):
        default_storage.save(photo.name, ContentFile(noise("another")))
    with pytest.raises(CommandError, match="0 missing, 2 altered"):
        call_command("verify")


def test_only_old_orphans_are_deleted():
    kept = add_plain_product("A").photos.get().original.name
    old, young = (default_storage.save(f"originals/{name}.jpg", ContentFile(b"x")) for name in ("old", "young"))
    for name in (kept, old):
        os.utime(default_storage.path(name), (0, 0))
    call_command("verify", delete_orphans=True)
    assert set(stored_names()) == {kept, young}


@pytest.fixture
def backups(settings, tmp_path):
    settings.BACKUP_FOLDER, settings.BACKUPS_KEPT = tmp_path / "backups", 2
    settings.BACKUP_FOLDER.mkdir()
    for name in ("by-hand", "swatchfinder-scheduled-20200101T000000Z", "swatchfinder-scheduled-20210101T000000Z"):
        (settings.BACKUP_FOLDER / f"{name}.zip").touch()
    return settings.BACKUP_FOLDER


def test_scheduled_backups_come_when_due_and_the_newest_are_kept(backups):
    chores.do_due_chores()
    by_hand, older, newest = sorted(backups.iterdir())
    assert (by_hand.stem, older.stem[-16:-12]) == ("by-hand", "2021")
    assert zipfile.is_zipfile(newest)

    newest.unlink()
    chores.do_due_chores()
    assert len(list(backups.iterdir())) == 2


def test_no_backup_is_discarded_while_an_original_is_damaged(backups):
    default_storage.save(add_plain_product("A").photos.get().original.name, ContentFile(b"rot"))
    chores.do_due_chores()
    assert len(list(backups.iterdir())) == 4


def test_a_failed_backup_shows_on_the_status_page_and_is_tried_again_soon(settings, admin_client):
    settings.BACKUP_FOLDER = Path(__file__) / "not-a-folder"
    chores.do_due_chores()
    assert "The last scheduled backup failed" in admin_client.get("/admin/operations/chore/").text
    assert Chore.objects.get(name="backup").due_at <= timezone.now() + chores.RETRY
