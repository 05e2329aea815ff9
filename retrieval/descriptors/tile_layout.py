"""Colour and texture of a tile's centre and margins, compared within layout groups (RajaeeNejad and Mohanna, 2023)."""

from dataclasses import dataclass

import numpy as np

from retrieval.descriptors.base import Descriptor
from retrieval.descriptors.pixels import Hsv72, count_above, grey, hsv_degrees, resize, unit
from retrieval.space import Space, euclidean

WIDTH, HEIGHT = 240, 150
BLOCKS = ((1, 1), (0, 1), (1, 0), (1, 2), (2, 1))  # (row, column) of the centre, top, left, right and bottom
MARGIN, MIDDLE, ALL_OVER = 1, 2, 3
COMPARED_BLOCKS = {MARGIN: slice(1, 5), MIDDLE: slice(0, 1), ALL_OVER: slice(0, 5)}
OTHER_GROUP = 5.0  # Five blocks never differ by more than this.
HSV72 = Hsv72((21, 41, 76, 156, 191, 271, 296, 316), (0.2, 0.7))
GREY_LEVELS = 8
DIRECTIONS = ((0, 1), (1, -1), (1, 0), (1, 1))  # (down, across)


@dataclass(frozen=True)
class TileLayout(Descriptor):
    grouped: bool = True
    compact: bool = False
    """One number for a block's HSV labels, as the paper's vector sizes imply, instead of their histogram."""
    hsv: bool = True
    acd: bool = True
    energy: bool = True
    contrast: bool = True

    @property
    def space(self) -> Space:
        return Space(layout_distance if self.grouped else euclidean, non_negative=True, labels=int(self.grouped))

    def describe(self, rgb: np.ndarray) -> np.ndarray:
        """The layout group, where grouped; then each block's features."""
        grid = resize(unit(rgb), WIDTH, HEIGHT).reshape(3, HEIGHT // 3, 3, WIDTH // 3, 3)
        blocks = [np.ascontiguousarray(grid[row, :, column]) for row, column in BLOCKS]
        palettes = [palette_labels(block) for block in blocks]
        features = [layout_group(palettes)] if self.grouped else []
        return np.hstack([features, *map(self._block_features, blocks, palettes)]).astype(np.float32)

    def _block_features(self, block: np.ndarray, palette: np.ndarray) -> np.ndarray:
        labels = HSV72(block).ravel()
        colours = labels.mean() / 71 if self.compact else np.bincount(labels, minlength=72) / labels.size
        levels = np.minimum(grey(block) * GREY_LEVELS, GREY_LEVELS - 1).astype(int)
        energy, contrast = haralick(np.mean([co_occurrence(levels, *step) for step in DIRECTIONS], axis=0))
        features = [colours, colour_dominance(block, palette), energy, contrast / (GREY_LEVELS - 1) ** 2]
        chosen = [self.hsv, self.acd, self.energy, self.contrast]
        return np.hstack([feature for feature, wanted in zip(features, chosen, strict=True) if wanted])


def layout_distance(query: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Compare the blocks that matter in the query's group. Other groups follow, as grouping can be wrong."""
    group, length = round(float(query[0])), (len(query) - 1) // len(BLOCKS)
    blocks = COMPARED_BLOCKS[group]
    part = slice(1 + blocks.start * length, 1 + blocks.stop * length)
    return euclidean(query[part], vectors[:, part]) + OTHER_GROUP * (np.rint(vectors[:, 0]) != group)


def palette_labels(block: np.ndarray) -> np.ndarray:
    """Label each pixel with one of 38 colours: 6 greys, then 8 hues × 2 saturations × 2 values."""
    hue, saturation, value = np.moveaxis(hsv_degrees(block), -1, 0)
    coloured = count_above(np.minimum(saturation, value), (0.15,))
    colours = 6 + 4 * HSV72.hue_bin(hue) + 2 * count_above(saturation, (0.6,)) + count_above(value, (0.6,))
    return np.where(coloured, colours, np.minimum(value * 6, 5).astype(np.uint8))


def layout_group(palettes: list[np.ndarray]) -> int:
    centre, *outer = map(_dominant_colour_count, palettes)
    if centre == 1:
        return MARGIN
    return MIDDLE if len(set(outer)) == 1 else ALL_OVER


def _dominant_colour_count(palette: np.ndarray) -> int:
    """The fewest colours that together cover more than half of the block."""
    covered = np.cumsum(np.sort(np.bincount(palette.ravel()))[::-1])
    return int(np.argmax(covered > palette.size / 2)) + 1


def colour_dominance(block: np.ndarray, palette: np.ndarray) -> float:
    """The mean level of the three commonest colours among pixels whose four neighbours share theirs."""
    inner = palette[1:-1, 1:-1]
    neighbours = (palette[:-2, 1:-1], palette[2:, 1:-1], palette[1:-1, :-2], palette[1:-1, 2:])
    kept = np.all([inner == neighbour for neighbour in neighbours], axis=0)
    if not kept.any():
        return float(block.mean())
    counts = np.bincount(inner[kept])
    levels = np.bincount(inner[kept], weights=block[1:-1, 1:-1][kept].mean(axis=1))
    commonest = np.argsort(-counts, kind="stable")[: min(3, int(np.count_nonzero(counts)))]
    return float(np.mean(levels[commonest] / counts[commonest]))


def co_occurrence(levels: np.ndarray, down: int, across: int) -> np.ndarray:
    """The symmetric, normalised matrix of grey levels one step apart."""
    height, width = levels.shape
    left, right = max(0, -across), width - max(0, across)
    pairs = GREY_LEVELS * levels[: height - down, left:right] + levels[down:, left + across : right + across]
    counts = np.bincount(pairs.ravel(), minlength=GREY_LEVELS**2).reshape(GREY_LEVELS, GREY_LEVELS)
    return (counts + counts.T) / (2 * pairs.size)


def haralick(matrix: np.ndarray) -> tuple[float, float]:
    """Energy and contrast of a co-occurrence matrix."""
    rows, columns = np.indices(matrix.shape)
    return float((matrix**2).sum()), float(((rows - columns) ** 2 * matrix).sum())
