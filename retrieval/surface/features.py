"""The numbers that `surface` stores for a picture."""

import cv2
import numpy as np

from retrieval.surface import colour
from retrieval.surface.network import SIDE, TAPS, Network

VERSION = 1

TEXTURE = slice(0, len(TAPS) * 2 * 384)
COLOUR = slice(TEXTURE.stop, TEXTURE.stop + colour.STATISTICS)
PALETTE = slice(COLOUR.stop, COLOUR.stop + len(colour.ANCHORS))
LENGTH = PALETTE.stop


def describe(network: Network, rgb: np.ndarray) -> np.ndarray:
    """Return the (LENGTH,) float16 features of an (H, W, 3) uint8 picture."""
    height, width = rgb.shape[:2]
    side = min(height, width)
    centre = rgb[(height - side) // 2 :, (width - side) // 2 :][:side, :side]
    square = cv2.resize(centre, (SIDE, SIDE), interpolation=cv2.INTER_AREA if side > SIDE else cv2.INTER_CUBIC)
    tokens = network.tokens(square.astype(np.float32) / 255)
    texture = [statistic(block, axis=0) for block in tokens for statistic in (np.mean, np.std)]
    return np.concatenate([*texture, colour.colour_statistics(square), colour.palette(square)]).astype(np.float16)
