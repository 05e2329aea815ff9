"""Plays some of the queries as earlier sessions, lets the product learn from them, and scores the others."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np
from tqdm import tqdm

from catalog.indexing.drain import drain
from catalog.learning.examples import erase
from catalog.learning.versions import learn
from catalog.models import Example, Product
from search import marks, sessions
from search.evaluation.loading import Case
from search.evaluation.scoring import Scorer, Scores
from search.listing import Asked
from search.models import Round
from search.ranking import Question
from search.teaching import teach

SEEDS = (0, 1, 2)
SPLITS = {
    "query": "at random",
    "product": "no scored query's product has any history",
    "picture": "at random, and no scored query's own picture is ever marked",
}
LOOKED_AT = 30
"""How far staff scroll in a search for look-alikes."""


def with_history(scorer: Scorer, share: float, split: str, mistakes: float) -> tuple[dict[str, Any], Scores]:
    """Return the mean figures of three splits, and the last one's scores. `mistakes` of sessions confirm wrongly."""
    before, after = [], []
    for seed in SEEDS:
        chance = np.random.default_rng(seed)
        earlier, later = _split(scorer.loaded.cases, share, split, chance)
        before.append(scorer.score(later).figures())
        unmarked = {case.own for case in later if case.own} if split == "picture" else set()
        for case in tqdm(earlier, "Earlier sessions", leave=False, disable=None):
            _play(case, scorer.question, unmarked, chance.random() < mistakes, chance)
        learn()
        scores = scorer.score(later)
        after.append(scores.figures())
        if seed != SEEDS[-1]:
            erase(Example.objects.all())
            drain()
    return _mean(after) | {"without_history": _mean(before)}, scores


def _split(
    cases: Sequence[Case], share: float, split: str, chance: np.random.Generator
) -> tuple[list[Case], list[Case]]:
    units = [case.item.group if split == "product" else str(number) for number, case in enumerate(cases)]
    distinct = sorted(set(units))
    chosen = set(chance.permutation(distinct)[: round(share * len(distinct))].tolist())
    earlier = [case for case, unit in zip(cases, units, strict=True) if unit in chosen]
    return earlier, [case for case, unit in zip(cases, units, strict=True) if unit not in chosen]


def _play(case: Case, question: str, unmarked: set[int], errs: bool, chance: np.random.Generator) -> None:
    session = sessions.new_session(None)
    round = sessions.start_from_photo(session, case.item.path.read_bytes(), Asked(question))
    listed = [row.product_id for row in round.shown[:LOOKED_AT] if row.product_id not in {case.own, *unmarked}]
    right = [product for product in listed if product in case.relevant]
    if question != Question.EXACT:
        for product in listed:
            marks.grade(round, None, product, 1.0 if product in case.relevant else -1.0)
    if errs and (wrong := [product for product in listed if product not in case.relevant][:5]):
        marks.confirm(round, None, int(chance.choice(wrong)))
    elif right:
        marks.confirm(round, None, right[0])
    else:
        _give_up(round, case.relevant - unmarked)
    teach(round.session)


def _give_up(round: Round, relevant: frozenset[int]) -> None:
    marks.reject_all(round, None)
    if relevant:
        marks.attach(round, None, Product.objects.get(pk=min(relevant)))


def _mean(runs: Sequence[Any]) -> Any:
    """Average figures of one shape, place by place."""
    if isinstance(runs[0], dict):
        return {name: _mean([run[name] for run in runs]) for name in runs[0]}
    if isinstance(runs[0], list):
        return [_mean(column) for column in zip(*runs, strict=True)]
    known = [value for value in runs if value is not None]
    return fmean(known) if known else None
