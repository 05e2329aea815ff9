"""Painters of small tiles, shown laid with their grout.

A layout gives each pixel the number of its tile and its distance in pixels from that tile's edge.
"""

import numpy as np

from .motifs import Motif
from .paint import SIDE, blur, clouds, displace, grid, ink, lit, mix, noise, relief
from .palettes import DEEP, LIGHT, MAIN, SOFT

_GROUT = np.array([214, 209, 199], np.float32)
_NUMBERS = 64

Layout = tuple[np.ndarray, np.ndarray]


def _number(column: np.ndarray, row: np.ndarray) -> np.ndarray:
    return (row.astype(int) * _NUMBERS + column.astype(int)) % _NUMBERS**2


def bricks(across: int, down: int, stagger: float = 0) -> Layout:
    x, y = grid()
    v = y * down
    u = x * across + stagger * (np.floor(v) % 2)
    inset = np.minimum((0.5 - np.abs(u % 1 - 0.5)) / across, (0.5 - np.abs(v % 1 - 0.5)) / down)
    return _number(u, v), inset * SIDE


def honeycomb(across: int, round_pieces: bool = False) -> Layout:
    x, y = (axis * across for axis in grid())
    rise = 3**0.5
    du, dv = np.abs(x % 1 - 0.5), np.abs(y % rise - rise / 2)
    other = np.hypot(0.5 - du, rise / 2 - dv) < np.hypot(du, dv)
    du, dv = np.where(other, 0.5 - du, du), np.where(other, rise / 2 - dv, dv)
    reach = np.hypot(du, dv) if round_pieces else np.maximum(du, du / 2 + dv * rise / 2)
    row = np.where(other, 2 * np.floor(y / rise + 0.5), 2 * np.floor(y / rise) + 1)
    return _number(x + other / 2, row), (0.5 - reach) * SIDE / across


def chevrons(across: int, down: int) -> Layout:
    x, y = grid()
    u = x * across
    v = (y + np.abs(u % 2 - 1) / across * 0.8) * down
    inset = np.minimum((0.5 - np.abs(u % 1 - 0.5)) / across, (0.5 - np.abs(v % 1 - 0.5)) / down * 0.78)
    return _number(u, v), inset * SIDE


LAYOUTS = {
    "squares": lambda: bricks(5, 5),
    "metro": lambda: bricks(3, 7, stagger=0.5),
    "fingers": lambda: bricks(18, 3),
    "tesserae": lambda: bricks(14, 14),
    "hexagons": lambda: honeycomb(6),
    "pennies": lambda: honeycomb(13, round_pieces=True),
    "chevrons": lambda: chevrons(4, 9),
}


def glazed(rng: np.random.Generator, colours: np.ndarray, layout: str, variety: float, handmade: float) -> np.ndarray:
    """`variety` is how much the pieces differ in shade; `handmade` how uneven their edges and glaze are."""
    number, inset = LAYOUTS[layout]()
    inset = inset + 0.45 * handmade * noise(rng, 40)
    shade, tilt, offset = rng.standard_normal((3, _NUMBERS**2), dtype=np.float32)[:, number]
    # Each piece takes its pooling and ripples from its own part of the noise, so none runs across a joint.
    pooling, ripple = (
        displace(field, 70 * offset, 70 * tilt)
        for field in (clouds(rng, 12, roughness=0.75), relief(clouds(rng, 14, roughness=0.4)) * 11)
    )
    depth = variety * shade + (0.04 + 0.08 * handmade) * pooling
    glaze = mix(mix(colours[MAIN], colours[SOFT], 0.2 + depth), colours[DEEP], -0.55 * depth - 0.1)
    glaze = lit(glaze, 1 + 0.03 * handmade * pooling + 0.008 * noise(rng, 300))
    shoulder = np.sqrt(blur(np.clip((inset - 1) / 5, 0, 1), 0.7))
    slope = relief(shoulder)
    gleam = np.clip(0.6 * ripple + 0.4 * tilt - 0.2, 0, 1.4) ** 2 * (0.02 + 0.13 * handmade) + np.maximum(slope, 0)
    glaze = mix(lit(glaze, 1 + 0.7 * np.minimum(slope, 0)), np.full(3, 250, np.float32), gleam)
    return _grouted(rng, glaze, inset - 1.6)


def encaustic(rng: np.random.Generator, colours: np.ndarray, motif: Motif, across: int) -> np.ndarray:
    """Pigmented cement: matt, chalky, and a little soft where two colours meet."""
    number, inset = bricks(across, across)
    face = displace(ink(motif(rng), colours), 0.4 * noise(rng, 90), 0.4 * noise(rng, 90))
    face = mix(face, colours[LIGHT], 0.1 + 0.05 * clouds(rng, 10, roughness=0.85))
    tone = rng.normal(0.98, 0.018, _NUMBERS**2)[number]
    return _grouted(rng, lit(face, tone + 0.018 * noise(rng, 380) + 0.012 * clouds(rng, 6)), inset - 1.2)


def _grouted(rng: np.random.Generator, face: np.ndarray, inset: np.ndarray) -> np.ndarray:
    cover = np.clip(inset + 0.5, 0, 1)
    shadow = np.roll(blur(cover, 1), (1, 1), axis=(0, 1))
    return mix(lit(_GROUT, 1 - 0.3 * shadow + 0.035 * noise(rng, 400)), face, cover)
