"""Painters of fabric."""

import cv2
import numpy as np

from .loom import relax, tabby, threads, weave
from .motifs import Motif
from .paint import SIDE, blur, displace, grid, ink, lit, mix, noise, relief
from .palettes import ACCENT, DEEP, LIGHT, MAIN, SOFT

_ROLES = {"L": LIGHT, "M": MAIN, "D": DEEP, "A": ACCENT, "S": SOFT}


def _order(sett: str, colours: np.ndarray, count: int) -> np.ndarray:
    """Return the colour of each thread from a repeating count such as "M8 L2": eight main, then two light."""
    roles = [_ROLES[band[0]] for band in sett.split() for _ in range(int(band[1:]))]
    return colours[np.resize(roles, count)]


def yarn_dyed(
    rng: np.random.Generator,
    colours: np.ndarray,
    draft: np.ndarray,
    warp: str,
    weft: str = "",
    slub: float = 0.3,
    fuzz: float = 0.2,
) -> np.ndarray:
    """Checks, stripes and plains. With no weft given, it follows the warp."""
    ends, picks = (_order(sett, colours, len(draft)) for sett in (warp, weft or warp))
    return weave(rng, draft, ends, picks, slub, fuzz)


def tweed(rng: np.random.Generator, colours: np.ndarray, draft: np.ndarray, warp: str, weft: str) -> np.ndarray:
    """Woollen yarn spun from blended fleece, with flecks of other colours."""
    count = len(draft)

    def spin(sett: str) -> np.ndarray:
        blend = colours[rng.integers(5, size=(count, count))]
        return mix(_order(sett, colours, count), blend, np.where(rng.random((count, count)) < 0.05, 0.95, 0.16))

    return weave(rng, draft, spin(warp), spin(weft), slub=0.6, fuzz=0.9)


def jacquard(rng: np.random.Generator, colours: np.ndarray, motif: Motif, ground: int, figure: int) -> np.ndarray:
    """The figure is warp-faced satin and the ground weft-faced."""
    ends, picks = threads(2)
    shape = cv2.resize(motif(rng), ends.shape, interpolation=cv2.INTER_NEAREST) != LIGHT
    draft = shape ^ ((ends * 2 + picks) % 5 == 0)
    warp = mix(colours[figure], colours[ground], ~shape * 0.6)
    weft = mix(colours[ground], colours[figure], shape.T * 0.5)
    raised = blur(cv2.resize(shape.astype(np.float32), (SIDE, SIDE)), 1.6)
    return lit(weave(rng, draft, warp, weft, 0.35, 0.05), 1 + 0.4 * relief(raised) + 0.05 * raised * noise(rng, 3))


def printed(rng: np.random.Generator, colours: np.ndarray, motif: Motif, inks: str = "LMDAS") -> np.ndarray:
    """Ink on a linen ground. `inks` swaps the motif's five colour roles for others."""
    design = ink(motif(rng), colours[[_ROLES[ink] for ink in inks]])
    design = displace(design, 0.5 * noise(rng, 170), 0.5 * noise(rng, 170))
    white = np.full(3, 255, np.float32)
    return design * weave(rng, tabby(3), white, white, 0.4, 0.05) / 250


def ikat(rng: np.random.Generator, colours: np.ndarray) -> np.ndarray:
    """The warp is dyed before weaving, and slips in small bundles, which feathers the pattern."""
    ends, picks = threads(3)
    slipped = picks + rng.normal(0, 1.7, len(ends))[ends // 2] + rng.normal(0, 0.7, len(ends))
    rings = np.abs(ends % 57 / 57 - 0.5) + np.abs(slipped % 86 / 86 - 0.5)
    bands = np.array([ACCENT, LIGHT, DEEP, MAIN, LIGHT, SOFT, LIGHT, MAIN, MAIN, LIGHT, DEEP, DEEP])
    warp = colours[bands[(rings * 11).astype(int)]]
    weft = 0.65 * warp.transpose(1, 0, 2) + 0.35 * colours[SOFT]
    return weave(rng, tabby(3), warp, weft, 0.4, 0.1)


def corduroy(rng: np.random.Generator, colours: np.ndarray, wales: int) -> np.ndarray:
    x, _ = grid()
    ridge = np.abs(np.sin(np.pi * wales * x + 0.05 * noise(rng, 120))) ** 0.7
    pile = 0.045 * noise(rng, 380) + 0.025 * noise(rng, wales * 2, 60) + 0.035 * noise(rng, 4, 7)
    return relax(rng, lit(colours[MAIN], 0.5 + 0.6 * ridge + 0.3 * relief(ridge) + pile), 0.3)


def boucle(rng: np.random.Generator, colours: np.ndarray) -> np.ndarray:
    """Thousands of small loops, each casting a shadow on those beneath it."""
    canvas = np.full((SIDE, SIDE, 3), colours[SOFT] * 0.6, np.uint8)
    count = 6000
    yarns = colours[rng.choice([LIGHT, SOFT, MAIN], count, p=[0.4, 0.5, 0.1])]
    yarns = (0.5 * yarns + 0.5 * colours[SOFT]) * np.linspace(0.78, 1.08, count)[:, None]
    shapes = rng.integers((0, 0, 3, 2, 0), (SIDE, SIDE, 8, 6, 360), (count, 5)).tolist()
    for (x, y, long, short, angle), yarn in zip(shapes, yarns.tolist(), strict=True):
        cv2.ellipse(canvas, (x + 1, y + 2), (long, short), angle, 0, 290, [part * 0.72 for part in yarn], 3)
        cv2.ellipse(canvas, (x, y), (long, short), angle, 0, 290, yarn, 3)
    return relax(rng, lit(blur(canvas, 0.7), 1 + 0.04 * noise(rng, 400)), 1)
