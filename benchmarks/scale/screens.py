"""What people do on the site. Each function prepares, untimed, and returns the part to time."""

import re
import uuid
from collections.abc import Callable
from functools import partial

from benchmarks.rig.people import Person

Action = Callable[[], object]
Screen = Callable[[Person, bytes], Action]

TRAINING_TURNS = 8
"""Half ask about an earlier search, if one is left, and half about a pair, which takes several rankings."""
ADMIN_PAGES = {
    "first page": "",
    "products": "catalog/product/",
    "products, page 10": "catalog/product/?p=10",
    "products by name": "catalog/product/?o=3",
    "search, a SKU": "catalog/product/?q=SKU-000777",
    "search, a barcode": "catalog/product/?q=5000000000777",
    "search, a common word": "catalog/product/?q=teal",
    "search, two words": "catalog/product/?q=teal+tweed",
    "search, no match": "catalog/product/?q=zebra",
    "filter, kind": "catalog/product/?kind__exact=tile",
    "filter, supplier": "catalog/product/?supplier=Supplier+7",
    "filter, archived": "catalog/product/?status=archived",
    "filter, out of stock": "catalog/product/?lacks=stock",
    "filter, common extra": "catalog/product/?attribute=Origin&value=Italy",
    "filter, rare extra": "catalog/product/?attribute=Batch&value=B000777",
    "to photograph": "catalog/product/to-photograph/",
    "photos": "catalog/photo/",
    "stock": "catalog/stockline/",
    "stock, a lot": "catalog/stockline/?q=L000777",
    "designs": "catalog/design/",
    "history": "catalog/change/",
    "history of a product": "catalog/change/?product=777",
    "failures": "catalog/indexjob/",
    "likenesses": "catalog/likeness/",
    "imports": "catalog/import/",
    "indexing counts": "catalog/indexjob/status/",
    "learning": "learning/",
    "quality": "learning/quality/",
    "quality, a year": "learning/quality/?span=a+year",
    "confirmed photos": "learning/photos/",
    "status": "operations/chore/",
}


def show(person: Person, path: str, form: dict[str, str], **options: object) -> str:
    """Send a form and fetch the cards, as a browser does. Return the round's path."""
    round_path = person.send("form", path, form | {"token": uuid.uuid4()}, 302, **options).headers["Location"]
    if "/compare/1/" not in person.send("results", round_path).text:
        raise RuntimeError(f"{path} with {form} showed no results.")
    return round_path


def search(person: Person, photo: bytes, **form: str) -> Action:
    return partial(show, person, "/", form, files={"photo": ("photo.jpg", photo)})


def refine(person: Person, photo: bytes, **form: str) -> Action:
    first = search(person, photo, **form)()
    for place, product in enumerate(_products(person, first)[:4]):
        person.mark(first, action="grade", product=product, grade="-1" if place % 2 else "1")
    return partial(show, person, f"{first}refine/", {})


def mark(person: Person, photo: bytes) -> Action:
    first = search(person, photo)()
    return partial(person.mark, first, action="grade", product=_products(person, first)[0], grade="1")


def training(person: Person, photo: bytes) -> Action:
    def skip_turns() -> None:
        for _ in range(TRAINING_TURNS):
            [turn] = re.findall(r'name="turn" value="(\d+)"', person.send("page", "/training/").text)
            person.send("form", "/training/", {"turn": turn, "choice": "skip"}, 302)

    return skip_turns


def typed(words: str) -> Screen:
    return lambda person, photo: partial(show, person, "/", {"q": words})


def page(path: str) -> Screen:
    return lambda person, photo: partial(person.send, "page", path)


def page_of_a_round(path: str) -> Screen:
    return lambda person, photo: partial(person.send, "page", search(person, photo)() + path)


def _products(person: Person, round_path: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"[?;&]product=(\d+)", person.send("results", round_path).text)))


SEARCHES: dict[str, Screen] = {
    "search, exact": search,
    **{f"search, {question}": partial(search, question=question) for question in ("design", "colour", "substitute")},
    "search, kind (half the photos are of the other)": partial(search, kind="tile"),
    "search, in stock": partial(search, in_stock="on"),
    "search, a 1% attribute": partial(search, composition="wool"),
    "refine": refine,
    "refine, design": partial(refine, question="design"),
    "refine, a 1% attribute": partial(refine, composition="wool"),
    "more like this": lambda person, photo: partial(show, person, "/products/777/alike/", {}),
    "typed SKU": typed("sku-000777"),
    "typed lot": typed("L000777"),
    "typed common word": typed("teal"),
    "typed two words": typed("teal tweed"),
}
OTHERS: dict[str, Screen] = {
    "first page": page("/"),
    "mark": mark,
    "next page of results": page_of_a_round("?page=2"),
    "compare": page_of_a_round("compare/1/"),
    "filter suggestions": page("/suggestions/"),
    "product": page("/products/777/"),
    f"training, {TRAINING_TURNS} turns": training,
    "own searches": page("/searches/"),
    "audit": page("/audit/"),
    "audit, not found": page("/audit/not-found/"),
    **{f"admin: {name}": page(f"/admin/{path}") for name, path in ADMIN_PAGES.items()},
}
