"""Runs inside an installation: times `rank`, database queries included, and checks it against scoring every row."""

import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import faiss
import numpy as np
from threadpoolctl import threadpool_limits

from catalog.indexing.live import live_index
from catalog.indexing.methods import SURFACE
from catalog.indexing.vectors import blends
from catalog.models import Photo
from retrieval.finder import Blend
from retrieval.photos import decode
from search import ranking
from search.comparison import comparison
from search.filters import products_passing
from search.narrowing import all_passing
from search.ranking import Judgement, Query, Question, describe, rank

TOP, FLAT_WIDTH, MARKED = 20, 768, 4


class Reference:
    """Scores every row of the index, and only then applies the filters."""

    def __init__(self) -> None:
        self._live = live_index()
        rows = self._live.index.gather(list(self._live.model.widths))
        parts = {question: blend.joined(rows.parts) for question, blend in blends(self._live.model).items()}
        self._rows, self._passing = replace(rows, parts=parts), dict[str, np.ndarray]()

    def top(self, query: Query) -> list[int]:
        compared = comparison(self._live, SURFACE, query.question, query.features)
        evidence = ranking._evidence(query, compared)
        compared._blend = Blend({query.question: 1})  # The parts are joined already.
        rows, scores = compared.score(evidence, query.feedback, self._rows)
        among = ranking._substitutes(query, list) if query.question == Question.SUBSTITUTE else query.among
        if among is not None:
            if (key := str(among.query)) not in self._passing:
                self._passing[key] = np.isin(rows.products, all_passing(among))
            scores = np.where(self._passing[key], scores, -np.inf)
        return rows.products[np.argpartition(scores, -TOP)[-TOP:]].tolist()


def measure(photos: list[str], cpu: bool) -> tuple[float, dict[str, tuple[float, float, float]]]:
    """Return the flat index's milliseconds; and each case's median, its longest, and its share of the exact top."""
    clock = time.process_time if cpu else time.perf_counter
    threadpool_limits(1, user_api="blas")  # As in the web process.
    search_flat, flat_times = _flat_index(len(live_index().index)), []
    reference = Reference()
    times: dict[str, list[float]] = {}
    shares: dict[str, list[float]] = {}
    for photo in photos:
        began = clock()
        search_flat()
        flat_times.append(1000 * (clock() - began))
        for name, query in _cases(describe(decode(Path(photo).read_bytes()).rgb)):
            # Scoring every row goes first, and leaves nothing of the finders in the processor's caches.
            exact = reference.top(query)
            began = clock()
            matches = rank(query, TOP).matches
            times.setdefault(name, []).append(1000 * (clock() - began))
            shares.setdefault(name, []).append(100 * np.isin(exact, [match.product_id for match in matches]).mean())
    cases = {name: (statistics.median(ms), max(ms), statistics.fmean(shares[name])) for name, ms in times.items()}
    return statistics.median(flat_times), cases


def _cases(features: np.ndarray) -> Iterator[tuple[str, Query]]:
    for question in Question.values:
        yield question, Query(features, question, substitute_kind="tile")
    yield "exact, a 1% filter", Query(features, among=products_passing({"composition": "wool"}))
    for question in Question.values:
        first = Query(features, question, substitute_kind="tile")
        # A generated photo shares its source's stored features, so that is the picture which gets the mark.
        keys = [Photo.objects.get(pk=match.photo_id).key for match in rank(first, 5 * TOP).matches]
        marks = [Judgement(key, (-1) ** place, 0) for place, key in enumerate(list(dict.fromkeys(keys))[:MARKED])]
        yield f"{question}, a feedback round", replace(first, marks=marks)


def _flat_index(rows: int) -> Callable[[], object]:
    """A flat index takes as long whatever its vectors are."""
    vectors, index = np.random.default_rng(0).random((10_000, FLAT_WIDTH), np.float32), faiss.IndexFlatIP(FLAT_WIDTH)
    while index.ntotal < rows:
        index.add(vectors[: rows - index.ntotal])
    return lambda: index.search(vectors[:1], TOP)
