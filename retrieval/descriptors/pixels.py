"""Sizes, colour spaces, colour labels and statistics that several descriptors share.

OpenCV is imported where it is used, since every process loads the registry and few describe a picture.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

YCBCR = np.array([[0.299, 0.587, 0.114], [-0.168736, -0.331264, 0.5], [0.5, -0.418688, -0.081312]], dtype=np.float32)


def unit(rgb: np.ndarray) -> np.ndarray:
    """Turn a uint8 picture into float32 in [0, 1]."""
    return rgb.astype(np.float32) / 255


def resize(image: np.ndarray, width: int, height: int) -> np.ndarray:
    import cv2

    grows = width >= image.shape[1] and height >= image.shape[0]
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_LINEAR if grows else cv2.INTER_AREA)


def shrink(image: np.ndarray, longer_side: int) -> np.ndarray:
    """Keep the shape, and never enlarge."""
    height, width = image.shape[:2]
    factor = longer_side / max(height, width)
    return image if factor >= 1 else resize(image, max(2, round(width * factor)), max(2, round(height * factor)))


def grey(image: np.ndarray) -> np.ndarray:
    return image @ YCBCR[0]


def ycbcr(image: np.ndarray) -> np.ndarray:
    """Full-range BT.601, each channel in [0, 1]."""
    return image @ YCBCR.T + np.array([0, 0.5, 0.5], dtype=np.float32)


def hsv_degrees(image: np.ndarray) -> np.ndarray:
    import cv2

    return cv2.cvtColor(image, cv2.COLOR_RGB2HSV)


def hsv(image: np.ndarray) -> np.ndarray:
    """Each channel in [0, 1]."""
    return hsv_degrees(image) / np.array([360, 1, 1], dtype=np.float32)


def lab(image: np.ndarray) -> np.ndarray:
    """CIELab, each channel in [0, 1]."""
    import cv2

    return ((cv2.cvtColor(image, cv2.COLOR_RGB2Lab) + np.array([0, 128, 128])) / [100, 255, 255]).astype(np.float32)


COLOUR_SPACES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "hsv": hsv,
    "rgb": np.asarray,
    "lab": lab,
    "ycbcr": ycbcr,
}


def magnitude_statistics(bands: np.ndarray, noise: float = 1e-6) -> np.ndarray:
    """The (2, n) means and deviations of the magnitudes of (n, h, w) complex bands.

    Values below `noise` become 0, or standardising would blow rounding errors up to full size.
    """
    magnitudes = np.abs(bands)
    statistics = np.stack([magnitudes.mean(axis=(1, 2)), magnitudes.std(axis=(1, 2))])
    return np.where(statistics < noise, 0, statistics)


def count_above(values: np.ndarray, thresholds: tuple[float, ...]) -> np.ndarray:
    """How many of the thresholds each value exceeds. The margin keeps rounding from lifting one that equals it."""
    values = np.ascontiguousarray(values)
    count = np.zeros(values.shape, dtype=np.uint8)
    for threshold in thresholds:
        count += values > threshold + 1e-6
    return count


@dataclass(frozen=True)
class Hsv72:
    """Labels each pixel 9·H + 3·S + V, from 8 hues, 3 saturations and 3 values."""

    hue_starts: tuple[int, ...]
    """Where bins 1 to 7 start and then bin 0, in degrees."""
    splits: tuple[float, float]
    bins = 72

    def __call__(self, image: np.ndarray) -> np.ndarray:
        return self.of_hsv(hsv_degrees(image))

    def of_hsv(self, pixels: np.ndarray) -> np.ndarray:
        saturation, value = (count_above(pixels[..., channel], self.splits) for channel in (1, 2))
        return 9 * self.hue_bin(pixels[..., 0]) + 3 * saturation + value

    def hue_bin(self, degrees: np.ndarray) -> np.ndarray:
        return count_above(degrees, tuple(start - 1e-3 for start in self.hue_starts)) % 8


@dataclass(frozen=True)
class UniformBins:
    """Labels each pixel by equal steps along each channel of a colour space."""

    colour_space: str
    steps: tuple[int, int, int]

    @property
    def bins(self) -> int:
        return int(np.prod(self.steps))

    def __call__(self, image: np.ndarray) -> np.ndarray:
        levels = (COLOUR_SPACES[self.colour_space](image) * self.steps).astype(int)
        return np.ravel_multi_index(tuple(np.moveaxis(levels, -1, 0)), self.steps, mode="clip")
