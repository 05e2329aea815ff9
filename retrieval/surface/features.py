"""The numbers that `surface` stores for a picture."""

import numpy as np

from retrieval.surface import colour
from retrieval.surface.framing import squares, with_faint_patterns_raised, without_borders
from retrieval.surface.network import TAPS, WIDTH, Network
from retrieval.surface.projection import unit

VERSION = 2

TEXTURE = slice(0, (2 * len(TAPS) + 1) * WIDTH)
COLOUR = slice(TEXTURE.stop, TEXTURE.stop + colour.STATISTICS)
PALETTE = slice(COLOUR.stop, COLOUR.stop + len(colour.ANCHORS))
LENGTH = PALETTE.stop


def describe(network: Network, rgb: np.ndarray) -> np.ndarray:
    """Return the (LENGTH,) float16 features of an (H, W, 3) uint8 picture."""
    return np.mean([_numbers(network, square) for square in squares(without_borders(rgb))], axis=0).astype(np.float16)


def _numbers(network: Network, square: np.ndarray) -> np.ndarray:
    taps = network.tokens(with_faint_patterns_raised(square))
    texture = [statistic for tokens in taps for statistic in _moments(tokens[1:])]
    return np.concatenate([*texture, taps[-1][0], colour.colour_statistics(square), colour.palette(square)])


def palette_of(features: np.ndarray) -> np.ndarray:
    return unit(features[:, PALETTE].astype(np.float32))


def _moments(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    mean = patches.mean(axis=0)
    variance = np.einsum("nd,nd->d", patches, patches) / len(patches) - mean * mean
    return mean, np.log(np.maximum(variance, 0) + 1e-5) / 2
