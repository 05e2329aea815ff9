"""The one fit, which serves calibration and learning alike, so that neither undoes the other."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from retrieval.surface.gauges import MOST_GAUGED, fit_gauge
from retrieval.surface.lessons import Lesson, colour_share, differences
from retrieval.surface.model import COLOUR_SHARES, TAUGHT_HANDICAP, SurfaceModel, handicaps
from retrieval.surface.projection import Embed, unit
from retrieval.surface.specimens import Sample
from retrieval.surface.verdict import Judge, fit_judge
from retrieval.surface.views import CLOSE_UPS, NEAR_PHOTOS

ABSENT_SHARE = 0.25
MOST_REHEARSED = 1200


def fit(sample: Sample, lessons: Sequence[Lesson] = ()) -> SurfaceModel:
    exact = sample.exact_scatter().projection(differences(lessons, "exact"))
    design = sample.design_scatter().projection(differences(lessons, "design"))
    shares = np.array([colour_share(lessons, question, exact, sample) for question in COLOUR_SHARES])
    strangers = exact(sample.pictures[sample.products < 0])
    return SurfaceModel(
        exact, design, _typical(exact, sample), strangers, _rehearse(sample, lessons), shares, _taught(lessons)
    )


def _taught(lessons: Sequence[Lesson]) -> np.ndarray:
    return np.unique(np.array([lesson.products[0] for lesson in lessons if lesson.question == "exact"], np.int64))


def _typical(exact: Embed, sample: Sample) -> np.ndarray:
    return unit(exact(sample.exact_groups().mean(axis=1, dtype=np.float32)))


def _rehearse(sample: Sample, lessons: Sequence[Lesson]) -> Judge:
    """Fit again without some products, some simulated photos and half the confirmed ones; then search with those."""
    products = np.random.default_rng(0).permutation(np.unique(sample.products))
    absent = np.isin(sample.products, products[: round(len(products) * ABSENT_SHARE)])
    known, unseen = sample[~absent].holding_out_photos(2)
    strange = sample[absent].holding_out_photos(3)[1]
    confirmed = [lesson for lesson in lessons if lesson.question == "exact" and lesson.products[0] in sample.products]
    exact = known.exact_scatter().projection(differences(confirmed[::2], "exact"))

    # A large sample has more photos to spare than a verdict of four numbers needs.
    stride = 1 + len(sample.products) // MOST_REHEARSED
    photos = np.vstack([*unseen[::stride], *strange[::stride], *(lesson.photo for lesson in confirmed[1::2])])
    shown = np.concatenate(
        [
            np.repeat(known.products[::stride], unseen.shape[1]),
            np.repeat(sample.products[absent][::stride], strange.shape[1]),
            *(lesson.products for lesson in confirmed[1::2]),
        ]
    )
    gallery = exact(known.pictures)
    by_picture = exact(photos) @ gallery.T - handicaps(gallery, _typical(exact, known))
    by_picture[:, np.isin(known.products, _taught(confirmed[::2]))] -= TAUGHT_HANDICAP
    order = np.argsort(known.products)
    columns, starts = np.unique(known.products[order], return_index=True)
    scores = np.maximum.reduceat(by_picture[:, order], starts, axis=1)
    own = np.where(np.isin(shown, columns), np.searchsorted(columns, shown), -1)
    judge = fit_judge(photos, scores, own, products)
    return replace(judge, evenness=_evenness(exact, sample[absent]), light=_light(sample))


def _evenness(exact: Embed, strange: Sample) -> np.ndarray:
    """Compare each photo with close-ups of other parts of its picture, which the projection has not seen."""
    photos = strange.photos[: MOST_GAUGED // 2, :NEAR_PHOTOS]
    vectors = exact(photos)
    others = 1 - np.eye(NEAR_PHOTOS)[:, CLOSE_UPS]
    cosines = (vectors @ vectors[:, CLOSE_UPS].swapaxes(1, 2) * others).sum(axis=2) / others.sum(axis=1)
    return fit_gauge(np.concatenate(photos), cosines.ravel())[0]


def _light(sample: Sample) -> np.ndarray:
    rows, pairs = sample.pairs()
    return fit_gauge(np.concatenate(pairs), np.repeat([1.0, 0.0], len(rows)))[0]
