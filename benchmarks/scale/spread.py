"""Runs inside an installation: checks the finder on random vectors, as a filled catalogue lies in clusters."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from catalog.indexing.live import live_index
from retrieval import snapshot
from retrieval.finder import Blend
from retrieval.index import Index, Rows
from retrieval.shortlist import Surroundings
from retrieval.surface.projection import unit
from search.comparison import rows_for

PART, TOP, BATCH = "exact", 20, 20_000


def measure(size: int, queries: int) -> dict[str, tuple[float, float]]:
    """Return each spread's milliseconds for a shortlist, and the share of the exact top that it holds."""
    real = live_index().index.frozen.parts[PART][:BATCH].astype(np.float32)
    deviations = np.sqrt(np.linalg.eigvalsh(real.T @ real).clip(0))
    spreads = {"directions as unequal as the catalogue's": deviations, "all directions equal": np.ones_like(deviations)}
    return {name: _measure(size, queries, spread) for name, spread in spreads.items()}


def _measure(size: int, queries: int, deviations: np.ndarray) -> tuple[float, float]:
    chance, widths = np.random.default_rng(0), {PART: len(deviations)}

    def draw(count: int) -> np.ndarray:
        return unit(chance.standard_normal((count, len(deviations)), np.float32) * deviations)

    def batches() -> Iterator[Rows]:
        for ids in np.array_split(np.arange(1, size + 1), 1 + size // BATCH):
            yield Rows(ids, ids, np.zeros(len(ids)), np.zeros(len(ids), bool), {PART: draw(len(ids))})

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        snapshot.write(path := Path(folder, "vectors"), batches(), size, widths, {PART: Blend({PART: 1})})
        return _search(snapshot.read(path, size, widths), draw(queries))


def _search(index: Index, queries: np.ndarray) -> tuple[float, float]:
    cosines = np.hstack([queries @ batch.parts[PART].astype(np.float32).T for batch in index.batches(BATCH)])
    times, shares = [], []
    for query, every in zip(queries, cosines, strict=True):
        began = time.perf_counter()
        rows = Surroundings(index, index.finders.get(PART), query[None]).shortlist([PART], rows_for(TOP, PART))
        times.append(1000 * (time.perf_counter() - began))
        shares.append(100 * np.isin(index.frozen.photos[np.argpartition(every, -TOP)[-TOP:]], rows.photos).mean())
    return statistics.median(times), statistics.fmean(shares)
