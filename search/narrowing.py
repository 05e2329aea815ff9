"""Finds the products that pass a search's filters, reading as few of the catalogue's rows as it can."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from django.core.exceptions import EmptyResultSet
from django.db.models import Exists, OuterRef, QuerySet

from catalog.ids import with_ids
from catalog.models import Product
from catalog.news import Bookmark
from retrieval.shortlist import Selection, Surroundings

MOST_LOOKED_UP = 5000
MARGIN = 1.3
LISTS_KEPT = 16
KEPT_SECONDS = 3600
"""An edit that bypassed the history, as raw SQL does, shows after this at the latest."""


@dataclass
class _List:
    """All the products that pass a narrow filter, which took a pass through the whole catalogue to find."""

    bookmark: Bookmark
    selection: Selection
    until: float
    lock: threading.Lock = field(default_factory=threading.Lock)


_lists: dict[object, _List] = {}


def one_of(among: QuerySet[Product]) -> Exists:
    return Exists(among.filter(pk=OuterRef("pk")))


def passing_among(among: QuerySet[Product], products: np.ndarray) -> np.ndarray:
    # Asked of `among` directly, SQLite would rather walk an index of half the catalogue than look up the ids.
    return all_passing(Product.objects.filter(with_ids(products.tolist()), one_of(among)))


def all_passing(among: QuerySet[Product]) -> np.ndarray:
    return np.fromiter(among.order_by().values_list("pk", flat=True), np.int64)


def nearest_passing(
    among: QuerySet[Product], around: Surroundings, count: int, wanted: int, epoch: object
) -> Selection:
    """Return products that pass, with the `wanted` nearest among them. A shortlist has `count` rows."""
    if not around.finder:
        return Selection(passing_among(among, around.products(count)))
    with suppress(EmptyResultSet):
        key = epoch, repr(among.query.sql_with_params())
        return _kept(key, among) or _looked_up(among, around, count, wanted) or _listed(key, among)
    return Selection(np.zeros(0, np.int64))


def _looked_up(among: QuerySet[Product], around: Surroundings, depth: int, wanted: int) -> Selection | None:
    """Look further and further from the photo, unless too few pass for that to pay."""
    checked = passing = np.zeros(0, np.int64)
    while depth <= MOST_LOOKED_UP:
        nearest = around.products(depth)
        passing = np.union1d(passing, passing_among(among, np.setdiff1d(nearest, checked, assume_unique=True)))
        # Changed products are in every shortlist, however far away.
        if (near := len(np.setdiff1d(passing, around.index.recent.products))) >= wanted:
            return Selection(passing)
        checked, depth = nearest, int(depth * MARGIN * wanted / max(near, 1)) + 1
    return None


def _listed(key: object, among: QuerySet[Product]) -> Selection:
    bookmark = Bookmark.now()
    listed = _lists[key] = _List(bookmark, Selection(all_passing(among)), time.monotonic() + KEPT_SECONDS)
    for oldest in list(_lists)[:-LISTS_KEPT]:
        _lists.pop(oldest, None)
    return listed.selection


def _kept(key: object, among: QuerySet[Product]) -> Selection | None:
    """Bring an earlier list up to date with the edits of every process."""
    if not (listed := _lists.get(key)):
        return None
    with listed.lock:
        # Until it is up to date it counts as expired, so that an error here cannot lose an edit.
        until, listed.until = listed.until, 0
        if time.monotonic() > until or (changed := listed.bookmark.changed_products()) is None:
            _lists.pop(key, None)
            return None
        if changed:
            products = np.fromiter(changed, np.int64)
            listed.selection = listed.selection.replacing(products, passing_among(among, products))
        listed.until = until
        return listed.selection
