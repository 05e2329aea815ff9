"""Each process's index, brought up to date with the database before every search."""

import logging
import threading
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from django.db.models import Q, QuerySet

from catalog.ids import fetch
from catalog.indexing.methods import SURFACE, model_family, network, refuse_if_outgrown
from catalog.indexing.snapshots import open_snapshot
from catalog.indexing.vectors import RAW, row_batches
from catalog.indexing.work import wake_worker
from catalog.models import ModelVersion, Revision, Snapshot, Touch
from retrieval import surface
from retrieval.index import Index, Rows

log = logging.getLogger(__name__)

STATE = """
SELECT r.number, r.epoch, v.id, (SELECT max(id) FROM catalog_snapshot WHERE version_id = v.id)
FROM catalog_revision r LEFT JOIN catalog_modelversion v ON v.live AND v.extractor LIKE %s
"""


@dataclass(frozen=True)
class Source:
    """What an index was loaded from. When any of it changes, the index is loaded again."""

    epoch: str
    version: int | None = None
    snapshot: int | None = None


@dataclass(frozen=True)
class LiveIndex:
    index: Index
    model: surface.SurfaceModel | None
    """None for a published method."""
    source: Source
    revision: int


_loaded: dict[str, LiveIndex] = {}
_locks: dict[str, threading.Lock] = defaultdict(threading.Lock)


def live_index(method: str = SURFACE) -> LiveIndex:
    refuse_if_outgrown(method)
    with _locks[method]:
        # The counter is read before the rows: a change that slips in between is merely applied twice.
        source, revision = _state(method)
        live = _loaded.get(method)
        if live is None or live.source != source:
            live = _load(method, source, revision, live)
        if live.revision != revision:
            live = _catch_up(method, live, revision)
        _loaded[method] = live
        return live


def live_version() -> QuerySet[ModelVersion]:
    return ModelVersion.objects.filter(live=True, extractor__startswith=model_family())


def _state(method: str) -> tuple[Source, int]:
    while not (found := fetch(STATE, f"{model_family()}%")):
        Revision.current()
    revision, epoch, *published = found[0]
    return Source(str(epoch), *published if method == SURFACE else ()), revision


def _load(method: str, source: Source, revision: int, before: LiveIndex | None) -> LiveIndex:
    model = _model(source, before) if method == SURFACE else None
    if model and (snapshot := Snapshot.objects.filter(pk=source.snapshot or 0).first()):
        if (index := open_snapshot(snapshot, model.widths)) is not None:
            return LiveIndex(index, model, source, snapshot.revision)
        log.warning("The index snapshot is damaged or missing. Searching from stored features until it is rebuilt.")
        snapshot.delete()
        source = replace(source, snapshot=None)
        wake_worker()
    return LiveIndex(Index.of(_rows(method, model, Q())), model, source, revision)


def _model(source: Source, before: LiveIndex | None) -> surface.SurfaceModel:
    if before and before.model and replace(before.source, snapshot=source.snapshot) == source:
        return before.model
    if source.version is None:
        return surface.starter_model(network())
    return surface.SurfaceModel.from_bytes(bytes(ModelVersion.objects.get(pk=source.version).data))


def _catch_up(method: str, live: LiveIndex, revision: int) -> LiveIndex:
    touched = Touch.objects.filter(revision__gt=live.revision).values_list("product_id", flat=True)
    products = np.fromiter(touched, np.int64)
    rows = _rows(method, live.model, Q(product__in=touched.all()))
    return replace(live, index=live.index.replacing(np.union1d(products, rows.products), rows), revision=revision)


def _rows(method: str, model: surface.SurfaceModel | None, chosen: Q) -> Rows:
    return Rows.join([Rows.empty(model.widths if model else [RAW]), *row_batches(method, model, chosen)])
