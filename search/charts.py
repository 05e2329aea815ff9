"""Lays out a line chart, for a template to draw as SVG."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby
from typing import NamedTuple

LEFT, RIGHT, TOP, BOTTOM = 44, 346, 12, 152
"""The plot's edges in a picture of 360 by 180."""


class Point(NamedTuple):
    x: int
    y: int
    day: date
    value: float


class Chart(NamedTuple):
    points: list[Point]
    path: str
    """Broken where a period has no value, since that is not a zero."""
    levels: list[tuple[int, float]]
    dates: list[tuple[int, date, str]]


def line_chart(days: Sequence[date], values: Sequence[float | None], low: float, high: float) -> Chart:
    def x(step: int) -> int:
        return round(LEFT + (RIGHT - LEFT) * step / (len(days) - 1))

    def y(value: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low))

    points = [None if value is None else Point(x(at), y(value), days[at], value) for at, value in enumerate(values)]
    runs = [list(filter(None, run)) for present, run in groupby(points, key=bool) if present]
    path = " ".join("M" + " L".join(f"{point.x} {point.y}" for point in run) for run in runs)
    levels = [(y(level), level) for level in (low, (low + high) / 2, high)]
    labelled = [(0, "start"), (len(days) // 2, "middle"), (len(days) - 1, "end")]
    return Chart(list(filter(None, points)), path, levels, [(x(at), days[at], anchor) for at, anchor in labelled])
