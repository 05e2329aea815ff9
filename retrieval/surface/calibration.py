"""Learns, without labels, which differences between pictures matter in this catalogue."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from retrieval.surface.features import COLOUR, LENGTH, TEXTURE
from retrieval.surface.model import Projection, SurfaceModel

DIRECTIONS = 256


class Specimen(NamedTuple):
    product: int
    features: np.ndarray
    views: np.ndarray


def fit(specimens: Sequence[Specimen], padding: Sequence[Specimen]) -> SurfaceModel:
    groups = np.stack([np.vstack([one.features, one.views.reshape(-1, LENGTH)]) for one in [*specimens, *padding]])
    groups = groups.astype(np.float32)
    return SurfaceModel({"exact": _lda(groups[..., : COLOUR.stop]), "design": _lda(groups[..., TEXTURE])})


def _lda(groups: np.ndarray) -> Projection:
    mean, scale = groups.mean(axis=(0, 1)), 1 / (groups.std(axis=(0, 1)) + 1e-4)
    standard = (groups - mean) * scale
    centres = standard.mean(axis=1)
    within = (standard - centres[:, None]).reshape(-1, len(mean))
    ridge = 0.5 * (within**2).mean() * len(within)
    gram = within @ within.T + ridge * np.eye(len(within), dtype=np.float32)
    solved = centres.T - within.T @ np.linalg.solve(gram, within @ centres.T)
    values, vectors = np.linalg.eigh(centres @ solved)
    kept = np.argsort(-values)[: min(DIRECTIONS, len(values) - 1)]
    return Projection(mean, scale[:, None] * (solved @ vectors[:, kept] / np.sqrt(values[kept])))
