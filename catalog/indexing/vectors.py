"""Reads stored features as rows for an index."""

from collections.abc import Callable, Collection, Iterator

import numpy as np
from django.db.models import OuterRef, QuerySet, Subquery

from catalog.indexing.methods import extractor
from catalog.models import Features, Photo
from retrieval.index import Rows

BATCH = 2000

Embed = Callable[[np.ndarray], dict[str, np.ndarray]]
"""Turns (n, f) features into an index's parts."""


def stored_features(method: str, keys: Collection[str]) -> dict[str, np.ndarray]:
    """Return the features of those pictures that have them."""
    source = extractor(method)
    stored = Features.objects.filter(extractor=source.name, key__in=keys).values_list("key", "data")
    return {key: source.unpack(data) for key, data in stored}


def row_batches(method: str, photos: QuerySet[Photo], embed: Embed) -> Iterator[Rows]:
    source = extractor(method)
    data = Subquery(Features.objects.filter(extractor=source.name, key=OuterRef("key")).values("data"))
    columns = photos.annotate(data=data).order_by("pk").values_list("pk", "product_id", "data")
    last = 0
    while batch := list(columns.filter(pk__gt=last)[:BATCH]):
        last = batch[-1][0]
        if described := [row for row in batch if row[2] is not None]:
            ids, products, blobs = zip(*described, strict=True)
            features = source.unpack(b"".join(blobs)).reshape(len(blobs), -1)
            yield Rows(np.array(ids), np.array(products), embed(features))
