"""Noise, colour and light for the painters.

A painter takes a random generator and a palette, and returns a (SIDE, SIDE, 3) float RGB picture on a 0–255 scale.
What it draws from the generator never depends on the palette, so the colourways of a design share one pattern.
"""

import zlib

import cv2
import numpy as np

SIDE = 512


def seeded(*words: object) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(" ".join(map(str, words)).encode()))


def grid() -> tuple[np.ndarray, np.ndarray]:
    """Return the x and y of every pixel's centre, from 0 to 1."""
    steps = (np.arange(SIDE, dtype=np.float32) + 0.5) / SIDE
    x, y = np.meshgrid(steps, steps)
    return x, y


def noise(rng: np.random.Generator, across: int, down: int | None = None) -> np.ndarray:
    """Return smooth noise of about unit spread, with that many bumps across and down the picture."""
    coarse = rng.standard_normal((down or across, across), dtype=np.float32)
    return cv2.resize(coarse, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def clouds(rng: np.random.Generator, across: int, down: int | None = None, roughness: float = 0.6) -> np.ndarray:
    """Return noise with detail at every scale finer than the one given."""
    down = down or across
    total = noise(rng, across, down)
    octave = 1
    while min(across, down) << octave <= SIDE // 2:
        total += roughness**octave * noise(rng, min(across << octave, SIDE), min(down << octave, SIDE))
        octave += 1
    return total / total.std()


def blur(picture: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(picture.astype(np.float32, copy=False), (0, 0), sigma)


def displace(picture: np.ndarray, dx: np.ndarray, dy: np.ndarray) -> np.ndarray:
    """Move each pixel by (dx, dy) pixels."""
    x, y = grid()
    columns, rows = (x * SIDE + dx).astype(np.float32), (y * SIDE + dy).astype(np.float32)
    return cv2.remap(picture, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def mix(under: np.ndarray, over: np.ndarray, cover: np.ndarray) -> np.ndarray:
    """Lay one colour or picture over another, by a cover that is clipped to 0–1."""
    return under + (over - under) * np.clip(cover, 0, 1).astype(np.float32, copy=False)[..., None]


def lit(picture: np.ndarray, light: np.ndarray) -> np.ndarray:
    return picture * light.astype(np.float32, copy=False)[..., None]


def relief(height: np.ndarray) -> np.ndarray:
    """Return how much a slope brightens or darkens under a light at the top left."""
    down, across = np.gradient(height)
    return down + 0.6 * across


def to_bytes(picture: np.ndarray) -> np.ndarray:
    return np.clip(picture + 0.5, 0, 255).astype(np.uint8)


def ink(roles: np.ndarray, colours: np.ndarray) -> np.ndarray:
    """Colour a map of roles and scale it to a picture."""
    coloured = colours.astype(np.uint8).take(roles, axis=0)
    return cv2.resize(coloured, (SIDE, SIDE), interpolation=cv2.INTER_AREA).astype(np.float32)
