"""What a phone, a warehouse and a hand do to the look of a material."""

import cv2
import numpy as np
from numpy.random import Generator

from retrieval.surface.framing import ACROSS, DOWN
from retrieval.surface.network import SIDE

# Views are drawn larger than the network's input and then shrunk, as real photos are.
CANVAS = 288
CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)
LEVELS = np.arange(256, dtype=np.float32)[:, None] / 255


def aim(rgb: np.ndarray, span: float, chance: Generator) -> np.ndarray:
    """Return a (SIDE, SIDE, 3) view of `span` times the short side, at any angle. The picture repeats around."""
    extent = span * min(rgb.shape[:2])
    if extent > CANVAS:
        size = np.maximum(np.array(rgb.shape[1::-1]) * CANVAS // extent, 2).astype(int)
        rgb, extent = cv2.resize(rgb, size.tolist(), interpolation=cv2.INTER_AREA), CANVAS
    squarely = chance.integers(4) * np.pi / 2 + chance.normal(0, 0.06)
    angle = chance.uniform(0, 2 * np.pi) if chance.random() < 0.6 else squarely
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    corners = (CORNERS + chance.normal(0, 0.06, (4, 2))) @ turn * extent / 2
    middle = np.array(rgb.shape[1::-1]) / 2
    corners += middle + chance.uniform(-1, 1, 2) * np.maximum(middle - np.abs(corners).max(axis=0), 0)
    mapping = cv2.getPerspectiveTransform((CORNERS + 1) * CANVAS / 2, corners.astype(np.float32))
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    view = cv2.warpPerspective(rgb, mapping, (CANVAS, CANVAS), flags=flags, borderMode=cv2.BORDER_REFLECT)
    view = cv2.GaussianBlur(view, (0, 0), chance.uniform(0.1, 1.2))
    return cv2.resize(view, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def expose(view: np.ndarray, chance: Generator) -> np.ndarray:
    """Change exposure, white balance and gamma; add uneven light, noise and JPEG artefacts."""
    strength = chance.uniform(0.5, 1.4)
    gains = np.exp(strength * (chance.normal(-0.05, 0.17) + chance.normal(0, 0.05, 3)))
    curve = 255 * gains * LEVELS ** np.exp(strength * chance.normal(0, 0.13))
    slope, vignette = strength * chance.normal(0, 0.07, 2), strength * chance.uniform(0, 0.18)
    light = 1 + float(slope[0]) * ACROSS + float(slope[1]) * DOWN - vignette * (ACROSS**2 + DOWN**2 - 0.5)
    noise = chance.standard_normal((SIDE, SIDE, 1), np.float32) * chance.uniform(0, 2.5)
    lit = as_bytes(cv2.LUT(view, curve.astype(np.float32)[None]) * light[..., None] + noise)
    _, jpeg = cv2.imencode(".jpg", lit[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, int(chance.integers(75, 98))])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB))


def clutter(view: np.ndarray, chance: Generator) -> np.ndarray:
    """Add some of: the table beyond a cut or pinked edge, a finger, a label, glare."""
    scene = view.copy()
    for add in chance.permutation(np.array([_table, _table, _finger, _label, _glare]))[: chance.integers(1, 3)]:
        add(scene, chance)
    return scene


def smooth_noise(chance: Generator, cells: int, stretch: int = 1, side: int = SIDE) -> np.ndarray:
    coarse = chance.standard_normal((cells, max(2, cells // stretch)), np.float32)
    return cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC)


def _table(scene: np.ndarray, chance: Generator) -> None:
    teeth = np.abs(_along_any_direction(chance) * 10 % 1 - 0.5) * chance.choice([0, 0.12])
    beyond = _along_any_direction(chance) + teeth > chance.uniform(0.5, 0.9)
    tint = chance.uniform(40, 230) * np.exp(chance.uniform(0, 0.3) * np.array([1, 0, -1]))
    scene[beyond] = as_bytes((1 + chance.uniform(0, 0.08) * smooth_noise(chance, 60, 12)[beyond, None]) * tint)


def _finger(scene: np.ndarray, chance: Generator) -> None:
    angle = chance.uniform(0, 2 * np.pi)
    direction = np.array([np.cos(angle), np.sin(angle)])
    tip, base = ((SIDE / 2 * (1 + reach * direction)).astype(int).tolist() for reach in (chance.uniform(0.5, 0.9), 2))
    skin, width = np.array([235, 180, 150]) * chance.uniform(0.35, 1), int(chance.integers(24, 46))
    for narrowing, shade in ((0, 0.7), (5, 0.88), (14, 1)):
        cv2.line(scene, tip, base, (skin * shade).tolist(), width - narrowing, cv2.LINE_AA)


def _label(scene: np.ndarray, chance: Generator) -> None:
    top, left = chance.integers(0, SIDE - 30, 2)
    label = scene[top : top + chance.integers(30, 60), left : left + chance.integers(50, 90)]
    label[:] = chance.integers(215, 250)
    bars = label[8:-10, 6:-6]
    bars[:, chance.random(bars.shape[1]) < 0.45] = 30


def _glare(scene: np.ndarray, chance: Generator) -> None:
    across, down = chance.uniform(-0.8, 0.8, 2)
    glow = np.exp(-((ACROSS - across) ** 2 + (DOWN - down) ** 2) / chance.uniform(0.02, 0.25))
    scene[:] = as_bytes(scene + (255 - scene) * glow[..., None] * chance.uniform(0.4, 0.9))


def _along_any_direction(chance: Generator) -> np.ndarray:
    angle = chance.uniform(0, 2 * np.pi)
    return float(np.cos(angle)) * ACROSS + float(np.sin(angle)) * DOWN


def as_bytes(levels: np.ndarray) -> np.ndarray:
    return np.clip(levels, 0, 255).astype(np.uint8)
