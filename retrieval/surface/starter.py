"""Generated surfaces that stand in for a catalogue too new or too small to calibrate on by itself."""

import functools
from collections.abc import Callable

import cv2
import numpy as np

from retrieval.surface.calibration import fit
from retrieval.surface.camera import smooth_noise
from retrieval.surface.features import LENGTH, VERSION, describe
from retrieval.surface.model import MODEL_VERSION, SurfaceModel
from retrieval.surface.network import Network
from retrieval.surface.specimens import Sample, Specimen
from retrieval.surface.views import VIEWS_VERSION, describe_views
from retrieval.surface.weights import cached

COUNT = 72
SIZE = 448
ROWS, COLUMNS = np.indices((SIZE, SIZE), np.float32) / SIZE


@functools.cache
def starter_specimens(network: Network) -> list[Specimen]:
    def make() -> bytes:
        surfaces = map(_surface, range(COUNT))
        return np.stack(
            [np.vstack([describe(network, rgb), describe_views(network, rgb)]) for rgb in surfaces]
        ).tobytes()

    stored = np.frombuffer(cached(f"starter-{VERSION}.{VIEWS_VERSION}.features", make), np.float16)
    return [Specimen(-1 - number, rows[0], rows[1:]) for number, rows in enumerate(stored.reshape(COUNT, -1, LENGTH))]


@functools.cache
def starter_model(network: Network) -> SurfaceModel:
    name = f"starter-{VERSION}.{VIEWS_VERSION}.{MODEL_VERSION}.model"
    return SurfaceModel.from_bytes(
        cached(name, lambda: fit(Sample.of([], lambda: starter_specimens(network))).to_bytes())
    )


def _surface(number: int) -> np.ndarray:
    """Neighbouring numbers share a pattern in different colours, so that colour is learned to matter too."""
    shapes, paints = np.random.default_rng([0, number * 2 // 3]), np.random.default_rng([1, number])
    levels = PATTERNS[number * 2 // 3 % len(PATTERNS)](shapes)
    levels = (levels - levels.min()) / np.ptp(levels)
    grain = _noise(shapes, shapes.integers(100, 300)) * shapes.uniform(0.005, 0.06)
    greys = paints.uniform(0.3, 0.8) + paints.uniform(0.05, 0.3) * paints.normal(size=(4, 1))
    colours = greys + paints.uniform(0.02, 0.2) * (paints.normal(size=3) + paints.normal(size=(4, 3)))
    rgb = np.dstack([np.interp(levels, np.linspace(0, 1, 4), channel) for channel in colours.T])
    return (255 * np.clip(rgb + grain[..., None], 0, 1)).astype(np.uint8)


def _noise(chance: np.random.Generator, cells: int | np.integer, stretch: int = 1) -> np.ndarray:
    return smooth_noise(chance, int(cells), stretch, SIZE)


def _clouds(chance: np.random.Generator) -> np.ndarray:
    fade, stretch = chance.uniform(0.45, 1), chance.choice([1, 1, 8])
    return np.sum([fade**octave * _noise(chance, 4 << octave, stretch) for octave in range(6)], axis=0)


def _veins(chance: np.random.Generator) -> np.ndarray:
    drift = np.sum([0.45**octave * _noise(chance, 3 << octave) for octave in range(6)], axis=0)
    return np.abs(np.sin(chance.uniform(3, 12) * (ROWS + COLUMNS) + drift)) ** chance.uniform(0.1, 0.5)


def _chips(chance: np.random.Generator) -> np.ndarray:
    return np.round(_noise(chance, chance.integers(12, 90)) * chance.uniform(0.4, 1))


def _stripes(chance: np.random.Generator) -> np.ndarray:
    bands = np.repeat(chance.random(5), chance.integers(1, 5, 5))
    return bands[(COLUMNS * chance.uniform(3, 14) * len(bands)).astype(int) % len(bands)]


def _checks(chance: np.random.Generator) -> np.ndarray:
    stripes = _stripes(chance)
    return stripes + stripes.T


def _motifs(chance: np.random.Generator) -> np.ndarray:
    side = int(chance.integers(20, 75))
    quarter = cv2.resize(_noise(chance, chance.integers(3, 8)), (side, side))
    half = np.hstack([quarter, quarter[:, ::-1]])
    return np.tile(np.digitize(np.vstack([half, half[::-1]]), [-0.4, 0.5]), (12, 12))[:SIZE, :SIZE]


PATTERNS: tuple[Callable[[np.random.Generator], np.ndarray], ...] = (
    _clouds,
    _veins,
    _chips,
    _stripes,
    _checks,
    _motifs,
)
