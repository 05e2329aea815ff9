"""Lays out a line chart, for `search/parts/chart.html` to draw."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

LEFT, RIGHT, TOP, BOTTOM = 44, 346, 12, 152
"""The plot's edges in a picture of 360 by 180."""


class Point(NamedTuple):
    x: int
    y: int
    label: str
    value: float


class Chart(NamedTuple):
    points: list[Point]
    path: str
    """Broken where a period has no value, since that is not a zero."""
    levels: list[tuple[int, float]]
    ticks: list[tuple[int, str, str]]


def line_chart(labels: Sequence[str], values: Sequence[float | None], low: float = 0, high: float = 100) -> Chart:
    """Takes two labels or more, and a value for each."""

    def x(step: int) -> int:
        return round(LEFT + (RIGHT - LEFT) * step / (len(labels) - 1))

    def y(value: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low))

    points = [None if value is None else Point(x(at), y(value), labels[at], value) for at, value in enumerate(values)]
    runs = [list(filter(None, run)) for present, run in groupby(points, key=bool) if present]
    path = " ".join("M" + " L".join(f"{point.x} {point.y}" for point in run) for run in runs)
    levels = [(y(level), level) for level in (low, (low + high) / 2, high)]
    labelled = {len(labels) // 2: "middle", 0: "start", len(labels) - 1: "end"}
    ticks = [(x(at), labels[at], anchor) for at, anchor in labelled.items()]
    return Chart(list(filter(None, points)), path, levels, ticks)
