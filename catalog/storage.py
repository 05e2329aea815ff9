"""Local file storage in which a file is either whole or absent."""

import filecmp
import os
import shutil
import tempfile
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage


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
