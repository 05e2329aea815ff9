"""One measurement: a suite, a descriptor, a feedback method and a protocol."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

import retrieval
from benchmarks.papers.suites import Suite, digest, disturbed_features, features
from benchmarks.papers.surface import Surface, surface_vectors
from retrieval.descriptors.base import Descriptor
from retrieval.feedback import FEEDBACK
from retrieval.feedback.base import Evidence, Feedback, from_marks
from retrieval.simulation import Mark, Simulation, Trial
from retrieval.space import Space
from search.evaluation.cache import kept

RANKING_CODE = ("feedback/*.py", "metrics.py", "simulation.py", "space.py", "descriptors/*.py")


@dataclass(frozen=True)
class Run:
    suite: Suite
    descriptor: Descriptor
    feedback: str | Feedback = "none"
    """A name in the registry, or a method with other options."""
    rounds: int = 0
    page: int = 10
    sample: int | None = None
    mistakes: float = 0.0
    disturbed: bool = False

    def figure(self, name: str, protocol: str = "paper", round: int = -1) -> float | None:
        """A figure as the papers name it: top-1, mAP, found, P@k or R@k."""
        figures = _measure(self, protocol)[round]
        kind, _, cut_off = name.partition("@")
        value = figures[{"top-1": "top1", "mAP": "map", "found": "found", "P": "precision", "R": "recall"}[kind]]
        return value[cut_off] if cut_off else value


@cache
def _measure(run: Run, protocol: str) -> list[dict[str, Any]]:
    raw = surface_vectors(run.suite) if run.descriptor == Surface() else features(run.suite, run.descriptor)
    scaling = run.descriptor.scaling(raw[run.suite.catalogue])
    rows = run.suite.queries(run.sample)
    queries = scaling(disturbed_features(run.suite, run.descriptor, rows) if run.disturbed else raw[rows])
    catalogue = scaling(raw[run.suite.catalogue])
    score = FEEDBACK[run.feedback].score if isinstance(run.feedback, str) else from_marks(run.feedback)
    rank = partial(_rank, score, run.descriptor.space, catalogue)
    places = {row: place for place, row in enumerate(run.suite.catalogue)}
    groups = run.suite.groups[run.suite.catalogue]
    trials = (
        Trial(partial(rank, query), np.flatnonzero(groups == run.suite.groups[row]).tolist(), places.get(row))
        for row, query in zip(rows, queries, strict=True)
    )
    simulation = Simulation(run.rounds, run.page, protocol, run.mistakes)
    key = digest(run, protocol, run.suite.fingerprint, catalogue.sum(axis=1).tolist(), _ranking_code())
    return json.loads(kept("papers", key, lambda: json.dumps(simulation.run(trials)).encode()))


def _rank(score: Feedback, space: Space, catalogue: np.ndarray, query: np.ndarray, marks: Sequence[Mark]) -> list[int]:
    items, grades, rounds = np.array(marks).reshape(-1, 3).T
    evidence = Evidence(query, catalogue[items.astype(int)], grades, rounds)
    return np.argsort(-score(evidence, catalogue, space), kind="stable").tolist()


@cache
def _ranking_code() -> str:
    """Kept figures are measured again once any of this code changes."""
    root = Path(retrieval.__file__).parent
    return digest([file.read_bytes() for pattern in RANKING_CODE for file in sorted(root.glob(pattern))])
