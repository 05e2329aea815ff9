"""Says whether the first result is sure, possible, or whether the catalogue has nothing like the photo."""

from dataclasses import dataclass, field

import numpy as np

from retrieval.surface.colour import colour_change, is_monochrome, is_plain
from retrieval.surface.features import COLOUR, palette_of
from retrieval.surface.gauges import BLANK_GAUGE, fit_gauge, read_gauge

SURE_ODDS = 0.55
NONE_ODDS = 1.5
"""Log odds. They are of a rehearsal in which a third of the photos show no product of the catalogue."""
CAUTION = 3.0
"""Log odds asked in addition of a catalogue of one product, whose photos have few rivals. It falls as 1 / √products."""
PADDING_CAUTION = 2.5
"""Log odds asked in addition before "none", times the rehearsal's share of padding, which is easier than real goods."""
PADDING_STRICTNESS = 0.4
EVENNESS_ODDS = 6.0
USUAL_EVENNESS = 0.6
"""A rehearsed photo shows what its picture shows. A real one may not, so an uneven material is denied less readily."""
LEADERS = 5
SAME_COLOURS = 0.99
"""If one of the leading products has a palette this close to the photo's, the catalogue does have something like it."""
SAME_COLOURS_IN_STUDIO = 0.88
"""A supplier's second picture may be taken from so far away that its colours only roughly match, and nothing else."""
TWIN_GAP = 0.04
SURPLUS_WORTH = 3.3
"""The colour change forgiven for each point that a match scores above what was expected of the photo."""
PHONE_LIGHT, STUDIO_LIGHT = 0.5, 0.85


@dataclass(frozen=True)
class Judge:
    right: np.ndarray
    absent: np.ndarray
    """Logistic weights on the best score, the next product's, the expectation and 1."""
    expectation: np.ndarray
    """Gauges how well a photo can match its product: a blurred or blank one never matches well."""
    evenness: np.ndarray = field(default_factory=BLANK_GAUGE.copy)
    """Gauges the cosine of two close-ups of a photo's material: high for a granite, low for a veined marble."""
    light: np.ndarray = field(default_factory=BLANK_GAUGE.copy)
    """Reads 1 for a catalogue picture, and 0 for a simulated photo of it."""
    colour_slack: np.ndarray = field(default_factory=lambda: np.ones(1))
    """The colour change that a sure match may show. It is less in a small catalogue, which lacks more colourways."""

    def __call__(self, features: np.ndarray, best: float, second: float, leaders: np.ndarray) -> str:
        """`leaders` are the features of the best few products' pictures, best first."""
        if is_plain(features[COLOUR]) or is_monochrome(features[COLOUR]):
            return "possible"
        expected = read_gauge(self.expectation, features)
        evidence = np.array([best, second, expected, 1])
        if evidence @ self.right > SURE_ODDS and best - second > TWIN_GAP:
            # A colourway that the catalogue lacks matches its sibling in all but colour.
            forgiven = self.colour_slack + SURPLUS_WORTH * (best - expected)
            return "sure" if colour_change(features[COLOUR], leaders[0, COLOUR]) < forgiven else "possible"
        colours = palette_of(leaders) @ palette_of(features[None])[0]
        alike = colours.max() > (SAME_COLOURS_IN_STUDIO if self.studio(features) > 0.5 else SAME_COLOURS)
        odds = evidence @ self.absent + EVENNESS_ODDS * (read_gauge(self.evenness, features) - USUAL_EVENNESS)
        return "none" if odds > NONE_ODDS and not alike else "possible"

    def studio(self, features: np.ndarray) -> float:
        """From 0 to 1, how far a photo is lit as the catalogue's pictures are, so that its colours can be trusted."""
        return float(np.interp(read_gauge(self.light, features), [PHONE_LIGHT, STUDIO_LIGHT], [0, 1]))


def fit_judge(photos: np.ndarray, scores: np.ndarray, own: np.ndarray, products: np.ndarray) -> Judge:
    """Fit the odds on (q, LENGTH) photos that the projection has not seen, and their scores.

    `own` is the column of `scores` that holds each photo's product, or -1. `products` are the sample's ids.
    """
    present = own >= 0
    expectation, unbiased = fit_gauge(photos[present], scores[present, own[present]])
    expected = read_gauge(expectation, photos)
    expected[present] = unbiased
    second, best = np.partition(scores, -2, axis=1)[:, -2:].T
    evidence = np.column_stack([best, second, expected, np.ones(len(own))])
    padding = np.mean(products < 0)
    right = _logistic(evidence, scores.argmax(axis=1) == own)
    absent = _logistic(evidence, ~present)
    right[-1] -= CAUTION / max(int(np.sum(products > 0)), 1) ** 0.5
    absent[-1] -= PADDING_CAUTION * padding
    return Judge(right, absent, expectation, colour_slack=np.array([1 - PADDING_STRICTNESS * padding]))


def _logistic(evidence: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """Newton's method, with a slight ridge for a rehearsal so easy that the outcomes separate."""
    weights, ridge = np.zeros(evidence.shape[1]), 0.01 * np.eye(evidence.shape[1])
    for _ in range(25):
        chances = 0.5 + 0.5 * np.tanh(evidence @ weights / 2)
        curvature = (evidence.T * chances * (1 - chances)) @ evidence + ridge
        weights += np.linalg.solve(curvature, evidence.T @ (outcomes - chances) - ridge @ weights)
    return weights
