"""Finds pictures that look like the same product, or like the same design in other colours."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from retrieval.index import Rows

NEIGHBOURS = 3
"""A design of many colourways is offered as a chain of pairs, not as every pair."""
SAME_SURFACE = 0.85
SAME_DESIGN = 0.7
"""Each 0.05 lower doubles the pairs of stone tiles that are offered, and finds few more true colourways."""
SAME_COLOURS = 0.98


class Lookalike(NamedTuple):
    photo: int
    other_photo: int
    duplicate: bool
    score: float


def lookalikes(wanted: Rows, catalogue: Iterable[Rows]) -> list[Lookalike]:
    """Return, for each wanted row, its closest few duplicates and colourways among other products."""
    found = [pair for batch in catalogue for pair in _in_batch(wanted, batch)]
    best: dict[tuple[int, bool], list[Lookalike]] = {}
    for pair in sorted(found, key=lambda pair: -pair.score):
        best.setdefault((pair.photo, pair.duplicate), []).append(pair)
    return [pair for pairs in best.values() for pair in pairs[:NEIGHBOURS]]


def _in_batch(wanted: Rows, batch: Rows) -> Iterator[Lookalike]:
    design = _cosines(wanted, batch, "design")
    alike = (design >= SAME_DESIGN) & (wanted.products[:, None] != batch.products)
    near = np.flatnonzero(alike.any(axis=0))
    batch, design, alike = batch.take(near), design[:, near], alike[:, near]
    exact, same_colours = _cosines(wanted, batch, "exact"), _cosines(wanted, batch, "colour") >= SAME_COLOURS
    for duplicate, passing, scores in [
        (True, alike & same_colours & (exact >= SAME_SURFACE), exact),
        (False, alike & ~same_colours, design),
    ]:
        for row in np.flatnonzero(passing.any(axis=1)):
            columns = np.flatnonzero(passing[row])
            for column in columns[np.argsort(-scores[row, columns])[:NEIGHBOURS]]:
                yield Lookalike(
                    int(wanted.photos[row]), int(batch.photos[column]), duplicate, float(scores[row, column])
                )


def _cosines(wanted: Rows, batch: Rows, part: str) -> np.ndarray:
    return wanted.parts[part].astype(np.float32) @ batch.parts[part].astype(np.float32).T
