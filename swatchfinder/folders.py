"""Where an installation keeps its files."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def data_folder() -> Path:
    return Path(os.environ.get("SWATCHFINDER_DATA") or user_data_path("swatchfinder")).expanduser().resolve()


def demo_folder() -> Path:
    folder = data_folder()
    return folder.with_name(f"{folder.name}-demo")


def secret_key(folder: Path) -> str:
    """Return the folder's secret key, which is made on first use."""
    path = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
