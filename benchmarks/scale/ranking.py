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
from catalog.models import Photo
from retrieval.photos import decode
from search import ranking
from search.comparison import comparison
from search.filters import products_passing
from search.narrowing import all_passing
from search.ranking import Judgement, Query, Question, describe, rank

TOP, FLAT_WIDTH, MARKED = 20, 768, 4
CHECKED_SHARE = 3
"""One photo in so many is checked, as scoring a million rows exactly takes seconds."""


def measure(photos: list[str], cpu: bool) -> tuple[float, dict[str, tuple[float, float]]]:
    """Return the flat index's milliseconds, and each case's milliseconds and share of the exact top."""
    clock = time.process_time if cpu else time.perf_counter
    threadpool_limits(1, user_api="blas")  # As in the web process.
    search_flat, flat_times = _flat_index(len(live_index().index)), []
    times: dict[str, list[float]] = {}
    shares: dict[str, list[float]] = {}

    def timed(action: Callable[..., object], *arguments: object) -> float:
        began = clock()
        action(*arguments)
        return 1000 * (clock() - began)

    for number, photo in enumerate(photos):
        flat_times.append(timed(search_flat))
        for name, query in _cases(describe(decode(Path(photo).read_bytes()).rgb)):
            times.setdefault(name, []).append(timed(rank, query, TOP))
            if number % CHECKED_SHARE == 0:
                found = {match.product_id for match in rank(query, TOP).matches}
                exact = _from_the_index(query, len(live_index().index))
                shares.setdefault(name, []).append(100 * statistics.mean(pk in found for pk in exact))
    cases = {name: (statistics.median(times[name]), float(statistics.mean(shares[name]))) for name in times}
    return statistics.median(flat_times), cases


def _cases(features: np.ndarray) -> Iterator[tuple[str, Query]]:
    for question in Question.values:
        yield question, Query(features, question, substitute_kind="tile")
    yield "exact, a 1% filter", Query(features, among=products_passing({"composition": "wool"}))
    for question in (Question.EXACT, Question.DESIGN):
        first = Query(features, question)
        # A generated photo shares its source's stored features, so that is the picture which gets the mark.
        keys = [Photo.objects.get(pk=match.photo_id).key for match in rank(first, 5 * TOP).matches]
        marks = [Judgement(key, (-1) ** place, 0) for place, key in enumerate(list(dict.fromkeys(keys))[:MARKED])]
        yield f"{question}, a feedback round", replace(first, marks=marks)


def _from_the_index(query: Query, count: int) -> list[int]:
    """Score a shortlist of `count`, without a verdict, and only then apply the filters."""
    compared = comparison(live_index(), SURFACE, query.question, query.features)
    scored = compared.score(ranking._evidence(query, compared), query.feedback, count)
    if (among := ranking._allowed(query, [ranking.Match(0, 0, 0)])) is not None:
        scored = scored.among(all_passing(among))
    return [match.product_id for match in ranking._matches(scored, query.hidden, TOP)]


def _flat_index(rows: int) -> Callable[[], object]:
    """A flat index takes as long whatever its vectors are."""
    vectors, index = np.random.default_rng(0).random((10_000, FLAT_WIDTH), np.float32), faiss.IndexFlatIP(FLAT_WIDTH)
    while index.ntotal < rows:
        index.add(vectors[: rows - index.ntotal])
    return lambda: index.search(vectors[:1], TOP)
