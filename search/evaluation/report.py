"""Shows an evaluation's figures: as a table for the terminal, or as one HTML file with curves and pictures."""

import base64
import math
from pathlib import Path
from statistics import fmean
from typing import Any

from django.template.loader import render_to_string

from retrieval.photos import decode, encode_jpeg
from search.charts import Chart, line_chart
from search.evaluation.loading import Loaded
from search.evaluation.scoring import FirstAnswer, Scores

MEASURES = {"top1": "Top-1", "map": "mAP", "found": "Found"}
MISSES = 30
RESULTS_SHOWN = 4
DEEPEST_PLOTTED = 20


def table(figures: dict[str, Any]) -> list[list[str]]:
    rows = [["Round", *MEASURES.values(), *(f"P@{cut_off}" for cut_off in figures["rounds"][0]["precision"])]]
    for suffix, run in _runs(figures):
        for number, round in enumerate(run["rounds"]):
            values = [*(round[measure] for measure in MEASURES), *round["precision"].values()]
            rows.append([f"{number}{suffix}", *("–" if value is None else f"{value:.1f}" for value in values)])
    return rows


def verdict_lines(figures: dict[str, Any]) -> list[str]:
    lines = []
    for suffix, run in _runs(figures):
        if shares := [
            f"{name.replace('_', ' ')} {share:.1f}" for name, share in run["verdicts"].items() if share is not None
        ]:
            lines.append(f"Verdicts{suffix}: {', '.join(shares)}")
    return lines


def as_text(figures: dict[str, Any]) -> str:
    rows = table(figures)
    width = max(len(row[0]) for row in rows)
    lines = [row[0].ljust(width) + "".join(cell.rjust(8) for cell in row[1:]) for row in rows]
    return "\n".join([*lines, *verdict_lines(figures)])


def as_html(title: str, figures: dict[str, Any], scores: Scores, loaded: Loaded) -> str:
    missed = [answer for answer in scores.answers if answer.case.relevant and answer.place != 1]
    worst = sorted(missed, key=lambda answer: -(answer.place or len(loaded.keys) + 1))[:MISSES]
    context = {
        "title": title,
        "table": table(figures),
        "verdicts": verdict_lines(figures),
        "charts": _charts(figures["rounds"], scores.answers),
        "missed": len(missed),
        "misses": [_miss(answer, loaded) for answer in worst],
    }
    return render_to_string("search/evaluation_report.html", context)


def _runs(figures: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    if "without_history" in figures:
        return [(", no history", figures["without_history"]), (", with history", figures)]
    return [("", figures)]


def _charts(rounds: list[dict[str, Any]], answers: list[FirstAnswer]) -> dict[str, Chart]:
    places = [answer.place or math.inf for answer in answers if answer.case.relevant]
    depths = range(1, DEEPEST_PLOTTED + 1)
    answered = [100 * fmean(place <= depth for place in places) if places else None for depth in depths]
    charts = {"Answered within the first…": line_chart([str(depth) for depth in depths], answered)}
    if len(rounds) > 1:
        labels = [f"Round {number}" for number in range(len(rounds))]
        charts |= {name: line_chart(labels, [round[measure] for round in rounds]) for measure, name in MEASURES.items()}
    return charts


def _miss(answer: FirstAnswer, loaded: Loaded) -> dict[str, Any]:
    wanted = answer.products[answer.place - 1] if answer.place else min(answer.case.relevant)
    pictures = [
        (f"Query: {answer.case.item.path.name}", answer.case.item.path),
        (f"Right answer, at {answer.place or 'no rank'}", loaded.items[wanted].path),
        *((f"Result {n}", loaded.items[product].path) for n, product in enumerate(answer.products[:RESULTS_SHOWN], 1)),
    ]
    return {"verdict": answer.verdict, "pictures": [(caption, _inline(path)) for caption, path in pictures]}


def _inline(path: Path) -> str:
    jpeg = encode_jpeg(decode(path.read_bytes(), side=180).rgb)
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
