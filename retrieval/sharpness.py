"""Tells a blurred photo from a sharp one, and from a photo of something plain."""

import cv2
import numpy as np

FINE, COARSE = 0.7, 3.0
LEAST_CONTRAST = 1.0
"""Grey levels a pixel, at the coarse scale. A picture whose strongest edges are weaker has none to judge by."""
LEAST_STEEPENING = 1.7
"""A step blurred by σ steepens by √((σ² + COARSE²) / (σ² + FINE²)) between the scales; this is σ of 2 pixels."""


def is_blurred(rgb: np.ndarray) -> bool:
    """Say whether an (H, W, 3) uint8 picture, about 512 pixels a side, has edges of which none is crisp."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY).astype(np.float32)
    fine, coarse = _steepest(grey, FINE), _steepest(grey, COARSE)
    return coarse > LEAST_CONTRAST and fine < LEAST_STEEPENING * coarse


def _steepest(grey: np.ndarray, sigma: float) -> float:
    slopes = np.hypot(*np.gradient(cv2.GaussianBlur(grey, (0, 0), sigma)))
    return float(np.quantile(slopes, 0.995))
