from unittest.mock import Mock

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from catalog.indexing.snapshots import open_snapshot, write_snapshot
from catalog.models import ModelVersion
from retrieval import snapshot as snapshot_file
from tests.retrieval.test_index import WIDTHS, rows_of


def test_a_snapshot_is_checked_once_and_again_after_its_file_changes(monkeypatch):
    snapshot = write_snapshot(ModelVersion(), 0, [rows_of([1, 2, 3])], 3, WIDTHS)
    monkeypatch.setattr(snapshot_file, "checksum", checksum := Mock(wraps=snapshot_file.checksum))
    assert [len(open_snapshot(snapshot, WIDTHS)) for _ in range(2)] == [3, 3]
    assert checksum.call_count == 1

    default_storage.save(snapshot.file.name, ContentFile(bytes(snapshot.file.size)))
    assert open_snapshot(snapshot, WIDTHS) is None
