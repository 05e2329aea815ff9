"""A reconstruction of Frigui's fuzzy feedback: learn how much each feature matters, then weigh or integrate."""

from dataclasses import dataclass

import numpy as np

from retrieval.feedback.base import Evidence
from retrieval.space import Space, cosine, inverse_spread

FULL_DIFFERENCE = 4  # standard deviations
NARROWEST_SET = 0.02
EVEN_SHARE = 0.1


def feature_weights(evidence: Evidence, candidates: np.ndarray, space: Space) -> np.ndarray:
    """Rank by a Euclidean distance that weighs each standardised feature by its relevance."""
    gaps, weights = _gaps_and_weights(evidence, candidates, space)
    return -np.sqrt(gaps**2 @ weights)


@dataclass(frozen=True)
class Choquet:
    """Rank by the Choquet integral of the features' differences over a Sugeno measure."""

    total_density: float = 0.8
    """Below 1 forgives a few large differences; 1 gives a weighted mean."""

    def __call__(self, evidence: Evidence, candidates: np.ndarray, space: Space) -> np.ndarray:
        gaps, weights = _gaps_and_weights(evidence, candidates, space)
        return -choquet_integral(_differences(gaps), np.minimum(self.total_density * weights, 0.99))


def choquet_integral(differences: np.ndarray, densities: np.ndarray) -> np.ndarray:
    """Integrate each row of (n, d) differences over the Sugeno measure with these (d,) densities."""
    order = np.argsort(-differences, axis=1)
    interaction = sugeno_lambda(densities)
    if interaction == 0:
        measure = np.cumsum(densities[order], axis=1)
    else:
        measure = (np.cumprod((1 + interaction * densities)[order], axis=1) - 1) / interaction
    return np.einsum("nd,nd->n", np.take_along_axis(differences, order, axis=1), np.diff(measure, prepend=0))


def sugeno_lambda(densities: np.ndarray) -> float:
    """The root other than 0 of Π(1 + λg) = 1 + λ, or 0 where the densities already sum to 1."""
    from scipy.optimize import brentq  # Slow to import, and most processes never need it.

    def excess(interaction: float) -> float:
        return (np.log1p(interaction * densities).sum() - np.log1p(interaction)) / interaction

    total = densities.sum()
    if abs(total - 1) < 1e-6 or len(densities) < 2:
        return 0.0
    return brentq(excess, 1e-9, 1e12) if total < 1 else brentq(excess, -1 + 1e-15, -1e-9)


def relevance(closer: tuple[np.ndarray, np.ndarray], wrong: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    """One minus the height at which two fuzzy sets cross; 0 where the wrong marks are the nearer."""
    (closer_centre, closer_width), (wrong_centre, wrong_width) = closer, wrong
    separation = np.maximum(wrong_centre - closer_centre, 0) / (closer_width + wrong_width)
    return 1 - np.exp(-(separation**2) / 2)


def fuzzy_set(differences: np.ndarray, membership: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The centre and width, for each feature, of a Gaussian fitted to (m, d) differences."""
    centre = np.average(differences, axis=0, weights=membership)
    variance = np.average((differences - centre) ** 2, axis=0, weights=membership)
    return centre, np.maximum(np.sqrt(variance), NARROWEST_SET)


def _gaps_and_weights(evidence: Evidence, candidates: np.ndarray, space: Space) -> tuple[np.ndarray, np.ndarray]:
    """The candidates' (n, d) standardised gaps from the photo, and the (d,) weights that the marks teach."""
    evidence = evidence.distinct()
    pictures = np.vstack([evidence.query, evidence.marked, candidates])
    if space.distance is cosine:
        # Calibration has already weighed these features against each other, so they share one scale.
        pictures = (pictures - pictures.mean(axis=0)).reshape(-1, 1)
    factor = inverse_spread(pictures)
    gaps = np.abs(candidates - evidence.query) * factor
    marked = _differences(np.abs(evidence.marked - evidence.query) * factor)
    closer, wrong = np.maximum(evidence.grades, 0), np.maximum(-evidence.grades, 0)
    relevances = relevance(
        fuzzy_set(marked, closer) if closer.any() else fuzzy_set(np.zeros_like(marked)),
        fuzzy_set(marked, wrong) if wrong.any() else fuzzy_set(_differences(gaps)),
    ).astype(np.float64)
    even = np.full(len(relevances), 1 / len(relevances))
    learned = relevances / relevances.sum() if relevances.any() else even
    return gaps, EVEN_SHARE * even + (1 - EVEN_SHARE) * learned


def _differences(gaps: np.ndarray) -> np.ndarray:
    return np.minimum(gaps / FULL_DIFFERENCE, 1)
