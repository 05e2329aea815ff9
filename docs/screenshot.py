"""Remakes docs/screenshot.jpg from a running `swatchfinder serve --demo`.

uv run python docs/screenshot.py http://127.0.0.1:8000 USERNAME
"""

import argparse
import getpass
import io
import shutil
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.sync_api import Browser, sync_playwright

from retrieval.photos import encode_jpeg
from swatchfinder import demo

MARGIN = 36


def results(browser: Browser, site: str, login: tuple[str, str], sample: int, width: int) -> Image.Image:
    page = browser.new_page(viewport={"width": width, "height": 844}, has_touch=width < 500)
    page.goto(site)
    page.fill("[name=username]", login[0])
    page.fill("[name=password]", login[1])
    page.keyboard.press("Enter")
    page.wait_for_load_state("networkidle")
    photo = encode_jpeg(demo.photograph(demo.SAMPLES[sample - 1], sample), 90)
    page.set_input_files(".choose input", {"name": "sample.jpg", "mimeType": "image/jpeg", "buffer": photo})
    page.wait_for_selector(".card")
    page.wait_for_timeout(3000)
    return Image.open(io.BytesIO(page.screenshot()))


def side_by_side(screens: list[Image.Image]) -> Image.Image:
    size = (MARGIN + sum(screen.width + MARGIN for screen in screens), screens[0].height + 2 * MARGIN)
    canvas, left = Image.new("RGB", size, "#2b2b2b"), MARGIN
    for screen in screens:
        corners = Image.new("L", (4 * screen.width, 4 * screen.height))
        ImageDraw.Draw(corners).rounded_rectangle((0, 0, *corners.size), 72, 255)
        canvas.paste(screen, (left, MARGIN), corners.reduce(4))
        left += screen.width + MARGIN
    return canvas


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site")
    parser.add_argument("username")
    options = parser.parse_args()
    login = (options.username, getpass.getpass())
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        screens = [results(browser, options.site, login, sample, width) for sample, width in [(6, 1360), (3, 390)]]
    side_by_side(screens).save(Path(__file__).with_suffix(".jpg"), quality=82, optimize=True)


if __name__ == "__main__":
    main()
