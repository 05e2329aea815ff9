from unittest.mock import Mock

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from catalog.indexing.drain import drain
from catalog.indexing.live import live_index
from catalog.indexing.snapshots import open_snapshot, write_snapshot
from catalog.models import ModelVersion, Snapshot
from retrieval import snapshot as snapshot_file
from tests.retrieval.test_index import WIDTHS, rows_of


def test_a_snapshot_is_checked_once_and_again_after_its_file_changes(monkeypatch):
    model = Mock(widths=WIDTHS)
    snapshot = write_snapshot(ModelVersion(), 0, [rows_of([1, 2, 3])], 3, model)
    monkeypatch.setattr(snapshot_file, "checksum", checksum := Mock(wraps=snapshot_file.checksum))
    assert [len(open_snapshot(snapshot, WIDTHS)) for _ in range(2)] == [3, 3]
    assert checksum.call_count == 1

    default_storage.save(snapshot.file.name, ContentFile(bytes(snapshot.file.size)))
    assert open_snapshot(snapshot, WIDTHS) is None


def test_a_snapshot_in_an_older_layout_is_replaced_while_search_goes_on(catalogue, monkeypatch):
    older = Snapshot.objects.get()
    monkeypatch.setattr(snapshot_file, "LAYOUT", snapshot_file.LAYOUT + 1)
    monkeypatch.setattr("catalog.indexing.live._loaded", {})

    assert len(live_index().index) == len(catalogue)
    drain()

    assert live_index().source.snapshot == Snapshot.objects.get().pk != older.pk
