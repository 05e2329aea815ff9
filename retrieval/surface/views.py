"""Simulated photos and colourways of a catalogue picture, from which calibration learns what to ignore."""

import zlib
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from retrieval.surface import camera
from retrieval.surface.features import describe
from retrieval.surface.framing import central_square, without_borders
from retrieval.surface.network import Network

VIEWS_VERSION = 2

SPANS = ((0.35, 0.45), (0.45, 0.55), (0.55, 0.65), (0.65, 0.8), (0.8, 1), (0.4, 0.8), (1, 1.5), (1.5, 2.6), (0.5, 1))
"""How much of the picture's short side each simulated photo spans. The last photo is cluttered."""
PHOTOS = len(SPANS)
NEAR_PHOTOS = 6
CLOSE_UPS = [0, 1, 5]
"""So many of the first photos show only a part of the picture, and these the smallest parts."""
COLOURWAYS = 3


def describe_views(network: Network, rgb: np.ndarray) -> np.ndarray:
    """Return the features of a picture's simulated photos and then its colourways, one a row."""
    return np.stack([describe(network, view) for view in simulate(rgb)])


def simulate(rgb: np.ndarray) -> Iterator[np.ndarray]:
    """The same picture always gives the same views."""
    chance = np.random.default_rng(zlib.crc32(rgb.tobytes()))
    rgb = without_borders(rgb)
    *clean, last = (camera.aim(rgb, chance.uniform(*span), chance) for span in SPANS)
    for view in (*clean, camera.clutter(last, chance)):
        yield camera.expose(view, chance)
    square = central_square(rgb)
    yield _turn_hues(square, chance, contrast=-chance.uniform(0.5, 1.3), lightness=chance.uniform(25, 80))
    yield _turn_hues(square, chance, contrast=chance.uniform(0.2, 0.7), lightness=chance.uniform(70, 94))
    yield _dye_afresh(square, chance)


def _turn_hues(square: np.ndarray, chance: Generator, contrast: float, lightness: float) -> np.ndarray:
    lab = cv2.cvtColor(square.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    mixing = np.zeros((3, 3))
    mixing[0, 0] = contrast
    mixing[1:, 0] = contrast * chance.normal(0, 0.25, 2)
    mixing[1:, 1:] = cv2.getRotationMatrix2D((0, 0), chance.uniform(0, 360), abs(contrast))[:, :2]
    mean = np.array([lightness, *chance.normal(0, 16 * abs(contrast), 2)])
    turned = cv2.transform(lab, np.column_stack([mixing, mean - mixing @ cv2.mean(lab)[:3]]))
    return camera.as_bytes(255 * cv2.cvtColor(turned, cv2.COLOR_Lab2RGB))


def _dye_afresh(square: np.ndarray, chance: Generator) -> np.ndarray:
    """Give each of the four most distinct colours a new one, as a mill does with its yarns or inks."""
    pixels = square.reshape(-1, 3).astype(np.float32)
    sample = pixels[chance.integers(len(pixels), size=200)]
    inks = sample[:1]
    for _ in range(3):
        inks = np.vstack([inks, sample[((sample[:, None] - inks) ** 2).sum(axis=2).min(axis=1).argmax()]])
    variance = float(sample.var(axis=0).sum())
    nearness = (2 * inks @ pixels.T - (inks**2).sum(axis=1)[:, None]) / (1.5 * variance + 1)
    shares = np.exp(nearness - nearness.max(axis=0))
    shares = (shares / shares.sum(axis=0)).T
    spread = variance**0.5 * chance.uniform(0.6, 1.4) * (chance.normal(0, 0.8, (4, 1)) + chance.normal(0, 0.45, (4, 3)))
    dyes = chance.uniform(70, 190) + chance.normal(0, 20, 3) + spread
    return camera.as_bytes(shares @ (dyes - inks / 2).astype(np.float32) + pixels / 2).reshape(square.shape)
