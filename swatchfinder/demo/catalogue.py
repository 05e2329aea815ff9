"""The demo's products and their catalogue pictures."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from .designs import FABRICS, TILES, Design
from .paint import seeded, to_bytes
from .palettes import palette


@dataclass(frozen=True)
class DemoProduct:
    sku: str
    name: str
    kind: str
    design: str
    colour: str
    source: Design = field(repr=False, compare=False)


def _colourways(prefix: str, designs: list[Design]) -> list[DemoProduct]:
    return [
        DemoProduct(f"{prefix}-{number}-{way:02}", f"{design.name} {colour}", design.kind, design.name, colour, design)
        for number, design in enumerate(designs, start=101)
        for way, colour in enumerate(design.colourways, start=1)
    ]


PRODUCTS = _colourways("FB", FABRICS) + _colourways("TL", TILES)


def products(count: int | None = None) -> list[DemoProduct]:
    """Return every product, fabrics first, or at most `count` of them: half of each kind, spread over the range."""
    if count is None:
        return list(PRODUCTS)
    if count < 0:
        raise ValueError(f"count must be zero or more, not {count}")
    fabrics, tiles = ([product for product in PRODUCTS if product.kind == kind] for kind in ("fabric", "tile"))
    tile_count = min(count // 2, len(tiles))
    return _spread(fabrics, min(count - tile_count, len(fabrics))) + _spread(tiles, tile_count)


def _spread(items: list[DemoProduct], count: int) -> list[DemoProduct]:
    return [items[step * len(items) // count] for step in range(count)]


def render(product: DemoProduct, size: int = 512) -> np.ndarray:
    """Return the product's flat swatch as (size, size, 3) uint8 RGB. Every size shows the same piece."""
    picture = to_bytes(product.source.paint(seeded(product.design), palette(product.colour)))
    return cv2.resize(picture, (size, size), interpolation=cv2.INTER_AREA if size < len(picture) else cv2.INTER_CUBIC)
