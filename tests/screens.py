"""What every screen must pass in a browser."""

from axe_playwright_python.sync_playwright import Axe


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    assert [(found["id"], found["nodes"]) for found in violations if found["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
