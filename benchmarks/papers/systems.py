"""The runs of each paper. Every function gives the tables that page.md names."""

from dataclasses import replace
from typing import Any

from benchmarks.papers.runs import Run
from benchmarks.papers.suites import Suite
from benchmarks.papers.tables import ablation
from retrieval.descriptors import DESCRIPTORS
from retrieval.descriptors.crocd import SED, Crocd, grain_distance
from retrieval.descriptors.gabor import Gabor
from retrieval.descriptors.nsct import Nsct
from retrieval.descriptors.pixels import UniformBins
from retrieval.descriptors.tile_layout import TileLayout
from retrieval.descriptors.wavelet import Wavelet
from retrieval.feedback.ellipsoid import Ellipsoid
from retrieval.feedback.fuzzy import Choquet
from retrieval.feedback.rocchio import Rocchio
from retrieval.space import canberra, chi_square, euclidean, manhattan

SAMPLE = 100
BRODATZ_SAMPLE = 300


def crocd(suites: dict[str, Suite]) -> dict[str, str]:
    def run(suite: str = "wang", **options: Any) -> Run:
        return Run(suites[suite], Crocd(**options))

    variants = {
        "`crocd`": run(),
        "`rcd`": run(orientations=False),
        "`ocd`": run(regions=False),
        "S and V split at 0.15 and 0.8, raw counts": run(quantiser=SED, per_pixels=None),
        "Uniform HSV, 72 bins": run(quantiser=UniformBins("hsv", (8, 3, 3))),
        "RGB, 64 bins": run(quantiser=UniformBins("rgb", (4, 4, 4))),
        "Lab, 75 bins": run(quantiser=UniformBins("lab", (3, 5, 5))),
        "L1": run(distance=manhattan),
        "Canberra": run(distance=canberra),
        "χ²": run(distance=chi_square),
        "Euclidean": run(distance=euclidean),
    }
    published = {
        "`crocd`": "83.2 / 78.1",
        "`rcd`": "– / 71.4",
        "`ocd`": "– / 38.5",
        "Uniform HSV, 72 bins": "≤ 81 / –",
        "RGB, 64 bins": "≤ 79.2 / –",
        "Lab, 75 bins": "≤ 71.5 / –",
    }
    grain = {
        "wang, `grain_distance`": run(distance=grain_distance),
        "fabric-sets, weighted L1": run("fabric-sets"),
        "fabric-sets, `grain_distance`": run("fabric-sets", distance=grain_distance),
    }
    return {"crocd": ablation("P@10 / P@15", variants, published), "crocd_grain": ablation("P@10 / P@15", grain)}


def wavelet(suites: dict[str, Suite]) -> dict[str, str]:
    plain = Wavelet(mean_colour=False, standardise=False, distance=canberra)
    variants = {
        "`wavelet`": Wavelet(),
        "`wavelet` without mean colour": Wavelet(mean_colour=False),
        "`wavelet-rcwf`": DESCRIPTORS["wavelet-rcwf"].descriptor,
        "`wavelet-rcwf` without mean colour": Wavelet(transforms=("rcwf",), mean_colour=False),
        "`wavelet-cwt`, which has none": DESCRIPTORS["wavelet-cwt"].descriptor,
        "`wavelet`, L1": Wavelet(distance=manhattan),
        "`wavelet`, Canberra on raw features, without mean colour": plain,
    }
    published = dict(zip(variants, ["47.0", "47.0", "46.9", "46.9", "40.4"], strict=False))
    sampled = Run(suites["wang"], Wavelet(), "rocchio", rounds=5, page=100, sample=SAMPLE)
    feedback = {
        "`rocchio`": sampled,
        "Without mean colour": replace(sampled, descriptor=Wavelet(mean_colour=False)),
        "Canberra on raw features, without mean colour": replace(sampled, descriptor=plain),
        "α, β, γ = 0.5, 0.75, 0.25": replace(sampled, feedback=Rocchio(0.5, 0.75, 0.25)),
        "Pages of 20": replace(sampled, page=20),
    }
    runs = {label: Run(suites["wang"], descriptor) for label, descriptor in variants.items()}
    return {"wavelet": ablation("P@100", runs, published), "rocchio": ablation("P@100", feedback)}


def nsct(suites: dict[str, Suite]) -> dict[str, str]:
    def run(**options: Any) -> Run:
        return Run(suites["fabric-sets"], Nsct(**options))

    variants = {
        "`nsct`": run(),
        "Without RTV": run(smoothing=None),
        "Standardised": run(standardise=True),
        "Size 128, HSV": run(size=128),
        "Size 128, RGB": run(size=128, colour_space="rgb"),
        "Size 128, Lab": run(size=128, colour_space="lab"),
        "Size 128, YCbCr": run(size=128, colour_space="ycbcr"),
        f"{SAMPLE} queries, unchanged": replace(run(), sample=SAMPLE),
        "The same, enlarged, turned or flipped": replace(run(), sample=SAMPLE, disturbed=True),
    }
    published = {"`nsct`": "87.7 / 81.9", "The same, enlarged, turned or flipped": "87.1 / 81.3"}
    sampled = replace(run(), feedback="ellipsoid", rounds=10, page=20, sample=SAMPLE)
    feedback = {
        "`ellipsoid`": sampled,
        "Without rejecting outliers": replace(sampled, feedback=Ellipsoid(reject_outliers=False)),
        "Shrinkage d / (d + n)": replace(sampled, feedback=Ellipsoid(shrinkage=None)),
        "Without RTV": replace(sampled, descriptor=Nsct(smoothing=None)),
    }
    return {"nsct": ablation("P@10 / mAP", variants, published), "ellipsoid": ablation("mAP", feedback)}


def gabor(suites: dict[str, Suite]) -> dict[str, str]:
    sampled = Run(suites["brodatz"], Gabor(), "choquet", rounds=5, page=20, sample=SAMPLE)
    variants = {
        "`choquet`, densities summing to 0.8": sampled,
        **{f"Summing to {total:g}": replace(sampled, feedback=Choquet(total)) for total in (0.5, 1, 1.5)},
        "`feature-weights`": replace(sampled, feedback="feature-weights"),
    }
    return {"gabor": ablation("P@20 / R@64", variants)}


def tile_layout(suites: dict[str, Suite]) -> dict[str, str]:
    variants = {
        "`tile-layout`": TileLayout(),
        "Without groups": TileLayout(grouped=False),
        "Compact: four numbers a block": TileLayout(compact=True),
    }
    without = {
        "Without HSV": TileLayout(hsv=False),
        "Without colour dominance": TileLayout(acd=False),
        "Without energy": TileLayout(energy=False),
        "Without contrast": TileLayout(contrast=False),
    }
    return {
        "tile_wang": ablation("P@10", {name: Run(suites["wang"], d) for name, d in (variants | without).items()}),
        "tile_photo": ablation("top-1", {name: Run(suites["tile-photo"], d) for name, d in variants.items()}),
    }
