"""The range: each design's name, colourways, painter and what a supplier's sheet says of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from . import motifs
from .ceramics import encaustic, glazed
from .cloth import boucle, corduroy, ikat, jacquard, printed, tweed, yarn_dyed
from .loom import tabby, twill
from .palettes import DEEP, LIGHT, MAIN, SOFT
from .stone import breccia, concrete, granite, marble, slate, terrazzo, travertine, wood


@dataclass(frozen=True)
class Design:
    name: str
    kind: str
    colourways: list[str]
    paint: Callable[[np.random.Generator, np.ndarray], np.ndarray]
    attributes: dict[str, Any]


def _columns(names: str) -> Callable[..., dict[str, Any]]:
    return lambda *values: dict(zip(names.split(), values, strict=True))


_cloth = _columns("composition width_cm weight_gsm rub_count fire_rating")
WOOL = _cloth("100% wool", 140, 420, 40000, "BS 5852 Crib 5")
COTTON = _cloth("100% cotton", 137, 230, 20000, "BS 5852 Source 0")
LINEN = _cloth("100% linen", 145, 310, 25000, "BS 5852 Source 0")
UNION = _cloth("55% linen, 45% cotton", 137, 280, 18000, "BS 5867 Type B")
SATIN = _cloth("58% viscose, 42% cotton", 140, 340, 22000, "BS 5867 Type B")
PILE = _cloth("70% cotton, 30% polyester", 142, 520, 60000, "BS 5852 Crib 5")

_body = _columns("material finish edge thickness_mm pei slip_rating shade_variation")
POLISHED = _body("porcelain", "polished", "rectified", 9, 3, "R9", "V3")
MATT = _body("porcelain", "matt", "rectified", 10, 4, "R10", "V2")
RIVEN = _body("porcelain", "textured", "rectified", 10, 5, "R11", "V4")
CEMENT = _body("cement", "matt", "pressed", 16, "", "R10", "V2")
GLOSS = _body("ceramic", "gloss", "cushioned", 8, 2, "R9", "V1")
CLAY = _body("ceramic", "gloss", "handmade", 12, 1, "R9", "V4")
MOSAIC = _body("porcelain", "gloss", "cushioned", 6, 3, "R10", "V3")


def _fabric(
    name: str, colours: str, cloth: dict, pattern: str, repeat: tuple[float, float], painter: Callable, **options: Any
) -> Design:
    repeats = {"repeat_vertical_cm": repeat[0] or "", "repeat_horizontal_cm": repeat[1] or ""}
    attributes = {**cloth, "pattern": pattern, **repeats}
    return Design(name, "fabric", colours.split(", "), partial(painter, **options), attributes)


def _tile(name: str, colours: str, body: dict, size: str, painter: Callable, **options: Any) -> Design:
    return Design(name, "tile", colours.split(", "), partial(painter, **options), {**body, "size": size})


def _motif(draw: Callable, across: int, **options: int) -> motifs.Motif:
    return partial(draw, across=across, **options)


# fmt: off
FABRICS = [
    _fabric("Corrie Tartan", "Forest, Claret, Indigo, Heather", WOOL, "lattice", (12, 12), yarn_dyed, draft=twill(3),
            warp="M14 D4 M4 D14 S6 D2 A2 D2 S6 D14 M4 D4 M14 L2", fuzz=0.5),
    _fabric("Orchard Bloom", "Blush, Indigo, Terracotta", UNION, "printed", (32, 34), printed,
            motif=_motif(motifs.floral, 3)),
    _fabric("Drover Herringbone", "Oatmeal, Charcoal, Moss, Teal", WOOL, "stripe", (0, 3), tweed,
            draft=twill(5, 12), warp="S1", weft="D1"),
    _fabric("Palazzo Damask", "Ochre, Duck Egg, Claret", SATIN, "jacquard", (34, 23), jacquard,
            motif=_motif(motifs.damask, 2), ground=MAIN, figure=SOFT),
    _fabric("Pantry Gingham", "Claret, Cobalt, Sage, Ochre", COTTON, "lattice", (3, 3), yarn_dyed, draft=tabby(3),
            warp="M12 L12"),
    _fabric("Washed Linen", "Oatmeal, Terracotta, Duck Egg, Indigo", LINEN, "plain", (0, 0), yarn_dyed,
            draft=tabby(4), warp="M1", weft="S1", slub=1),
    _fabric("Bolster Ticking", "Indigo, Claret, Charcoal", COTTON, "stripe", (0, 2.5), yarn_dyed, draft=twill(3, 12),
            warp="L12 M1 L2 M6 L2 M1", weft="L1"),
    _fabric("Kennel Houndstooth", "Charcoal, Terracotta, Cobalt", WOOL, "lattice", (2, 2), yarn_dyed, draft=twill(6),
            warp="D4 L4", fuzz=0.6),
    _fabric("Fern Walk", "Forest, Sage, Indigo", UNION, "printed", (46, 46), printed,
            motif=_motif(motifs.foliage, 3, pairs=13)),
    _fabric("Jumbo Cord", "Ochre, Teal, Terracotta", PILE, "plain", (0, 0), corduroy, wales=22),
    _fabric("Caravan Ikat", "Indigo, Terracotta, Teal", COTTON, "jacquard", (18, 12), ikat),
    _fabric("Cloud Bouclé", "Oatmeal, Blush, Charcoal", PILE, "plain", (0, 0), boucle),
    _fabric("Bothy Plaid", "Oatmeal, Duck Egg, Heather", WOOL, "lattice", (16, 16), yarn_dyed, draft=twill(4),
            warp="L16 S10 M18 A2 M18 S10 L16 D2", slub=0.5, fuzz=0.8),
    _fabric("Regatta Stripe", "Cobalt, Terracotta, Sage", COTTON, "stripe", (0, 14), yarn_dyed, draft=twill(3),
            warp="M24 L4 A3 L4 S14 D2 S14 L4 A3 L4", weft="S1"),
    _fabric("Cloister Trellis", "Duck Egg, Ochre, Charcoal", SATIN, "jacquard", (8, 8), jacquard,
            motif=_motif(motifs.trellis, 4), ground=MAIN, figure=LIGHT),
    _fabric("Meadow Sprig", "Cobalt, Blush, Ochre", COTTON, "printed", (16, 16), printed,
            motif=_motif(motifs.floral, 8)),
    _fabric("Peat Tweed", "Moss, Heather, Charcoal", WOOL, "plain", (0, 0), tweed, draft=tabby(6), warp="M1",
            weft="D1 M1 S1 M1 D1"),
    _fabric("Estate Check", "Charcoal, Oatmeal", WOOL, "lattice", (9, 9), yarn_dyed, draft=twill(3),
            warp="D4 L4 " * 4 + "D2 L2 " * 4 + "A2 L2 " + "D2 L2 " * 3),
    _fabric("Tide Fans", "Teal, Blush, Indigo", UNION, "printed", (8, 8), printed, motif=_motif(motifs.fans, 4)),
    _fabric("Crofter Diamond", "Sage, Indigo, Ochre", WOOL, "jacquard", (4, 4), yarn_dyed, draft=twill(5, 11, 11),
            warp="L1", weft="M1", slub=0.5, fuzz=0.5),
    _fabric("Study Windowpane", "Indigo, Moss, Charcoal", WOOL, "lattice", (7, 6), tweed, draft=twill(4),
            warp="M16 L2 M16", weft="M20 L2 M20"),
    _fabric("Midnight Garden", "Claret, Teal, Ochre", UNION, "printed", (24, 24), printed,
            motif=_motif(motifs.floral, 4), inks="DSMAL"),
    _fabric("Harvest Hopsack", "Oatmeal, Teal, Claret", LINEN, "plain", (0, 0), yarn_dyed, draft=tabby(6, 2),
            warp="M1", weft="S1", slub=0.7, fuzz=0.4),
    _fabric("Grain Sack Stripe", "Claret, Indigo", LINEN, "stripe", (0, 18), yarn_dyed, draft=tabby(4),
            warp="L20 M2 L3 M14 L3 M2 L20", weft="L1", slub=0.9),
    _fabric("Willow Bough", "Sage, Duck Egg, Terracotta", UNION, "printed", (27, 27), printed,
            motif=_motif(motifs.foliage, 4, pairs=6), inks="MLDAS"),
    _fabric("Needlecord", "Forest, Claret, Oatmeal", PILE, "plain", (0, 0), corduroy, wales=56),
    _fabric("Paddock Tattersall", "Forest, Cobalt", COTTON, "lattice", (4, 4), yarn_dyed, draft=twill(3),
            warp="L13 M2 L13 A2"),
    _fabric("Salon Brocade", "Indigo, Forest, Heather", SATIN, "jacquard", (17, 11.5), jacquard,
            motif=_motif(motifs.damask, 4), ground=DEEP, figure=SOFT),
]

TILES = [
    _tile("Statuary Marble", "White, Gold, Nero", POLISHED, "600x600", marble, veins=16, boldness=5),
    _tile("Medina Zellige", "Forest, Blush, Cobalt, Ivory", CLAY, "100x100", glazed, layout="squares", variety=0.3,
          handmade=1),
    _tile("Lido Terrazzo", "Terracotta, Sage, Charcoal", MATT, "600x600", terrazzo, largest=36),
    _tile("Compass Star", "Indigo, Charcoal, Terracotta", CEMENT, "200x200", encaustic,
          motif=_motif(motifs.star, 2), across=2),
    _tile("Sawmill Plank", "Oak, Walnut, Silver", MATT, "200x1200", wood, planks=4),
    _tile("Hive Hexagon", "Duck Egg, Charcoal, White", MOSAIC, "300x300", glazed, layout="hexagons", variety=0.3,
          handmade=0.3),
    _tile("Forum Travertine", "Ivory, Noce, Silver", MATT, "600x600", travertine, beds=16),
    _tile("Quarry Slate", "Graphite, Rust, Verde", RIVEN, "300x600", slate),
    _tile("Breccia Marble", "Verde, Rosa, Nero, Noce", POLISHED, "600x1200", breccia),
    _tile("Penny Round", "Teal, Blush, Indigo", MOSAIC, "300x300", glazed, layout="pennies", variety=0.25,
          handmade=0.2),
    _tile("Tor Granite", "Silver, Rosa, Graphite", POLISHED, "600x600", granite, crystals=80),
    _tile("Patio Rosette", "Cobalt, Sage, Ochre", CEMENT, "200x200", encaustic, motif=_motif(motifs.rosette, 3),
          across=3),
    _tile("Foundry Concrete", "Silver, Graphite, Ivory", MATT, "800x800", concrete),
    _tile("Platform Metro", "Sage, White, Claret, Teal", GLOSS, "75x150", glazed, layout="metro", variety=0.05,
          handmade=0.3),
    _tile("Piazza Terrazzo", "Oatmeal, Blush, Teal", MATT, "600x600", terrazzo, largest=10),
    _tile("Arcade Petal", "Charcoal, Duck Egg, Terracotta", CEMENT, "200x200", encaustic,
          motif=_motif(motifs.petals, 4), across=4),
    _tile("Reed Mosaic", "Sage, Terracotta, Indigo", MOSAIC, "300x300", glazed, layout="fingers", variety=0.25,
          handmade=0.6),
    _tile("Gable Chevron", "Ochre, Teal, Ivory", GLOSS, "75x300", glazed, layout="chevrons", variety=0.15,
          handmade=0.5),
    _tile("Lagoon Mosaic", "Teal, Cobalt", MOSAIC, "300x300", glazed, layout="tesserae", variety=0.55, handmade=0.6),
    _tile("Shuttered Concrete", "Silver, Noce", RIVEN, "300x600", concrete, brushed=True),
    _tile("Boulder Granite", "Rust, Gold", POLISHED, "600x600", granite, crystals=48),
    _tile("Cabin Strip", "Oak, Walnut", MATT, "75x600", wood, planks=9),
]
# fmt: on
