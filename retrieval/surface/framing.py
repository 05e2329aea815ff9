"""Prepares the part of a picture that the network sees."""

import cv2
import numpy as np

from retrieval.surface.network import SIDE

BLANK = 243
BORDER_CONTRAST = 24
CLEAR_CONTRAST = 36
NOISE_FLOOR = 6
MID_GREY = 120
MOST_SQUARES = 3
LENGTH_LACKING = 0.15
"""A 2:1 tile with its edges trimmed still gets two squares. A phone's 16:9 photo gets one."""

DOWN, ACROSS = np.indices((SIDE, SIDE), np.float32) / (SIDE / 2) - 1
# Uneven light is a slope and a vignette, which must not be raised with the pattern.
_LIGHT_SHAPES = np.stack([np.ones_like(DOWN), DOWN, ACROSS, DOWN**2 + ACROSS**2], axis=-1).reshape(-1, 4)
_LIGHT_FIT = np.linalg.solve(_LIGHT_SHAPES.T @ _LIGHT_SHAPES, _LIGHT_SHAPES.T)


def without_borders(rgb: np.ndarray) -> np.ndarray:
    """Cut off the white bands with which suppliers pad a picture on opposite sides."""
    top, bottom = _padding(rgb)
    left, right = _padding(rgb.swapaxes(0, 1))
    return rgb[top : len(rgb) - bottom, left : rgb.shape[1] - right]


def central_square(rgb: np.ndarray) -> np.ndarray:
    height, width = rgb.shape[:2]
    side = min(height, width)
    middle = rgb[(height - side) // 2 :, (width - side) // 2 :][:side, :side]
    return cv2.resize(middle, (SIDE, SIDE), interpolation=cv2.INTER_AREA if side > SIDE else cv2.INTER_CUBIC)


def squares(rgb: np.ndarray) -> list[np.ndarray]:
    """Return the central square or, of a picture as long as a plank, squares from end to end."""
    side, length = sorted(rgb.shape[:2])
    count = min(int(length / side + LENGTH_LACKING), MOST_SQUARES)
    if count == 1:
        return [central_square(rgb)]
    parts = [slice(start, start + side) for start in np.linspace(0, length - side, count, dtype=int)]
    return [central_square(rgb[part] if len(rgb) == length else rgb[:, part]) for part in parts]


def with_faint_patterns_raised(square: np.ndarray) -> np.ndarray:
    """Return float32 levels in which a pale marble shows as clearly as a dark one. Bold patterns stay as they are."""
    levels = square.reshape(-1, 3).astype(np.float32)
    lighting = _LIGHT_FIT @ levels
    pattern = levels - _LIGHT_SHAPES @ lighting
    gain = CLEAR_CONTRAST / (float(pattern.std()) + NOISE_FLOOR)
    if gain > 1:
        levels += (gain - 1) * pattern + (1 - 1 / gain) * (MID_GREY - float(levels.mean()))
    return levels.reshape(square.shape)


def _padding(rgb: np.ndarray) -> tuple[int, int]:
    """Count the blank rows above and below, if both are there, about equal, and end in a clear edge."""
    columns = rgb[:, :: max(1, rgb.shape[1] // 48)]
    if columns[[0, -1]].min() < BLANK:
        return 0, 0
    darkest = columns.min(axis=2)
    if len(used := np.flatnonzero(darkest.min(axis=1) < BLANK)) < len(rgb) // 3:
        return 0, 0
    above, below = int(used[0]), int(len(rgb) - 1 - used[-1])
    margin = min(4, len(used) // 8)  # JPEG rings beside the edge
    edges = np.median(darkest[[used[0] + margin, used[-1] - margin]], axis=1)
    if abs(above - below) > len(rgb) // 8 or edges.max() > 255 - BORDER_CONTRAST:
        return 0, 0
    return above + margin, below + margin
