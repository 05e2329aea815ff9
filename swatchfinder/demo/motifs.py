"""Ornament for prints, jacquards and patterned tiles.

A motif is a square uint8 map of colour roles, twice a picture's side so that its edges scale down smoothly.
Points are complex numbers, which makes turning and scaling a multiplication.
"""

from collections.abc import Callable

import cv2
import numpy as np

from .paint import SIDE
from .palettes import ACCENT, DEEP, LIGHT, MAIN, SOFT

CANVAS = 2 * SIDE

Motif = Callable[[np.random.Generator], np.ndarray]


def _blank(side: int = CANVAS) -> np.ndarray:
    return np.full((side, side), LIGHT, np.uint8)


def _pixels(points: np.ndarray) -> list[np.ndarray]:
    return [np.stack([points.real, points.imag], axis=1).round().astype(np.int32)]


def _line(canvas: np.ndarray, points: np.ndarray, role: int, width: int) -> None:
    cv2.polylines(canvas, _pixels(points), False, role, width)


def _leaf(canvas: np.ndarray, base: complex, reach: complex, role: int, width: float = 0.2, lobes: int = 0) -> None:
    t = np.linspace(0, 1, 48)
    spine = t + 0.16j * t**2
    half = 1j * width * np.sin(np.pi * t**0.8) * (1 - 0.45 * (t * lobes % 1))
    cv2.fillPoly(canvas, _pixels(base + reach * np.concatenate([spine + half, (spine - half)[::-1]])), role)
    if abs(reach) > 45:
        _line(canvas, base + reach * spine[6:38], LIGHT, 2)


def _flower(canvas: np.ndarray, rng: np.random.Generator, centre: complex, radius: float, role: int) -> None:
    """Rings of ruffled petals round a dotted heart."""
    turn = np.linspace(0, 2 * np.pi, 36)
    rings = [(1, 8, SOFT), (0.74, 7, role), (0.45, 5, role)] if radius > 40 else [(1, 5, role)]
    for scale, petals, shade in rings:
        for angle in rng.uniform(0, 6) + np.arange(petals) * 2 * np.pi / petals:
            petal = 0.55 + 0.43 * np.exp(1j * turn) * (1 + 0.07 * np.sin(7 * turn + rng.uniform(0, 6)))
            outline = centre + radius * scale * rng.uniform(0.88, 1.1) * np.exp(1j * angle) * petal
            cv2.fillPoly(canvas, _pixels(outline), shade)
            _line(canvas, outline, LIGHT, 2 if radius > 40 else 1)
    for spot in centre + radius * rng.normal(0, 0.08, (14, 2)) @ (1, 1j):
        cv2.circle(canvas, (int(spot.real), int(spot.imag)), 3, DEEP, -1)


def _spray(canvas: np.ndarray, rng: np.random.Generator, base: complex, reach: complex, role: int, pairs: int) -> None:
    t = np.linspace(0, 1, 4 * pairs + 1)
    stem = base + reach * (t + 1j * rng.uniform(-0.3, 0.3) * t**2)
    _line(canvas, stem, role, 3)
    for step in range(4, len(t), 4):
        taper = 1.6 + pairs / 4 * np.sin(np.pi * (0.25 + 0.75 * t[step])) * (pairs > 6)
        heading = (stem[step] - stem[step - 1]) * 4 * taper
        for side in (-1, 1):
            angle = rng.normal(0.7 + pairs / 35, 0.3 / pairs)
            _leaf(canvas, stem[step], heading * np.exp(1j * (side * angle - 0.16)), role, 0.2 - pairs / 140)


def _scatter(rng: np.random.Generator, across: int) -> list[tuple[complex, complex]]:
    """Return a place and a heading for each sprig of a tossed half-drop layout."""
    step = CANVAS / across
    places = [complex(i, j + i % 2 / 2) for i in range(across + 1) for j in range(-1, across + 1)]
    return [(step * (at + complex(*rng.normal(0, 0.1, 2))), np.exp(1j * rng.uniform(0, 7))) for at in places]


def floral(rng: np.random.Generator, across: int) -> np.ndarray:
    canvas, size = _blank(), CANVAS / across
    sprigs = _scatter(rng, across)
    for place, heading in sprigs:
        _spray(canvas, rng, place, heading * size * 0.55, ACCENT, 4)
        _spray(canvas, rng, place, heading * size * 0.45 * np.exp(2.4j), DEEP, 3)
        _leaf(canvas, place, heading * size * 0.55 * np.exp(4.2j), ACCENT, 0.24, lobes=5)
    for place, heading in sprigs:
        _flower(canvas, rng, place, size * rng.uniform(0.22, 0.31), MAIN)
        _flower(canvas, rng, place + heading * size * 0.48 * np.exp(1.1j), size * 0.09, MAIN)
    return canvas


def foliage(rng: np.random.Generator, across: int, pairs: int) -> np.ndarray:
    canvas = _blank()
    step = CANVAS / across
    for role, shift in ((SOFT, step / 2), (MAIN, 0)):
        for place, heading in _scatter(rng, across):
            reach = 1.15 * heading * step
            _spray(canvas, rng, place + shift - reach / 2, reach, role, pairs)
    return canvas


def damask(rng: np.random.Generator, across: int) -> np.ndarray:
    """Mirrored acanthus medallions in a half-drop repeat, framed by leafy ogees."""
    wide, high = 512, 768
    cell = np.full((high, wide), LIGHT, np.uint8)
    for centre in (complex(wide / 2, high / 2), 0j, complex(0, high)):
        for rise, angle, length in [
            (40, 1.2, 135),
            (85, 0.55, 120),
            (0, 0.2, 185),
            (-25, -0.4, 175),
            (-70, -0.95, 150),
        ]:
            for side in (-1, 1):
                reach = length * complex(side * np.cos(angle), np.sin(angle))
                _leaf(cell, centre + complex(side * 12, rise), reach, MAIN, 0.22, 5)
        _leaf(cell, centre - 110j, -150j, MAIN, 0.26, 4)
        _leaf(cell, centre + 140j, 120j, MAIN, 0.24, 3)
        _flower(cell, rng, centre, 62, MAIN)
    t = np.linspace(0, 1, 97)
    ogee = wide / 4 * (1 + 0.86 * np.cos(2 * np.pi * t)) + 1j * high * t
    _line(cell, ogee, MAIN, 6)
    for step in range(2, 96, 3):
        _leaf(cell, ogee[step], 40 * np.exp(1j * (np.angle(ogee[step] - ogee[step + 1]) + (-1) ** step * 0.7)), MAIN)
    cell[:, wide // 2 :] = cell[:, : wide // 2][:, ::-1]
    return _repeat(cell, across)


def _repeat(cell: np.ndarray, across: int) -> np.ndarray:
    scale = CANVAS / across / cell.shape[1]
    small = cv2.resize(cell, None, fx=scale, fy=scale, interpolation=cv2.INTER_NEAREST)
    return np.tile(small, (across + 1, across + 1))[:CANVAS, :CANVAS]


def _cell() -> tuple[np.ndarray, np.ndarray]:
    """Return x and y from -1 to 1 over one repeat."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, 384, dtype=np.float32)] * 2)
    return x, y


def _layers(across: int, *layers: tuple[np.ndarray, int]) -> np.ndarray:
    cell = _blank(len(layers[0][0]))
    for shape, role in layers:
        cell[shape] = role
    return _repeat(cell, across)


def trellis(rng: np.random.Generator, across: int) -> np.ndarray:
    x, y = np.abs(_cell())
    edge = np.abs(np.minimum(np.hypot(x - 0.48, y), np.hypot(x, y - 0.48)) - 0.5)
    return _layers(across, (edge < 0.075, MAIN), (edge < 0.016, LIGHT), (2 - x - y < 0.17, DEEP))


def fans(rng: np.random.Generator, across: int) -> np.ndarray:
    x, y = _cell()
    radius = np.full_like(x, 1)
    for row in range(-1, 3):
        distance = np.hypot(1 - np.abs(x) if row % 2 else x, y - row)
        radius = np.where(distance < 1, distance, radius)
    return _layers(across, (radius * 5 % 1 > 0.5, SOFT), (radius > 0.88, MAIN), (radius < 0.18, ACCENT))


def star(rng: np.random.Generator, across: int) -> np.ndarray:
    x, y = np.abs(_cell())
    reach = np.minimum(np.maximum(x, y), (x + y) / 2**0.5)
    corner = 2 - x - y
    bands = [(reach < 0.68, MAIN), (reach < 0.58, LIGHT), (reach < 0.52, DEEP), (reach < 0.27, LIGHT)]
    return _layers(across, *bands, (reach < 0.15, ACCENT), (corner < 0.55, SOFT), (corner < 0.32, DEEP))


def petals(rng: np.random.Generator, across: int) -> np.ndarray:
    x, y = np.abs(_cell())
    lens = np.maximum(np.hypot(x - 1, y), np.hypot(x, y - 1))
    return _layers(across, (lens < 0.98, MAIN), (np.minimum(1 - x + y, 1 - y + x) < 0.2, DEEP))


def rosette(rng: np.random.Generator, across: int) -> np.ndarray:
    x, y = np.abs(_cell())
    radius, lobe, corner = np.hypot(x, y), np.abs(np.cos(4 * np.arctan2(y, x))), np.hypot(1 - x, 1 - y)
    bloom = radius - 0.28 * lobe**0.7
    rim = [
        (np.abs(radius - 0.88) < 0.035, DEEP),
        (corner < 0.45, MAIN),
        (corner < 0.34, LIGHT),
        (corner < 0.24, ACCENT),
    ]
    heart = [(bloom < 0.5, MAIN), (bloom < 0.37, LIGHT), (bloom < 0.31, SOFT), (radius < 0.24, DEEP)]
    return _layers(across, *rim, *heart, (radius < 0.12, ACCENT))
