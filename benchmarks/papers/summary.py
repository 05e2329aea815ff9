"""The tables that set the systems side by side."""

from dataclasses import replace

from benchmarks.markdown import table
from benchmarks.papers.runs import Run
from benchmarks.papers.suites import Suite
from benchmarks.papers.surface import Surface
from benchmarks.papers.systems import BRODATZ_SAMPLE, SAMPLE
from benchmarks.papers.tables import both_protocols
from retrieval.descriptors import DESCRIPTORS
from retrieval.feedback import FEEDBACK

# suite, descriptor, feedback, rounds, page, figures, the paper's figures
HEADLINES = [
    ("wang", "crocd", "none", 0, 10, "P@10 / P@15", "83.2 / 78.1"),
    ("wang", "wavelet", "rocchio", 5, 100, "P@100", "47.0 → 74.0"),
    ("fabric-sets", "nsct", "ellipsoid", 10, 20, "mAP", "+15.6, on its own set"),
    ("brodatz", "gabor", "choquet", 5, 20, "P@20", "improves"),
    ("wang", "tile-layout", "none", 0, 10, "P@10", "not comparable"),
    ("tile-photo", "tile-layout", "none", 0, 10, "top-1", "not comparable"),
]
FOUND_ON = {"fabric-sets": ["nsct"], "wang": ["wavelet", "crocd", "tile-layout"], "brodatz": ["gabor"]}


def headlines(suites: dict[str, Suite]) -> dict[str, str]:
    rows = []
    for suite, name, feedback, rounds, page, figures, published in HEADLINES:
        sample = BRODATZ_SAMPLE if suite == "brodatz" else None
        run = Run(suites[suite], DESCRIPTORS[name].descriptor, feedback, rounds, page, sample)
        label = f"`{name}` on {suite}" + (f", {rounds} rounds of `{feedback}`, pages of {page}" if rounds else "")
        ours, default = both_protocols(run, figures), both_protocols(replace(run, descriptor=Surface()), figures)
        rows.append([label, figures, published, *ours, *default])
    header = ["Run", "Figure", "Published", "Paper protocol", "Strict", "`surface`, paper", "`surface`, strict"]
    return {"headlines": table(header, rows)}


def found(suites: dict[str, Suite]) -> dict[str, str]:
    descriptors = {name: method.descriptor for name, method in DESCRIPTORS.items()} | {"surface": Surface()}
    runs = {
        f"`{name}` on {suite}": Run(suites[suite], descriptors[name], rounds=4, page=10, sample=SAMPLE)
        for suite, names in FOUND_ON.items()
        for name in [*names, "surface"]
    }
    names = sorted(FEEDBACK, key=lambda name: name != "none")

    def found_table(mistakes: float) -> str:
        rows = [
            [label, *(replace(run, feedback=name, mistakes=mistakes).figure("found", "strict") for name in names)]
            for label, run in runs.items()
        ]
        return table(["`found` of", *(f"`{name}`" for name in names)], rows)

    return {"found": found_table(0.0), "found_with_mistakes": found_table(0.1)}
