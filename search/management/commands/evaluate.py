import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from catalog.importing.limits import Refusal
from catalog.indexing.methods import SURFACE, TITLES
from catalog.models import Product
from retrieval.feedback import FEEDBACK
from retrieval.simulation import PROTOCOLS, Simulation
from search.evaluation import report
from search.evaluation.history import SPLITS, with_history
from search.evaluation.loading import load
from search.evaluation.scoring import Scorer
from search.evaluation.suite import read_suite
from search.ranking import Question


class Command(BaseCommand):
    help = "Measure search on labelled photos, in a database that is thrown away."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("suite", type=Path, metavar="SUITE.csv", help="columns: file, group, and optionally role and kind")
        add("--method", choices=TITLES, default=SURFACE)
        add("--question", choices=Question.values, default=Question.EXACT)
        add("--feedback", choices=FEEDBACK, default="default")
        add("--rounds", type=int, default=0, help="rounds of marks after the first page (default: 0)")
        add("--page", type=int, default=10, help="results marked in a round (default: 10)")
        add("--protocol", choices=PROTOCOLS, default="strict", help="paper counts the query and marked pictures")
        add("--mistakes", type=float, default=0, metavar="SHARE", help="share of wrong marks, or of wrong sessions")
        add("--history", type=float, metavar="SHARE", help="share of the queries to learn from as earlier sessions")
        add("--split", choices=SPLITS, default="query", help="; ".join(f"{k}: {v}" for k, v in SPLITS.items()))
        add("--report", type=Path, metavar="FILE.html", help="write curves and the worst misses as pictures")
        add("--json", action="store_true")

    def handle(self, *args: Any, suite: Path, method: str, history: float | None, **options: Any) -> None:
        self._check(method, history, options["report"])
        try:
            simulation = Simulation(options["rounds"], options["page"], options["protocol"], options["mistakes"])
            loaded = load(read_suite(suite), method)
        except (Refusal, ValueError) as error:
            raise CommandError(error) from error
        scorer = Scorer(loaded, simulation, options["question"], method, options["feedback"])
        if history:
            figures, scores = with_history(scorer, history, options["split"], options["mistakes"])
        else:
            scores = scorer.score(loaded.cases)
            figures = scores.figures()
        self.stdout.write(json.dumps(figures) if options["json"] else report.as_text(figures))
        if options["report"]:
            title = f"{suite.stem}: {method}, {options['question']} question"
            options["report"].write_text(report.as_html(title, figures, scores, loaded), encoding="utf-8")

    def _check(self, method: str, history: float | None, report_file: Path | None) -> None:
        if history is not None and not 0 < history < 1:
            raise CommandError("--history is a share between 0 and 1, such as 0.33.")
        if history and method != SURFACE:
            raise CommandError(f"Only {SURFACE} learns from history.")
        if report_file and not report_file.parent.is_dir():
            raise CommandError(f"There is no folder {report_file.parent}.")
        if Product.objects.exists():
            raise CommandError("This needs an empty database. Run it as `swatchfinder evaluate`, which makes one.")
