"""Decides whether more lessons make a better model, on searches that the fit has not seen."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from retrieval.surface.kinds import ScatterByKind
from retrieval.surface.lessons import Lesson, blend, colour_share, differences, standings
from retrieval.surface.projection import Embed, Scatter
from retrieval.surface.specimens import DESIGN_PHOTOS, Sample
from retrieval.surface.views import PHOTOS

FOLDS = 3
HARM_TOLERATED = 0.01
"""The share of their answers that products without history may lose."""
LEADING = 20
"""For look-alikes, a picture is found if it is among so many: learning rightly brings its family closer."""


class Trial(NamedTuple):
    """Scores in per cent, with the current lessons and with the proposed ones."""

    searches: int
    before: float
    after: float
    others_before: float
    """How often simulated photos of products without history find their own."""
    others_after: float
    passed: bool


def try_lessons(sample: Sample, question: str, current: Sequence[Lesson], proposed: Sequence[Lesson]) -> Trial:
    """Cross-validate the proposed lessons of one question, which include the current ones."""
    teach, unseen_photos = _teacher(sample, question)
    fitted: dict[tuple[int, ...], Embed] = {}

    def taught(lessons: Sequence[Lesson]) -> Embed:
        key = tuple(lesson.id for lesson in lessons)
        return fitted[key] if key in fitted else fitted.setdefault(key, teach(lessons))

    before, after = [], []
    for fold in range(FOLDS):
        held_back = proposed[fold::FOLDS]
        ids = {lesson.id for lesson in held_back}
        before += list(standings(held_back, taught([one for one in current if one.id not in ids]), sample))
        after += list(standings(held_back, taught([one for one in proposed if one.id not in ids]), sample))
    gains = np.subtract(after, before)

    without_history = ~np.isin(sample.products, np.concatenate([lesson.products for lesson in proposed]))
    leading = 1 if question == "exact" else LEADING
    others = [
        _found(taught(lessons), sample, unseen_photos, without_history, leading) for lessons in (current, proposed)
    ]
    change = others[1] - others[0]
    passed = gains.mean() > _chance(gains) and change.mean() + _chance(change) >= -HARM_TOLERATED
    means = [100 * fmean(scores) for scores in (before, after, others[0], others[1])]
    return Trial(len(gains), means[0], means[1], means[2], means[3], bool(passed))


def _chance(changes: np.ndarray) -> float:
    """How far their mean may stray by luck alone: its standard error."""
    return float(changes.std() / len(changes) ** 0.5)


def _teacher(sample: Sample, question: str) -> tuple[Callable[[Sequence[Lesson]], Embed], np.ndarray]:
    """Return a function that fits with lessons, and (n, k, LENGTH) simulated photos that it does not use."""
    scatter: Scatter | ScatterByKind
    if question == "design":
        scatter, unseen = sample.design_scatter(), sample.photos[:, np.setdiff1d(range(PHOTOS), DESIGN_PHOTOS)[:2]]
    else:
        rest, unseen = sample.holding_out_photos(2)
        scatter = rest.exact_scatter()
    if question in ("exact", "design"):
        return lambda lessons: scatter.projection(differences(lessons, question)), unseen
    exact = scatter.projection()
    return lambda lessons: blend(exact, colour_share(lessons, question, exact, sample)), unseen


def _found(embed: Embed, sample: Sample, photos: np.ndarray, which: np.ndarray, leading: int) -> np.ndarray:
    """Return 1 for each photo that finds its product, and 0 for each that does not."""
    if not which.any():
        return np.ones(1)
    asked = np.repeat(sample.products[which], photos.shape[1])
    cosines = embed(photos[which].reshape(len(asked), -1)) @ embed(sample.pictures).T
    best = sample.products[np.argsort(-cosines, axis=1)[:, :leading]]
    return (best == asked[:, None]).any(axis=1).astype(float)
