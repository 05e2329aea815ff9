"""People who use the site through its forms, and the ledger of what the site told them was saved."""

import random
import re
import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import requests

from benchmarks.rig.goods import picture
from benchmarks.rig.installation import PASSWORD
from benchmarks.rig.processes import wait_until

PATIENCE_SECONDS = 180

Task = Callable[[threading.Event], object]
"""Work to repeat. The event is set when it is time to stop."""


@dataclass
class Ledger:
    marks: list[str] = field(default_factory=list)
    """Tokens."""
    photos: list[str] = field(default_factory=list)
    """SKUs, each of which was given one photo."""
    in_flight: list[tuple[str, str]] = field(default_factory=list)
    """What is being sent just now, and to which site."""
    errors: list[str] = field(default_factory=list)
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))


class Person:
    """Sends a form again, unchanged, until it is answered, as the screen does. Each failure goes into the ledger."""

    def __init__(self, name: str, sites: list[str], ledger: Ledger) -> None:
        self.sites, self.ledger, self.chance = sites, ledger, random.Random(name)
        self.browser = requests.Session()
        self.browser.trust_env = False
        self.send("page", "/accounts/login/")
        self.send("sign-in", "/accounts/login/", {"username": name, "password": PASSWORD}, 302)

    def send(self, what: str, path: str, form: Any = None, status: int = 200, **options: Any) -> requests.Response:
        def attempt() -> list[requests.Response]:
            headers = {"X-CSRFToken": self.browser.cookies.get("csrftoken", "")} | options.get("headers", {})
            request = options | {"headers": headers, "data": form, "allow_redirects": False, "timeout": 60}
            began, site = time.monotonic(), self.chance.choice(self.sites)
            self.ledger.in_flight.append((what, site))
            try:
                response = self.browser.request("GET" if form is None else "POST", site + path, **request)
            except requests.RequestException as error:
                self.ledger.errors.append(f"{what}: {type(error).__name__}")
                return []
            finally:
                self.ledger.in_flight.remove((what, site))
            if response.status_code != status:
                self.ledger.errors.append(f"{what}: {response.status_code}")
                if response.status_code < 500:
                    raise RuntimeError(f"{path} answered {response.status_code}: {response.text[:300]}")
                return []
            self.ledger.seconds[what].append(time.monotonic() - began)
            return [response]

        return wait_until(attempt, f"an answer from {path}", PATIENCE_SECONDS, every=0.5)[0]

    def search(self, photo: bytes) -> str:
        """Return the path of the first round."""
        form = {"question": "exact", "token": uuid.uuid4()}
        return self.send("search", "/", form, 302, files={"photo": ("photo.jpg", photo)}).headers["Location"]

    def look(self, round_path: str) -> list[str]:
        """Open a round with its first pictures, and return the ids of the products that can be marked."""
        page = self.send("results", round_path).text
        for path in list(dict.fromkeys(re.findall(r"/pictures/thumbnail/\w+\.jpg", page)))[:4]:
            self.send("picture", path)
        return list(dict.fromkeys(re.findall(r"[?;&]product=(\d+)", page)))

    def mark(self, round_path: str, **fields: str) -> None:
        token = uuid.uuid4().hex
        self.send("mark", f"{round_path}mark/", fields | {"token": token}, headers={"HX-Request": "true"})
        self.ledger.marks.append(token)

    def find(self, sku: str, pause: Callable[[], object]) -> None:
        """One whole search: a photo, three marks, a refine and, half the time, "This is it"."""
        first = self.search(picture(sku))
        if not (products := self.look(first)):
            raise RuntimeError(f"A search for {sku} found nothing.")
        for place, product in enumerate(products[:3]):
            pause()
            self.mark(first, action="grade", product=product, grade="-1" if place else "1")
        pause()
        second = self.send("refine", f"{first}refine/", {"token": uuid.uuid4()}, 302).headers["Location"]
        products = self.look(second)
        pause()
        if self.chance.random() < 0.5:
            self.mark(second, action="confirm", product=products[0])

    def upload(self, product_id: int, sku: str) -> None:
        files = {"photo": (f"{sku}.jpg", picture(sku))}
        self.send("upload", f"/admin/catalog/product/{product_id}/photograph/", {}, 302, files=files)
        self.ledger.photos.append(sku)

    def import_zip(self, content: bytes) -> None:
        """Upload, wait for the preview, and press Import."""
        files = {"files": ("delivery.zip", content)}
        page = self.send("import", "/admin/catalog/import/add/", {}, 302, files=files).headers["Location"]
        wait_until(lambda: 'value="start"' in self.send("page", page).text, "the preview", PATIENCE_SECONDS, 0.5)
        self.send("import", f"{page}act/", {"do": "start"}, 302)


@contextmanager
def repeating(tasks: list[Task], seconds: float) -> Iterator[None]:
    """Repeat each task in a thread until the block ends, and for `seconds` at most. A task's failure is raised."""
    done, deadline, failures = threading.Event(), time.monotonic() + seconds, []

    def repeat(task: Task) -> None:
        try:
            while not done.is_set() and time.monotonic() < deadline:
                task(done)
        except Exception as error:
            failures.append(error)

    threads = [threading.Thread(target=repeat, args=[task], daemon=True) for task in tasks]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        done.set()
    for thread in threads:
        thread.join()
    if failures:
        raise failures[0]
