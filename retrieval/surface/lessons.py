"""What finished searches teach. Each teaches only the question that it asked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from retrieval.surface.features import LENGTH, palette_of
from retrieval.surface.model import COLOUR_SHARES
from retrieval.surface.projection import Embed
from retrieval.surface.specimens import Sample

VIEWS_WORTH = {"exact": 6.0, "design": 2.0}
"""How many simulated views one real difference counts as."""
SOFTNESS = 0.03


class Lesson(NamedTuple):
    id: int
    question: str
    photo: np.ndarray
    """(LENGTH,) features of what was searched with."""
    products: np.ndarray
    """(k,) the products that answered it: for the exact question, the one confirmed."""
    pictures: np.ndarray
    """(k, LENGTH) features of their pictures."""
    rejected: np.ndarray = np.zeros((0, LENGTH), np.float16)
    """Features of the pictures that were marked wrong."""


def differences(lessons: Sequence[Lesson], question: str) -> np.ndarray:
    """Return the (m, LENGTH) changes that staff have shown not to matter to this question."""
    rows = [np.zeros((0, LENGTH), np.float32)]
    for lesson in lessons:
        if lesson.question == question:
            group = np.vstack([lesson.photo, lesson.pictures]).astype(np.float32)
            rows.append(group - group.mean(axis=0))
    return np.vstack(rows) * np.float32((2 * VIEWS_WORTH[question]) ** 0.5)


def standing(answers: np.ndarray, others: np.ndarray) -> float:
    """Score a ranking from 0 to 1: the answers' mean reciprocal rank among the others, made smooth."""
    ahead = 0.5 + 0.5 * np.tanh((others - answers[:, None]) / (2 * SOFTNESS))
    return float(np.mean(1 / (1 + ahead.sum(axis=1))))


def standings(lessons: Sequence[Lesson], embed: Embed, sample: Sample) -> np.ndarray:
    """Replay each search, and score where its answers stand among the pictures known to be wrong.

    For the exact question that is every other product. For the others an unmarked picture is unknown, so only those
    marked wrong count, and a search without any scores 1 under every model.
    """
    gallery, scores = embed(sample.pictures), []
    for lesson in lessons:
        photo, *answers = embed(np.vstack([lesson.photo, lesson.pictures]))
        wrong = gallery[sample.products != lesson.products[0]] if lesson.question == "exact" else embed(lesson.rejected)
        scores.append(standing(np.array(answers) @ photo, wrong @ photo))
    return np.array(scores)


def colour_share(lessons: Sequence[Lesson], question: str, exact: Embed, sample: Sample) -> float:
    """Find how much colour counts, against surface, in what staff accept as a substitute or the same colour."""
    if not (own := [lesson for lesson in lessons if lesson.question == question][-300:]):
        return COLOUR_SHARES[question]
    shares = sorted(
        {COLOUR_SHARES[question], 0.2, 0.6, 0.8, 0.9, 1.0}, key=lambda share: abs(share - COLOUR_SHARES[question])
    )
    return max(shares, key=lambda share: standings(own, blend(exact, share), sample).mean())


def blend(exact: Embed, share: float) -> Embed:
    return lambda features: np.hstack([exact(features) * (1 - share) ** 0.5, palette_of(features) * share**0.5])
