"""Imitates a phone photo taken in a warehouse."""

import cv2
import numpy as np

from .catalogue import DemoProduct, render
from .paint import SIDE, blur, lit, seeded, to_bytes

WIDTH, HEIGHT = 800, 600


def photograph(product: DemoProduct, seed: int = 0) -> np.ndarray:
    """Return part of the product, askew and unevenly lit, as (600, 800, 3) uint8 RGB."""
    rng = seeded(product.sku, seed)
    frame = np.array([(0, 0), (WIDTH, 0), (WIDTH, HEIGHT), (0, HEIGHT)], np.float32)
    view = cv2.getPerspectiveTransform(_field_of_view(rng), frame)
    photo = cv2.warpPerspective(
        render(product), view, (WIDTH, HEIGHT), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT
    )
    warmth = rng.uniform(-0.02, 0.05)
    photo = lit(blur(photo, rng.uniform(0.5, 1)), _lamp(rng)) * np.array([1 + warmth, 1, 1 - warmth], np.float32)
    return to_bytes(photo + 2.5 * rng.standard_normal(photo.shape, dtype=np.float32))


def _field_of_view(rng: np.random.Generator) -> np.ndarray:
    """Return the four corners of what the camera sees, all within the swatch."""
    corners = np.array([-4 - 3j, 4 - 3j, 4 + 3j, -4 + 3j]) + rng.uniform(-0.3, 0.3, (4, 2)) @ (1, 1j)
    corners *= np.exp(1j * rng.uniform(-0.25, 0.25))
    points = np.stack([corners.real, corners.imag], axis=1)
    points -= points.min(axis=0)
    points *= rng.uniform(0.85, 0.98) * SIDE / points.max()
    return (points + rng.random(2) * (SIDE - points.max(axis=0))).astype(np.float32)


def _lamp(rng: np.random.Generator) -> np.ndarray:
    x, y = np.meshgrid(np.linspace(-1, 1, WIDTH), np.linspace(-1, 1, HEIGHT))
    lamp_x, lamp_y = rng.uniform(-0.6, 0.6, 2)
    return rng.uniform(0.97, 1.06) - 0.06 * ((x - lamp_x) ** 2 + (y - lamp_y) ** 2)
