"""Fills a data folder, and reads back what it holds. Both run inside an installation."""

import tempfile
from pathlib import Path

from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from benchmarks.rig.installation import PASSWORD
from catalog.importing.jobs import import_path
from catalog.indexing.drain import drain
from catalog.learning.versions import learn
from catalog.models import Change, Example, ModelVersion, Photo, Product, StockLine
from search import marks, sessions
from search.models import Mark, Round, SearchSession
from search.teaching import teach
from swatchfinder import demo
from tests.pictures import snapshot_of

PRODUCTS = demo.products(4)
TAUGHT = next(source for source in demo.PRODUCTS if source.design not in {product.design for product in PRODUCTS})
"""Not in the catalogue, so only what was learned can tie its photos to a product."""


def fill():
    with tempfile.TemporaryDirectory() as folder:
        import_path(demo.write_catalogue(Path(folder), len(PRODUCTS)))
    drain()
    user = User.objects.get(username="staff-1")

    def search(source, seed=0):
        return sessions.start_from_photo(sessions.new_session(user), snapshot_of(source, seed), sessions.Asked(), 256)

    round = search(PRODUCTS[0])
    marks.undo(round, user, marks.grade(round, user, round.shown[1].product_id, 1).pk)
    marks.grade(round, user, round.shown[2].product_id, -1)
    marks.reject_all(sessions.refine(round, user, sessions.Asked()), user)
    answer = search(TAUGHT).shown[-1]
    for seed in range(10):
        marks.confirm(round := search(TAUGHT, seed % 3), user, answer.product_id)
        teach(round.session)
    learn()
    # Only the live version's arrays are ever read again, and the others would triple the archive.
    ModelVersion.objects.filter(live=False).update(data=b"", sample=[])
    return answer.sku


def read():
    """Return what users stored. A later version may rename a lookup here, but must give the same answer."""

    def rows(model, *fields):
        return sorted([str(value) for value in row] for row in model.objects.values_list(*fields))

    manager = Client(SERVER_NAME="localhost")
    manager.force_login(User.objects.get(username="manager-1"))
    pages = [reverse("replay", args=[pk]) for pk in SearchSession.objects.values_list("pk", flat=True)]
    pictures = [url for photo in Photo.objects.all() for url in (photo.thumbnail_url, photo.large_url)]
    return {
        "people": [
            [user.username, user.is_staff, user.check_password(PASSWORD)] for user in User.objects.order_by("pk")
        ],
        "products": rows(Product, "sku", "name", "kind", "design__name", "price", "width_cm", "barcodes__code"),
        "stock": rows(StockLine, "product__sku", "warehouse__name", "lot", "bin", "quantity", "unit", "counted_at"),
        "photos": rows(Photo, "product__sku", "role", "sha256"),
        "changes": rows(Change, "model", "object_id", "before", "after"),
        "sessions": rows(SearchSession, "pk", "user_name", "outcome", "created_at"),
        "rounds": rows(Round, "session", "number", "question", "verdict", "ranking"),
        "marks": rows(Mark, "round__session", "user_name", "action", "grade", "sku", "rank", "undoes"),
        "examples": rows(Example, "source", "question", "answers__sku", "withdrawn"),
        "learned": list(ModelVersion.objects.filter(origin="learning").values_list("state", "lessons", "trials")),
        "live lessons": ModelVersion.objects.get(live=True).lessons,
        "statuses": sorted({manager.get(url).status_code for url in pages + pictures}),
    }
