"""Simulated staff who mark every result on each page, whatever does the ranking.

    Simulation(rounds=4, page=10).run(Trial(rank, relevant, own) for ...)

gives the mean figures of each round in per cent, round 0 first.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from retrieval import metrics

PROTOCOLS = ("strict", "paper")
CUT_OFFS = (10, 15, 20, 100)
RECALL_CUT_OFF = 64


class Mark(NamedTuple):
    item: Any
    grade: float
    """1 closer, -1 wrong."""
    round: int


@dataclass(frozen=True)
class Trial:
    """One query."""

    rank: Callable[[Sequence[Mark]], Sequence[Any]]
    """Ranks the whole catalogue, marked items included, best first, given every mark so far.

    Under the paper protocol an item is marked again in each round that shows it. Pass on all those marks:
    Rocchio's rule replays them round by round.
    """
    relevant: Collection[Any]
    own: Hashable | None = None
    """The query's id, where it is in the catalogue."""


@dataclass(frozen=True)
class Simulation:
    rounds: int = 0
    """Rounds of marks after the first page."""
    page: int = 10
    protocol: str = "strict"
    """`paper` counts the query and marked items as results; `strict` neither counts nor shows them."""
    mistakes: float = 0.0
    """The share of marks given the wrong way round."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.protocol not in PROTOCOLS:
            raise ValueError(f"The protocol must be one of: {', '.join(PROTOCOLS)}.")
        if self.rounds < 0 or self.page < 1 or not 0 <= self.mistakes <= 1:
            raise ValueError("Rounds must be 0 or more, a page 1 or more, and the share of mistakes from 0 to 1.")

    def run(self, trials: Iterable[Trial]) -> list[dict[str, Any]]:
        """Return `{"top1", "map", "precision": {"10", …}, "recall": {"64"}, "found"}` for each round.

        A query with nothing left to find counts towards `found` only, and one that never had an answer towards
        nothing. A figure that no query counts towards is None.
        """
        chance = np.random.default_rng(self.seed)
        played = [figures for trial in trials if (figures := list(self._play(trial, chance)))]
        return [_means([figures[number] for figures in played]) for number in range(self.rounds + 1)]

    def _play(self, trial: Trial, chance: np.random.Generator) -> Iterator[dict[str, float]]:
        strict = self.protocol == "strict"
        own = set() if trial.own is None else {trial.own}
        relevant = set(trial.relevant) - own if strict else set(trial.relevant) | own
        if not relevant:
            return
        marks: list[Mark] = []
        shown: set[Any] = set()
        for number in range(self.rounds + 1):
            hidden = own | shown if strict else set()
            ranking = [item for item in trial.rank(tuple(marks)) if item not in hidden]
            hits = np.array([item in relevant for item in ranking], dtype=bool)
            page = ranking[: self.page]
            shown.update(page)
            found = metrics.found(len(shown & relevant), len(relevant), self.page * (number + 1))
            yield {"found": found, **_ranking_figures(hits, len(relevant - hidden))}
            closer = hits[: self.page] ^ (chance.random(len(page)) < self.mistakes)
            marks += [Mark(item, 1.0 if yes else -1.0, number) for item, yes in zip(page, closer, strict=True)]


def _ranking_figures(hits: np.ndarray, relevant: int) -> dict[str, float]:
    if not relevant:
        return {}
    return {
        "top1": metrics.precision_at(hits, 1),
        "map": metrics.average_precision(hits, relevant),
        "recall": metrics.recall_at(hits, RECALL_CUT_OFF, relevant),
        **{str(k): metrics.precision_at(hits, k) for k in CUT_OFFS},
    }


def _means(queries: list[dict[str, float]]) -> dict[str, Any]:
    def mean(name: str) -> float | None:
        values = [figures[name] for figures in queries if name in figures]
        return 100 * fmean(values) if values else None

    return {
        "top1": mean("top1"),
        "map": mean("map"),
        "precision": {str(k): mean(str(k)) for k in CUT_OFFS},
        "recall": {str(RECALL_CUT_OFF): mean("recall")},
        "found": mean("found"),
    }
