"""Workers write a version's vectors to a file, so that web processes only have to map it."""

import shutil
import tempfile
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

from catalog.indexing.vectors import blends
from catalog.models import ModelVersion, Snapshot
from retrieval import snapshot as snapshot_file
from retrieval.index import Index, Rows
from retrieval.surface import SurfaceModel


def write_snapshot(
    version: ModelVersion, revision: int, batches: Iterable[Rows], capacity: int, model: SurfaceModel
) -> Snapshot:
    """Store the file and return its row, unsaved. Products changed after `revision` may be missing or stale."""
    with tempfile.TemporaryDirectory(dir=_local_folder(), prefix="writing-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "vectors")
        snapshot_file.write(path, batches, capacity, model.widths, blends(model))
        with path.open("rb") as file:
            name = default_storage.save(f"snapshots/{uuid.uuid4().hex}.vectors", File(file))
        checksum = snapshot_file.checksum(path)
    return Snapshot(version=version, revision=revision, file=name, checksum=checksum, photo_count=capacity)


def open_snapshot(snapshot: Snapshot, widths: dict[str, int]) -> Index | None:
    """Return None if the file is missing or damaged."""
    with suppress(FileNotFoundError):
        if _stamp(snapshot) == _checked_note().read_text(errors="replace") or _is_intact(snapshot):
            return snapshot_file.read(_local_copy(snapshot.file.name), snapshot.photo_count, widths)
    return None


def discard_damaged_snapshots() -> None:
    """Find damage done since the processes mapped the file. Without its row, they let go of it."""
    for snapshot in Snapshot.objects.all():
        if not _is_intact(snapshot):
            snapshot.delete()


def _is_intact(snapshot: Snapshot) -> bool:
    try:
        stamp = _stamp(snapshot)
        intact = snapshot_file.checksum(_local_copy(snapshot.file.name)) == snapshot.checksum
    except FileNotFoundError:
        return False
    _checked_note().write_text(stamp if intact else "")
    return intact


def _checked_note() -> Path:
    """Holds the stamp of the last file found intact, which spares each new process from reading gigabytes."""
    (note := _local_folder() / "checked").touch()
    return note


def _stamp(snapshot: Snapshot) -> str:
    status = _local_copy(snapshot.file.name).stat()
    return f"{snapshot_file.LAYOUT} {snapshot.checksum} {status.st_size} {status.st_mtime_ns}"


def _local_folder() -> Path:
    folder = settings.DATA_FOLDER / "snapshots"
    folder.mkdir(exist_ok=True)
    return folder


def _local_copy(name: str) -> Path:
    if isinstance(default_storage, FileSystemStorage):
        return Path(default_storage.path(name))
    path = _local_folder() / Path(name).name
    if not path.exists():
        with default_storage.open(name) as source, tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as copy:
            shutil.copyfileobj(source, copy)
        Path(copy.name).replace(path)
        for older in set(path.parent.glob("*.vectors")) - {path}:
            with suppress(OSError):
                older.unlink()
    return path
