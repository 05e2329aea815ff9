"""Reads stored features as rows for an index."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from django.db.models import OuterRef, Q, QuerySet, Subquery, Window
from django.db.models.functions import Coalesce, RowNumber

from catalog.ids import fetch, listed
from catalog.indexing.methods import SURFACE, extractor
from catalog.models import Example, Features, Photo
from retrieval.finder import Blend
from retrieval.index import Rows
from retrieval.surface import SurfaceModel
from retrieval.surface.model import COLOUR_SHARES

BATCH = 2000
CONFIRMED_VIEWS = 3
"""How many of a product's confirmed photos are searched: the newest."""
RAW = "raw"
"""The one part of a published method's index: its features as they are stored."""


def blends(model: SurfaceModel) -> dict[str, Blend]:
    return {asked: Blend(model.weights(asked), asked == "exact") for asked in ("exact", "design", *COLOUR_SHARES)}


def stored_features(method: str, keys: Collection[str]) -> dict[str, np.ndarray]:
    """Return the features of those pictures that have them."""
    source, places = extractor(method), ", ".join(["%s"] * len(keys)) or "NULL"
    sql = f"SELECT f.key, f.data FROM catalog_features f WHERE f.extractor = %s AND f.key IN ({places})"
    return {key: source.unpack(data) for key, data in fetch(sql, source.name, *keys)}


def features_of_photos(ids: Sequence[int]) -> np.ndarray:
    """Return the photos' `surface` features in order, or nothing if one has just been deleted or cropped."""
    pictures = "catalog_photo p JOIN catalog_features f ON f.key = p.key AND f.extractor = %s"
    found = dict(fetch(f"SELECT p.id, f.data FROM {pictures} WHERE p.id IN ({listed(ids)})", extractor(SURFACE).name))
    if not all(found.get(pk) for pk in ids):
        return np.zeros(0)
    return np.stack([extractor(SURFACE).unpack(found[pk]) for pk in ids])


def row_batches(method: str, model: SurfaceModel | None, chosen: Q) -> Iterator[Rows]:
    """Yield the rows of the products chosen by a condition on `product`. A published method has no model."""
    for batch in _photo_batches(method, Photo.objects.searchable().filter(chosen)):
        yield _rows(method, model, batch, confirmed=False)
    for batch in _confirmed_batches(chosen) if model else ():
        yield _rows(method, model, batch, confirmed=True)


def _photo_batches(method: str, photos: QuerySet[Photo]) -> Iterator[list[tuple[int, int, bytes]]]:
    stored = Features.objects.filter(extractor=extractor(method).name, key=OuterRef("key")).values("data")
    columns = photos.annotate(data=Subquery(stored)).order_by("pk").values_list("pk", "product_id", "data")
    last = 0
    while batch := list(columns.filter(pk__gt=last)[:BATCH]):
        last = batch[-1][0]
        if described := [row for row in batch if row[2] is not None]:
            yield described


def _confirmed_batches(chosen: Q) -> Iterator[list[tuple[int, int, bytes]]]:
    links: QuerySet[Any] = Example.answers.through.objects.filter(
        chosen,
        product__archived=False,
        example__question="exact",
        example__withdrawn=False,
        example__set_aside=False,
        example__extractor=extractor(SURFACE).name,
    )
    age = Window(RowNumber(), partition_by="product_id", order_by="-example_id")
    newest = list(links.annotate(age=age).filter(age__lte=CONFIRMED_VIEWS).values_list("pk", flat=True))
    shown = Subquery(Photo.objects.searchable().filter(product=OuterRef("product_id")).values("pk")[:1])
    for start in range(0, len(newest), BATCH):
        rows = links.filter(pk__in=newest[start : start + BATCH]).annotate(shown=Coalesce(shown, 0)).order_by("pk")
        if batch := list(rows.values_list("shown", "product_id", "example__data")):
            yield batch


def _rows(method: str, model: SurfaceModel | None, batch: Sequence[tuple[int, int, bytes]], confirmed: bool) -> Rows:
    photos, products, blobs = zip(*batch, strict=True)
    features = extractor(method).unpack(b"".join(blobs)).reshape(len(batch), -1)
    parts, handicaps = (
        model.index(features, np.array(products), confirmed)
        if model
        else ({RAW: features}, np.zeros(len(batch), np.float32))
    )
    return Rows(np.array(photos), np.array(products), handicaps, np.full(len(batch), confirmed), parts)
