"""Says whether the first result is sure, possible, or whether the catalogue has nothing like the photo."""

from dataclasses import dataclass

import numpy as np

from retrieval.surface.colour import beyond_lighting, is_monochrome, is_plain
from retrieval.surface.features import COLOUR, palette_of
from retrieval.surface.views import SPANS

SURE_ODDS = 0.8
NONE_ODDS = 1.5
"""Log odds. They are of a rehearsal in which a third of the photos show no product of the catalogue."""
CAUTION = 3.0
"""Log odds asked in addition of a catalogue of one product, whose photos have few rivals. It falls as 1 / √products."""
LEADERS = 5
SAME_COLOURS = 0.97
"""If one of the leading products has a palette this close to the photo's, the catalogue does have something like it."""
OTHER_COLOURS = 0.88
TWIN_GAP = 0.04
STIFFNESS = 2.3


@dataclass(frozen=True)
class Judge:
    expectation: np.ndarray
    """Predicts from a photo alone how well it can match its product: a blurred or blank one never matches well."""
    span: np.ndarray
    """Predicts the log of how much of a catalogue picture's side a photo spans."""
    right: np.ndarray
    absent: np.ndarray
    """Logistic weights on the best score, the next product's, the expectation and 1."""

    def __call__(self, features: np.ndarray, best: float, second: float, leaders: np.ndarray) -> str:
        """`leaders` are the features of the best few products' pictures, best first."""
        if is_plain(features[COLOUR]) or is_monochrome(features[COLOUR]):
            return "possible"
        [photo] = _with_one(features[None])
        evidence = np.array([best, second, photo @ self.expectation, 1])
        colours = palette_of(leaders) @ palette_of(features[None])[0]
        if evidence @ self.right > SURE_ODDS and best - second > TWIN_GAP:
            # A colourway that the catalogue lacks matches its sibling in all but colour.
            sibling = colours[0] < OTHER_COLOURS and beyond_lighting(features[COLOUR], leaders[0, COLOUR])
            return "possible" if sibling else "sure"
        # A photo that spans more than a catalogue picture does may just have been taken from too far away.
        near = photo @ self.span < 0
        return "none" if evidence @ self.absent > NONE_ODDS and near and colours.max() < SAME_COLOURS else "possible"


def fit_span(photos: np.ndarray) -> np.ndarray:
    """Fit `Judge.span` on (n, PHOTOS, LENGTH) simulated photos."""
    spans = np.tile(np.log(np.mean(SPANS, axis=1, dtype=np.float32)), len(photos))
    return _ridge(photos.reshape(len(spans), -1), spans)[0]


def fit_judge(photos: np.ndarray, scores: np.ndarray, own: np.ndarray, span: np.ndarray, products: int) -> Judge:
    """Fit on (q, LENGTH) photos that the projection has not seen, with their (q, columns) scores.

    `own` is the column of each photo's product, or -1 where it is absent. `products` counts the real ones.
    """
    present = own >= 0
    expectation, unbiased = _ridge(photos[present], scores[present, own[present]])
    expected = _with_one(photos) @ expectation
    expected[present] = unbiased
    second, best = np.partition(scores, -2, axis=1)[:, -2:].T
    evidence = np.column_stack([best, second, expected, np.ones(len(own))])
    right = _logistic(evidence, scores.argmax(axis=1) == own)
    right[-1] -= CAUTION / max(products, 1) ** 0.5
    return Judge(expectation, span, right, _logistic(evidence, ~present))


def _with_one(features: np.ndarray) -> np.ndarray:
    return np.column_stack([features[:, : COLOUR.stop], np.ones(len(features), np.float32)])


def _ridge(photos: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a ridge regression's weights, and what it predicts for each photo when that one is left out."""
    features = photos[:, : COLOUR.stop].astype(np.float32)
    mean, deviation = features.mean(axis=0), features.std(axis=0) + 1e-3
    standard = (features - mean) / deviation
    inverse = np.linalg.inv(standard @ standard.T + np.eye(len(photos), dtype=np.float32) * STIFFNESS * COLOUR.stop)
    dual = inverse @ (values - values.mean())
    weights = standard.T @ dual / deviation
    return np.append(weights, values.mean() - mean @ weights), values - dual / inverse.diagonal()


def _logistic(evidence: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """Newton's method, with a slight ridge for a rehearsal so easy that the outcomes separate."""
    weights, ridge = np.zeros(evidence.shape[1]), 0.01 * np.eye(evidence.shape[1])
    for _ in range(25):
        chances = 0.5 + 0.5 * np.tanh(evidence @ weights / 2)
        curvature = (evidence.T * chances * (1 - chances)) @ evidence + ridge
        weights += np.linalg.solve(curvature, evidence.T @ (outcomes - chances) - ridge @ weights)
    return weights
