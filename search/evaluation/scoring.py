"""Scores queries through the ranking that the search screen uses."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from tqdm import tqdm

from retrieval.simulation import Mark, Simulation, Trial
from search.evaluation.loading import Case, Loaded
from search.ranking import Judgement, Query, Verdict, rank


class FirstAnswer(NamedTuple):
    case: Case
    verdict: str
    products: list[int]
    """The whole ranking, without the query's own picture."""

    @property
    def place(self) -> int | None:
        """The rank, from 1, of the first relevant product."""
        return next((n for n, product in enumerate(self.products, 1) if product in self.case.relevant), None)


@dataclass(frozen=True)
class Scores:
    rounds: list[dict[str, Any]]
    answers: list[FirstAnswer] = field(repr=False)

    def figures(self) -> dict[str, Any]:
        """Verdicts count only for queries outside the catalogue, as one inside is rightly sure of itself."""
        judged = [answer for answer in self.answers if answer.case.own is None]
        present = [answer for answer in judged if answer.case.relevant]
        verdicts = {
            "answered_sure": [one.verdict == Verdict.SURE and one.place == 1 for one in present],
            "sure_wrong": [one.verdict == Verdict.SURE and one.place != 1 for one in judged],
            "absent_told": [one.verdict == Verdict.NONE for one in judged if not one.case.relevant],
            "present_denied": [one.verdict == Verdict.NONE for one in present],
        }
        shares = {name: 100 * sum(hits) / len(hits) if hits else None for name, hits in verdicts.items()}
        return {"rounds": self.rounds, "verdicts": shares}


@dataclass(frozen=True)
class Scorer:
    loaded: Loaded
    simulation: Simulation
    question: str
    method: str
    feedback: str

    def score(self, cases: Sequence[Case]) -> Scores:
        answers = [self._first_answer(case) for case in tqdm(cases, "Searching", leave=False, disable=None)]
        trials = (
            Trial(partial(self._rank, answer), answer.case.relevant, answer.case.own)
            for answer in tqdm(answers, "Marking", leave=False, disable=None)
        )
        return Scores(self.simulation.run(trials), answers)

    def _first_answer(self, case: Case) -> FirstAnswer:
        verdict, products = self._ask(case, ())
        return FirstAnswer(case, verdict, [product for product in products if product != case.own])

    def _rank(self, first: FirstAnswer, marks: Sequence[Mark]) -> list[int]:
        if not marks and self.simulation.protocol == "strict":
            return first.products
        return self._ask(first.case, marks)[1]

    def _ask(self, case: Case, marks: Sequence[Mark]) -> tuple[str, list[int]]:
        judgements = [Judgement(self.loaded.keys[mark.item], mark.grade, mark.round) for mark in marks]
        query = Query(case.features, self.question, self.method, self.feedback, judgements)
        ranking = rank(query, len(self.loaded.keys))
        return ranking.verdict, [match.product_id for match in ranking.matches]
