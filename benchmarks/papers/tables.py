"""The cells of a run under both protocols."""

from dataclasses import replace

from benchmarks.markdown import cell, table
from benchmarks.papers.runs import Run


def both_protocols(run: Run, names: str) -> list[str]:
    """The named figures under the paper's protocol and the strict one, each as `76.5 / 72.5`."""
    return [" / ".join(describe(run, name) for name in names.split(" / ")) for describe in (_paper, _strict)]


def _paper(run: Run, name: str) -> str:
    first = cell(run.figure(name, "paper", 0))
    return f"{first} → {cell(run.figure(name, 'paper'))}" if run.rounds else first


def _strict(run: Run, name: str) -> str:
    """Later rounds have little left to find, so feedback is judged by the second page, against none."""
    if not run.rounds:
        return cell(run.figure(name, "strict"))
    marked, unmarked = replace(run, rounds=1), replace(run, rounds=1, feedback="none")
    first, second = (cell(marked.figure(name, "strict", number)) for number in (0, 1))
    return f"{first} → {second} ({cell(unmarked.figure(name, 'strict'))})"


def ablation(names: str, runs: dict[str, Run], published: dict[str, str] | None = None) -> str:
    """One row a variant, under both protocols, beside the paper's figure where it gives any."""
    header = [f"{names} of", "Paper protocol", "Strict"]
    rows = [[label, *both_protocols(run, names)] for label, run in runs.items()]
    if published:
        header.insert(1, "Published")
        rows = [[label, published.get(label, "–"), *ours] for label, *ours in rows]
    return table(header, rows)
