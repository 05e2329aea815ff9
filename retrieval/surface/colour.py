"""Describes a picture's colours, which the network half ignores."""

import cv2
import numpy as np

OPPONENT = np.array([[1 / 3, 1 / 3, 1 / 3], [1, -1, 0], [0.5, 0.5, -1]], np.float32)
LOGARITHM = np.log(np.arange(256, dtype=np.float32) / 255 + 0.03)
QUANTILES = np.array([0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98])
OCTAVES = 5
STATISTICS = 3 * len(QUANTILES) + 9 + 10 * OCTAVES
PLAIN_DETAIL = 0.003
PAIRS = np.triu_indices(3, 1)
# Lightness counts for less than hue, because exposure changes it from photo to photo.
LAB_WEIGHTS = np.array([0.7, 1, 1], np.float32)
ANCHOR_SPACING = 18


def _lab(rgb: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab).reshape(-1, 3) * LAB_WEIGHTS


def _anchors() -> np.ndarray:
    """The points of a regular grid in Lab that lie nearest to some sRGB colour."""
    steps = np.linspace(0, 1, 17, dtype=np.float32)
    cube = np.stack(np.meshgrid(steps, steps, steps), axis=-1).reshape(-1, 1, 3)
    return np.unique(np.round(_lab(cube) / ANCHOR_SPACING), axis=0) * ANCHOR_SPACING


ANCHORS = _anchors()


def colour_statistics(rgb: np.ndarray) -> np.ndarray:
    """How log opponent colour is spread, overall and at each scale. Of all these, the light moves only the mean."""
    opponent = cv2.transform(cv2.LUT(rgb, LOGARITHM), OPPONENT)
    coarse = cv2.resize(opponent, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA).reshape(-1, 3)
    mean = coarse.mean(axis=0)
    quantiles = np.sort(coarse.T - mean[:, None])[:, (QUANTILES * len(coarse)).astype(int)]
    numbers = [mean, np.arcsinh(quantiles.ravel() / 0.01), _spread(coarse - mean)]
    for _ in range(OCTAVES):
        smaller = cv2.pyrDown(opponent)
        detail = (opponent - cv2.pyrUp(smaller, dstsize=opponent.shape[1::-1])).reshape(-1, 3)
        numbers += [_spread(detail), _shape(detail[:, 0])]
        opponent = smaller
    return np.concatenate(numbers)


def is_plain(statistics: np.ndarray) -> bool:
    """Whether a picture shows one colour and no more texture than a camera's noise."""
    deviations = statistics[-10 * OCTAVES :].reshape(OCTAVES, 10)[1:4, :3]
    return bool(deviations.max() < np.log(PLAIN_DETAIL))


def is_monochrome(statistics: np.ndarray) -> bool:
    """Whether a picture was taken or saved without colour. A colour photo of something grey still has a trace."""
    return bool(np.abs(statistics[1:3]).max() < 1e-4 and np.abs(statistics[10:24]).max() < 0.01)


def colour_change(statistics: np.ndarray, other: np.ndarray) -> float:
    """How much two pictures' colours differ, where 1 is what bad light explains."""
    brightness, *cast = (statistics[:3] - other[:3]).astype(float)
    quantiles = [np.sinh(one[3:24].astype(float)).reshape(3, -1)[1:, 1:-1] * 0.01 for one in (statistics, other)]
    contrast = np.sqrt(np.mean(np.subtract(*quantiles) ** 2))
    return float(np.linalg.norm([brightness / 0.65, np.hypot(*cast) / 0.22, contrast / 0.09]))


def palette(rgb: np.ndarray) -> np.ndarray:
    """A soft histogram in Lab as a unit vector. The cosine of two is the overlap of their palettes."""
    colours = _lab(cv2.blur(rgb, (3, 3))[3::8, 3::8].astype(np.float32) / 255)
    squared = (colours**2).sum(axis=1)[:, None] - 2 * colours @ ANCHORS.T + (ANCHORS**2).sum(axis=1)
    shares = np.exp(np.maximum(squared / -(2 * (ANCHOR_SPACING / 2) ** 2), -40)).sum(axis=0)
    return np.sqrt(shares / shares.sum())


def tone(palettes: np.ndarray) -> np.ndarray:
    """The mean colour in weighted Lab of each of (..., anchors) palettes."""
    shares = palettes.astype(np.float32) ** 2
    return shares @ ANCHORS / shares.sum(axis=-1, keepdims=True)


def _spread(centred: np.ndarray) -> np.ndarray:
    """Log deviations and correlations of three channels."""
    covariance = centred.T @ centred / len(centred)
    deviations = np.sqrt(np.diag(covariance) + 1e-6)
    return np.concatenate([np.log(deviations), (covariance / np.outer(deviations, deviations))[PAIRS]])


def _shape(detail: np.ndarray) -> np.ndarray:
    """Tells sparse from dense detail, and dark flecks from light ones."""
    standard = detail / np.sqrt(np.mean(detail * detail) + 1e-6)
    squared = standard * standard
    skew, tails = np.mean(squared * standard), np.mean(squared * squared)
    return np.array([np.abs(standard).mean(), np.arcsinh(skew), np.mean(standard > 0), np.log(tails + 0.1)])
