"""Simulated photos of a catalogue picture, from which calibration learns what to ignore."""

import zlib

import cv2
import numpy as np

from retrieval.surface.features import describe
from retrieval.surface.network import SIDE, Network

VIEWS_VERSION = 1
SPANS = (0.4, 0.55, 0.7, 0.9)


def describe_views(network: Network, rgb: np.ndarray) -> np.ndarray:
    """Return the features of a picture's views, one a row. The same picture always gives the same views."""
    chance = np.random.default_rng(zlib.crc32(rgb.tobytes()))
    return np.stack([describe(network, _photograph(rgb, span, chance)) for span in SPANS])


def _photograph(rgb: np.ndarray, span: float, chance: np.random.Generator) -> np.ndarray:
    height, width = rgb.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), chance.uniform(0, 360), SIDE / (span * min(height, width)))
    turn[:, 2] += (SIDE / 2 - width / 2, SIDE / 2 - height / 2)
    view = cv2.warpAffine(rgb, turn, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)
    return np.clip(view * np.exp(chance.normal(0, 0.15) + chance.normal(0, 0.04, 3)), 0, 255).astype(np.uint8)
