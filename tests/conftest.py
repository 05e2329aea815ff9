import shutil

import pytest
from playwright.sync_api import sync_playwright

from swatchfinder import demo
from tests.pictures import fill_catalogue

QUIET_CHROMIUM = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(autouse=True)
def empty_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture
def catalogue(db):
    """Six searchable products, fabrics and tiles, each keyed by the demo product that pictures it."""
    sources = demo.products(6)
    return dict(zip(sources, fill_catalogue(sources), strict=True))


@pytest.fixture(scope="session")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    with sync_playwright() as playwright:
        if not path and not shutil.which(playwright.chromium.executable_path):
            pytest.skip("Browser tests need Chromium: install it, or run `uv run playwright install chromium`.")
        yield playwright.chromium.launch(executable_path=path, args=QUIET_CHROMIUM)
