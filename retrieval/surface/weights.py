"""Gets the pretrained weights and keeps the graph built from them."""

import hashlib
import os
import sys
import zlib
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

REPOSITORY = "facebook/dinov2-small"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
FILENAME = "model.safetensors"
SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
ADDRESS = f"https://huggingface.co/{REPOSITORY}/resolve/{REVISION}/{FILENAME}"


class ModelUnavailable(RuntimeError):
    pass


def cache_folder() -> Path:
    folder = Path(os.environ.get("SWATCHFINDER_CACHE") or user_cache_path("swatchfinder")).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def cached(name: str, make: Callable[[], bytes]) -> bytes:
    """Return a file of the model cache, making it if it is missing or damaged. A checksum ends the stored copy."""
    path = cache_folder() / name
    with FileLock(f"{path}.lock"):
        stored = path.read_bytes() if path.exists() else b""
        if len(stored) > 4 and _checksum(stored[:-4]) == stored[-4:]:
            return stored[:-4]
        content = make()
        path.write_bytes(content + _checksum(content))
        return content


def fetch_weights() -> bytes:
    if folder := os.environ.get("SWATCHFINDER_MODEL"):
        path = Path(folder).expanduser() / FILENAME
        if not path.is_file():
            raise ModelUnavailable(f"SWATCHFINDER_MODEL names {folder}, which holds no {FILENAME}. It is at {ADDRESS}")
        attempts = iter([path])
    else:
        attempts = map(_download, (False, True))
    for path in attempts:
        content = path.read_bytes()
        if hashlib.sha256(content).hexdigest() == SHA256:
            return content
    raise ModelUnavailable(f"{path} is damaged, or is another model. The right file is at {ADDRESS}")


def _download(afresh: bool) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub as hub

    try:
        if afresh or not hub.try_to_load_from_cache(REPOSITORY, FILENAME, revision=REVISION):
            # One quick try: by itself, a download retries for minutes on a network that leads nowhere.
            hub.get_hf_file_metadata(hub.hf_hub_url(REPOSITORY, FILENAME, revision=REVISION), token=False)
            print("Downloading the image model, 88 MB. Preparing it then takes a minute, once.", file=sys.stderr)
        return Path(hub.hf_hub_download(REPOSITORY, FILENAME, revision=REVISION, force_download=afresh, token=False))
    except Exception as error:
        raise ModelUnavailable(
            f"The image model could not be downloaded. On a machine with internet access, save\n  {ADDRESS}\n"
            "Copy that file to a folder here, set SWATCHFINDER_MODEL to the folder, and start again."
        ) from error


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)
