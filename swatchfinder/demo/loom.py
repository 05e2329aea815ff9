"""Weaves cloth thread by thread from a draft: the grid that says where the warp lies over the weft."""

import cv2
import numpy as np

from .paint import SIDE, blur, displace, lit, mix, noise, relief


def threads(pitch: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the warp and the weft number of every crossing, for threads `pitch` pixels apart."""
    count = np.arange(-(-SIDE // pitch))
    ends, picks = np.meshgrid(count, count)
    return ends, picks


def tabby(pitch: int, together: int = 1) -> np.ndarray:
    ends, picks = threads(pitch)
    return (ends // together + picks // together) % 2 == 0


def twill(pitch: int, turn_across: int = SIDE, turn_down: int = SIDE) -> np.ndarray:
    """Return a 2/2 twill. Turning it across makes herringbone; turning it both ways makes diamonds."""
    ends, picks = threads(pitch)
    across = np.where(ends // turn_across % 2, 1 - ends, ends)
    down = np.where(picks // turn_down % 2, 1 - picks, picks)
    return (across + down) % 4 < 2


def weave(
    rng: np.random.Generator, draft: np.ndarray, warp: np.ndarray, weft: np.ndarray, slub: float, fuzz: float
) -> np.ndarray:
    """Return the cloth. `warp` and `weft` are the yarns' colours, each broadcast to (threads, threads, 3).

    `slub` is how uneven the yarn is and `fuzz` how hairy, both from 0 to about 1.
    """
    warp_colour, warp_height = _lay(rng, draft, warp, slub)
    weft_colour, weft_height = (cv2.transpose(part) for part in _lay(rng, ~draft.T, weft, slub))
    height = np.maximum(warp_height, weft_height)
    cloth = mix(weft_colour, warp_colour, 0.5 + 4 * (warp_height - weft_height))
    cloth = lit(cloth, 0.7 + 0.37 * height + 0.13 * relief(height) + (0.025 + 0.05 * fuzz) * noise(rng, 400))
    return relax(rng, cloth, fuzz)


def relax(rng: np.random.Generator, cloth: np.ndarray, fuzz: float) -> np.ndarray:
    """Take cloth off the loom: the threads wander, loose fibres rise and the piece lies not quite flat."""
    dx, dy = (1.1 * noise(rng, 5) + 0.3 * noise(rng, 40) + 0.6 * fuzz * noise(rng, 220) for _ in range(2))
    cloth = displace(cloth, dx, dy)
    hairs = np.zeros((SIDE, SIDE), np.uint8)
    count = 20 + int(900 * fuzz)
    steps = rng.normal(0, 2.2, (count, 1, 2)) + rng.normal(0, 1.5, (count, 5, 2))
    paths = rng.uniform(0, SIDE, (count, 1, 2)) + steps.cumsum(axis=1)
    cv2.polylines(hairs, list(paths.astype(np.int32)), False, 255, 1, cv2.LINE_AA)
    cloth = mix(cloth, blur(cloth, 2.5) * 1.15 + 12, hairs / np.float32(520))
    return lit(cloth, 1 + 0.014 * noise(rng, 4, 3))


def _lay(rng: np.random.Generator, on_top: np.ndarray, yarn: np.ndarray, slub: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the colour and the height of one set of threads, running down the picture."""
    count = len(on_top)
    pitch = -(-SIDE // count)

    def along(values: np.ndarray) -> np.ndarray:
        stretched = cv2.resize(values.astype(np.float32), (count, count * pitch))
        return stretched.repeat(pitch, axis=1)[:SIDE, :SIDE]

    unevenness = along(rng.normal(size=(14, count)) + 0.6 * rng.normal(size=count))
    offset = (np.arange(SIDE, dtype=np.float32) % pitch + 0.5) / pitch * 2 - 1
    width = np.clip(1.02 + 0.2 * slub * unevenness, 0.6, 1.6)
    roundness = np.sqrt(np.clip(1 - (offset / width) ** 2, 0, 1))
    tone = 1 + (0.012 + 0.05 * slub) * unevenness + 0.025 * noise(rng, SIDE, 90)
    return lit(along(np.broadcast_to(yarn, (count, count, 3))), tone), roundness * (0.3 + 0.7 * along(on_top))
