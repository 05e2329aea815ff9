"""Installs Swatchfinder outside the checkout, and checks that it serves with its styles and finds a product."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urljoin

import requests

from benchmarks.rig.installation import PASSWORD, ROOT, Installation, address
from benchmarks.rig.processes import Process, free_port, wait_until
from retrieval.photos import encode_jpeg
from swatchfinder import demo


def run(*command, **options):
    subprocess.run([str(word) for word in command], check=True, **options)


def install(folder, source, python):
    """Return the installed command. Versions are resolved afresh, as they are for a user."""
    if not source:
        run("uv", "build", "-q", "--out-dir", folder, ROOT)
        [source] = folder.glob("*.whl")
    run("uv", "venv", "-q", "--python", python, "environment", cwd=folder)
    run("uv", "pip", "install", "-q", "--python", "environment", source, cwd=folder)
    return folder / "environment" / "bin" / "swatchfinder"


def send(browser, url, files=None, **fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(url).text)[1]
    reply = browser.post(url, fields | {"csrfmiddlewaretoken": token}, files=files)
    reply.raise_for_status()
    return reply.text


def check_assets(browser, url):
    assets = set(re.findall(r'(?:href|src)="(/static/[^"#]+)', browser.get(url).text))
    assert any(asset.endswith(".css") for asset in assets), f"{url} has no styles."
    for asset in assets:
        browser.get(urljoin(url, asset)).raise_for_status()


def check_site(server, product):
    site, photo = address(server), {"photo": encode_jpeg(demo.photograph(product, 1))}
    link = wait_until(lambda: re.search(r"http://\S+/accounts/first/\S+", server.output()), "the first link")[0]

    def is_first():
        first = re.search(r'class="sku">([^<\s]+)', send(browser, site, photo))
        return first and first[1] == product.sku

    with requests.Session() as browser:
        browser.trust_env = False
        send(browser, link, username="first", password1=PASSWORD, password2=PASSWORD)
        for path in ("/", "/admin/"):
            check_assets(browser, site + path)
        wait_until(is_first, f"{product.sku} to be found", seconds=600, every=5)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", help="a git URL or a wheel's full path (default: build the wheel)")
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--demo", action="store_true", help="serve the whole demo, in place of four products")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, port = Path(name), free_port()
        command = install(folder, options.source, options.python)
        outside = {"cwd": folder, "env": Installation(folder, PYTHONPATH="").environment}
        if not options.demo:
            run(command, "import", demo.write_catalogue(folder / "goods", 4), "--no-wait", **outside)
        serve = [command, "serve", "--port", port, *(["--demo"] if options.demo else [])]
        with Process(serve, folder / "serve.log", port, **outside) as server:
            try:
                check_site(server, demo.SAMPLES[0] if options.demo else demo.products(4)[0])
            finally:
                print(server.output())
    print("It serves with its styles and finds a product.")


if __name__ == "__main__":
    main()
