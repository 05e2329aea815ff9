"""Fills the demo's own data folder."""

from pathlib import Path

from django.conf import settings

from catalog.importing.jobs import import_path
from catalog.indexing.work import wake_worker
from catalog.models import Import
from swatchfinder.demo.files import SAMPLES, write_catalogue, write_samples


def samples_folder() -> Path:
    return settings.DATA_FOLDER / "sample-photos"


def sample_paths() -> list[Path]:
    return sorted(samples_folder().glob("sample-*.jpg"))


def is_loaded() -> bool:
    """Once is enough: what a visitor changes, deletes or reverts afterwards stays so."""
    return Import.objects.filter(state__in=[Import.State.DONE, Import.State.REVERTING, Import.State.REVERTED]).exists()


def load_demo() -> None:
    """Safe to interrupt: the next start imports what is still missing."""
    if not is_loaded() or len(sample_paths()) < len(SAMPLES):
        write_samples(samples_folder())
    if not is_loaded():
        job = import_path(write_catalogue(settings.DATA_FOLDER / "demo-catalogue"))
        if job.error or job.refused_rows:
            raise RuntimeError(job.error or job.refused_rows[0].message)
        wake_worker()
