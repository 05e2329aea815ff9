"""Puts a suite into the empty catalogue, through the product's own indexing."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from django.conf import settings
from tqdm import tqdm

from catalog.importing.limits import Refusal
from catalog.indexing.drain import drain
from catalog.indexing.methods import SURFACE, VIEWS, extractor
from catalog.indexing.queue import queue
from catalog.models import Features, Photo, Product, StockLine, Warehouse
from catalog.photos.services import store_original
from retrieval.photos import PhotoError
from retrieval.runtime import picture_pool
from search.evaluation import cache
from search.evaluation.suite import Item

Result = TypeVar("Result")


@dataclass(frozen=True)
class Case:
    """One query, with what the simulated staff know about it."""

    item: Item
    features: np.ndarray
    relevant: frozenset[int]
    """Products, without its own."""
    own: int | None


@dataclass(frozen=True)
class Loaded:
    cases: list[Case]
    keys: dict[int, str]
    """Each product's picture."""
    items: dict[int, Item]


def load(items: Sequence[Item], method: str) -> Loaded:
    """Raises `Refusal` for a picture that cannot be read."""
    shelved = [item for item in items if item.in_catalogue]
    photos = _each("Reading", shelved, store_original)
    products = Product.objects.bulk_create(Product(sku=str(n), kind=item.kind) for n, item in enumerate(shelved, 1))
    warehouse = Warehouse.default()
    StockLine.objects.bulk_create(StockLine(product=product, warehouse=warehouse, quantity=1) for product in products)
    for photo, product in zip(photos, products, strict=True):
        photo.product = product
    _index(Photo.objects.bulk_create(photos), method)

    ids = {item: product.pk for item, product in zip(shelved, products, strict=True)}
    groups = defaultdict(set)
    for item, product_id in ids.items():
        groups[item.group].add(product_id)
    asked = [item for item in items if item.is_query]
    described = _each("Describing", asked, partial(cache.features_of, source=extractor(method)))
    cases = [
        Case(item, features, frozenset(groups[item.group] - {ids.get(item)}), ids.get(item))
        for item, features in zip(asked, described, strict=True)
    ]
    return Loaded(cases, {photo.product_id: photo.key for photo in photos}, {pk: item for item, pk in ids.items()})


def _each(title: str, items: Sequence[Item], use: Callable[[bytes], Result]) -> list[Result]:
    def one(item: Item) -> Result:
        try:
            return use(item.path.read_bytes())
        except PhotoError as error:
            raise Refusal(f"{item.path}: {error}") from error

    with picture_pool(settings.THREADS) as pool:
        return list(tqdm(pool.map(one, items), title, len(items), leave=False, disable=None))


def _index(photos: list[Photo], method: str) -> None:
    names = [extractor(name).name for name in ([SURFACE, VIEWS] if method == SURFACE else [method])]
    paths = {(name, photo.key): cache.path_of(name, photo.key) for name in names for photo in photos}
    Features.objects.bulk_create(
        [
            Features(extractor=name, key=key, data=path.read_bytes())
            for (name, key), path in paths.items()
            if path.exists()
        ],
        batch_size=100,
    )
    queue([photo.pk for photo in photos], [method])
    drain([method])
    for name, key, data in Features.objects.values_list("extractor", "key", "data").iterator(100):
        if not paths[name, key].exists():
            cache.kept(name, key, partial(bytes, data))
