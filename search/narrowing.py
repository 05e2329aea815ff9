"""Finds the products that pass a search's filters, reading as few of the catalogue's rows as it can."""

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from catalog.ids import with_ids
from catalog.models import Product
from retrieval.shortlist import Surroundings

LOOK_UP_COST = 12
"""About how many rows a database reads in order, in the time that it takes to look one up."""
MOST_GROWTH = 16
MARGIN = 1.15


def one_of(among: QuerySet[Product]) -> Exists:
    return Exists(among.filter(pk=OuterRef("pk")))


def passing_among(among: QuerySet[Product], products: np.ndarray) -> np.ndarray:
    # Asked of `among` directly, SQLite would rather walk an index of half the catalogue than look up the ids.
    return all_passing(Product.objects.filter(with_ids(products.tolist()), one_of(among)).order_by())


def all_passing(among: QuerySet[Product]) -> np.ndarray:
    return np.fromiter(among.values_list("pk", flat=True), np.int64)


def nearest_passing(among: QuerySet[Product], around: Surroundings, wanted: int, found: int, depth: int) -> np.ndarray:
    """Return products that pass, with the `wanted` nearest among them. `found` passed in a shortlist of `depth`.

    It looks further and further from the photo, until listing all that pass would be cheaper.
    """
    checked = passing = np.zeros(0, np.int64)
    while len(passing) < wanted:
        depth = int(depth * min(MOST_GROWTH, MARGIN * wanted / max(found, 1)))
        if depth * LOOK_UP_COST > len(around.index):
            return all_passing(among)
        nearest = around.products(depth)
        passing = np.union1d(passing, passing_among(among, np.setdiff1d(nearest, checked, assume_unique=True)))
        checked, found = nearest, len(passing)
    return passing
