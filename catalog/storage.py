"""Stored files: each is whole or absent, and its name says what it should hold."""

import filecmp
import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

DIGEST = re.compile(r"^[0-9a-f]{64}$|(?<=-)[0-9a-f]{32}$")
"""An original is named by its SHA-256. The name of another photo ends in a hyphen and the first half of it."""


def save_jpeg(stem: str, content: bytes) -> str:
    """Store a photo that belongs to one row, and so cannot be named by its content alone. Return its name."""
    return default_storage.save(f"{stem}-{hashlib.sha256(content).hexdigest()[:32]}.jpg", ContentFile(content))


def is_intact(name: str, chunks: Iterable[bytes]) -> bool:
    """Read a file to its end. One whose name holds a digest must still have it."""
    digest, promised = hashlib.sha256(), DIGEST.search(PurePosixPath(name).stem)
    for chunk in chunks:
        digest.update(chunk)
    return not promised or digest.hexdigest().startswith(promised[0])


class AtomicFileStorage(FileSystemStorage):
    """Names derive from content, so saving under a name that exists replaces the file, as S3 does."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: File) -> str:
        target = Path(self.path(name))
        target.parent.mkdir(parents=True, exist_ok=True)
        descriptor, partial = tempfile.mkstemp(dir=target.parent, suffix=".partial")
        try:
            with os.fdopen(descriptor, "wb") as file:
                content.seek(0)
                shutil.copyfileobj(content, file)
                file.flush()
                os.fsync(file.fileno())
            Path(partial).replace(target)
        except PermissionError:
            # Windows does not replace a file that is being read, which matters only if it differs.
            if not filecmp.cmp(partial, target, shallow=False):
                raise
        finally:
            Path(partial).unlink(missing_ok=True)
        return name
