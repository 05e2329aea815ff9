"""Fills the data folder: first with real pictures, and then with perturbed copies of their vectors."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.rig.suites import KINDS, pictures
from benchmarks.scale.tables import generate, generate_searches
from catalog.indexing.live import live_index, live_version
from catalog.indexing.methods import SURFACE, VIEWS
from catalog.indexing.snapshots import write_snapshot
from catalog.indexing.vectors import stored_features
from catalog.models import Photo, Revision, Snapshot
from retrieval.index import Rows
from retrieval.surface import SurfaceModel
from retrieval.surface.model import handicaps
from retrieval.surface.projection import unit
from search.evaluation.loading import load
from search.evaluation.suite import Item

REAL = 1000
BATCH = 5000
PRODUCTS_A_SEARCH = 50


def load_real_pictures(suites: str) -> None:
    """Index and calibrate as the product does."""
    items = [
        Item(path, path.stem, kind, in_catalogue=True, is_query=False)
        for kind in KINDS
        for path in pictures(Path(suites), f"{kind}-photo", "catalogue")[: REAL // len(KINDS)]
    ]
    load(items, SURFACE)


def grow(size: int) -> None:
    model, keys = live_index().model, list(Photo.objects.values_list("key", flat=True))
    generate(REAL, size)
    generate_searches(size // PRODUCTS_A_SEARCH)
    photos = np.fromiter(Photo.objects.searchable().values_list("pk", flat=True).iterator(), np.int64)
    batches = _perturbed(model, keys, photos)
    snapshot = write_snapshot(live_version().get(), Revision.current().number, batches, len(photos), model)
    Snapshot.objects.all().delete()
    snapshot.save()


def _perturbed(model: SurfaceModel, keys: list[str], photos: np.ndarray) -> Iterator[Rows]:
    """Each new row is a simulated view or colourway of its picture, blended with views of two other pictures."""
    real, views = stored_features(SURFACE, keys), stored_features(VIEWS, keys)
    features = np.stack([np.concatenate([real[key], views[key]]) for key in keys])
    pool = model.embed(features.reshape(-1, len(real[keys[0]])), model.widths)
    burdens = handicaps(pool["exact"], model.typical)
    chance, each = np.random.default_rng(0), len(burdens) // REAL
    for batch in np.array_split(photos, 1 + len(photos) // BATCH):
        new = batch > REAL
        own = (batch - 1) % REAL * each + new * chance.integers(1, each, len(batch))
        others = chance.integers(len(burdens), size=(len(batch), 2))
        shares = (new[:, None] * chance.uniform(0.2, 0.8, others.shape)).astype(np.float32)
        parts = {
            part: unit(vectors[own] + np.einsum("nk,nkd->nd", shares, vectors[others]))
            for part, vectors in pool.items()
        }
        yield Rows(batch, batch, burdens[own], np.zeros(len(batch), bool), parts)
