"""Markdown tables of figures."""

from collections.abc import Iterable, Sequence


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(cell, line)) + " |" for line in lines)


def cell(value: object) -> str:
    if value is None:
        return "–"
    return f"{value:.1f}" if isinstance(value, float) else str(value)


def against(figure: float, target: float | None, unit: str = "×", at_least: bool = False) -> str:
    """Put a figure beside its target, in bold if it misses."""
    shown = f"{figure:.{2 if unit == '×' else 1}f}{unit}"
    if target is None:
        return shown
    met = figure >= target if at_least else figure <= target
    return f"{shown if met else f'**{shown}**'} ({'≥' if at_least else '≤'} {target:g})"
