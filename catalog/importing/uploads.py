"""Keeps uploaded files until their import ends.

A file arrives and is stored in parts, so that no request is large and any worker can read it from the storage.
"""

import functools
import io
from typing import IO, Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Count, Sum

from catalog.importing import limits
from catalog.importing.limits import Refusal
from catalog.models import Import, ImportFile

PART_BYTES = 8 * 2**20


def receive(job: Import, name: str, size: int, content: IO[bytes], offset: int = 0) -> None:
    """Store all or some of a file of `size` bytes, from an offset at which a part begins. Sending it again is safe."""
    limits.check_bytes(name, size, limits.MAX_UPLOAD_BYTES)
    if len(name) > 500 or offset % PART_BYTES or not 0 <= offset <= size:
        raise Refusal("The upload is malformed. Start it again.")
    file, _ = job.files.get_or_create(name=name, defaults={"size": size})
    while offset < file.size and (part := content.read(min(PART_BYTES, file.size - offset))):
        default_storage.save(_part_name(file, offset // PART_BYTES), ContentFile(part))
        offset += PART_BYTES


def check_totals(job: Import) -> None:
    totals = job.files.aggregate(count=Count("pk"), size=Sum("size", default=0))
    limits.check_count("files", totals["count"], limits.MAX_FILES)
    limits.check_bytes("The upload", totals["size"], limits.MAX_UPLOAD_BYTES)


def discard(job: Import) -> None:
    for file in job.files.all():
        for part in range(-(-file.size // PART_BYTES)):
            default_storage.delete(_part_name(file, part))
    job.files.all().delete()


def open_upload(file: ImportFile) -> IO[bytes]:
    return io.BufferedReader(_Parts(file))


def _part_name(file: ImportFile, part: int) -> str:
    return f"imports/{file.job_id}-{file.pk}.{part}"


def _read_part(file: ImportFile, part: int) -> bytes:
    with default_storage.open(_part_name(file, part)) as stored:
        return stored.read()


class _Parts(io.RawIOBase):
    """Reads the parts as one file."""

    def __init__(self, file: ImportFile) -> None:
        self._file, self._position = file, 0
        # S3 downloads a whole part for any read, and a ZIP is read in many small pieces.
        self._content = functools.lru_cache(maxsize=2)(functools.partial(_read_part, file))

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._file.size)[whence]
        if position < 0:
            raise OSError("The file is too short.")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._file.size:
            return 0
        part, offset = divmod(self._position, PART_BYTES)
        if not (data := self._content(part)[offset : offset + len(buffer)]):
            raise OSError("the upload is incomplete")
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
