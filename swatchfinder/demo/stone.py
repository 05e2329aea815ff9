"""Painters of stone, concrete and wood."""

import cv2
import numpy as np

from .paint import SIDE, blur, clouds, displace, grid, lit, mix, noise, relief
from .palettes import ACCENT, DEEP, LIGHT, MAIN, SOFT


def marble(rng: np.random.Generator, colours: np.ndarray, veins: int, boldness: float) -> np.ndarray:
    """Veins are jagged fractures with a stain either side."""
    stone = mix(colours[LIGHT], colours[MAIN], 0.5 + 0.3 * clouds(rng, 4, roughness=0.7))
    x, y = grid()
    rough, swell, grain = clouds(rng, 4, roughness=0.52), clouds(rng, 5), clouds(rng, 30, roughness=0.8)
    bedding = rng.uniform(0.5, 1.1)
    major, minor, stain = np.zeros((3, SIDE, SIDE), np.float32)
    for vein in range(veins):
        angle = float(bedding + rng.normal(0, 0.35 if vein % 4 else 0.1))
        place = (x - 0.5) * float(np.cos(angle)) + (y - 0.5) * float(np.sin(angle)) - (vein / veins - 0.45) * 1.2
        distance = np.abs(place + 0.028 * np.rot90(rough, vein) + 0.03 * noise(rng, 3)) * SIDE
        strength = np.clip(0.62 + 0.25 * np.rot90(swell, vein // 2) + 0.2 * noise(rng, 3), 0.2, 1.1)
        if vein % 4 == 0:
            major += strength / (1 + (distance / (boldness * strength**2 + 0.5)) ** 2)
            stain += strength / (1 + (distance / (boldness * 6)) ** 2)
        else:
            minor += strength / (1 + distance**2)
    stone = mix(stone, colours[SOFT], stain * (0.6 + 0.22 * grain))
    stone = mix(stone, colours[ACCENT], minor * 0.75)
    return lit(mix(stone, colours[DEEP], major * (0.68 + 0.17 * grain)), 1 + 0.008 * noise(rng, 300))


def breccia(rng: np.random.Generator, colours: np.ndarray) -> np.ndarray:
    """Broken rock, cemented again: fragments of several sizes, with mineral in the cracks between them."""
    stone = mix(colours[MAIN], colours[LIGHT], 0.4 + 0.3 * clouds(rng, 9, roughness=0.85))
    dx, dy = (7 * clouds(rng, 6, roughness=0.62) for _ in range(2))
    for count, width, cover in [(420, 0.6, 0.22), (90, 0.7, 0.4), (16, 1.3, 0.62)]:
        seeds = np.ones((SIDE, SIDE), np.uint8)
        seeds[tuple(rng.integers(SIDE, size=(2, count)))] = 0
        _, fragment = cv2.distanceTransformWithLabels(seeds, cv2.DIST_L2, 5)
        tone = rng.normal(0, 0.5, count + 1).astype(np.float32)[fragment]
        cracks = blur(np.hypot(*np.gradient(fragment)) > 0, width)
        stone = mix(stone, colours[SOFT], 0.4 * displace(tone, dx, dy))
        stone = mix(stone, colours[DEEP], displace(cracks, dx, dy) * cover * (0.8 + 0.6 * clouds(rng, 7)))
    return lit(stone, 1 + 0.015 * noise(rng, 300))


def granite(rng: np.random.Generator, colours: np.ndarray, crystals: int) -> np.ndarray:
    stone = mix(colours[MAIN], colours[SOFT], 0.4 + 0.4 * clouds(rng, crystals))
    for role, rarity in [(ACCENT, 0.8), (LIGHT, 0.5), (DEEP, 0.95)]:
        drift = 14 / crystals * noise(rng, 10, 16)
        stone = mix(stone, colours[role], 2 * (clouds(rng, crystals, roughness=0.9) + drift - rarity))
    return lit(stone, 1 + 0.04 * noise(rng, 400))


def terrazzo(rng: np.random.Generator, colours: np.ndarray, largest: float) -> np.ndarray:
    """Chips are placed from large to small, each only where the cement is still bare."""
    side = 2 * SIDE
    canvas, taken = np.full((side, side, 3), colours[LIGHT], np.uint8), np.zeros((side, side), np.uint8)
    count = 5000
    radii = np.maximum(2 * largest * (1 + np.arange(count) * largest**2 / 130000) ** -1.0, rng.uniform(2, 6, count))
    angles = np.arange(6) + rng.uniform(0, 0.9, (count, 6))
    outlines = (np.cos(angles) + 1j * np.sin(angles) * rng.uniform(0.5, 1, (count, 1))) * rng.uniform(
        0.7, 1, (count, 6)
    )
    outlines = outlines * (radii * np.exp(1j * rng.uniform(0, 7, count)))[:, None]
    corners = (np.stack([outlines.real, outlines.imag], 2) + rng.uniform(0, side, (count, 1, 2))).astype(np.int32)
    chips = colours[rng.choice([MAIN, SOFT, SOFT, ACCENT, DEEP], count)] * rng.uniform(0.86, 1.06, (count, 1))
    for chip, probe, colour in zip(corners, corners.clip(0, side - 1), chips.tolist(), strict=True):
        if not taken[probe[:, 1], probe[:, 0]].any():
            cv2.fillPoly(canvas, [chip], colour)
            cv2.fillPoly(taken, [chip], 1)
    slab = cv2.resize(canvas, (SIDE, SIDE), interpolation=cv2.INTER_AREA).astype(np.float32)
    slab = mix(slab, colours[LIGHT], 0.12 + 0.08 * clouds(rng, 30, roughness=0.8))
    return lit(displace(slab, 0.5 * noise(rng, 90), 0.5 * noise(rng, 90)), 1 + 0.018 * noise(rng, 350))


def travertine(rng: np.random.Generator, colours: np.ndarray, beds: int) -> np.ndarray:
    layers = clouds(rng, 2, beds, roughness=0.75)
    stone = mix(colours[LIGHT], colours[SOFT], 0.5 + 0.3 * layers)
    stone = mix(stone, colours[ACCENT], 0.4 * clouds(rng, 2, 2 * beds))
    pores = np.clip(2 * (clouds(rng, 36, 150) + 0.55 * layers - 2.2), 0, 1)
    stone = lit(mix(stone, colours[DEEP], 0.7 * pores), 1 - 0.16 * relief(pores) + 0.016 * clouds(rng, 90))
    return displace(stone, noise(rng, 60), 4 * noise(rng, 4) + 0.8 * noise(rng, 40))


def slate(rng: np.random.Generator, colours: np.ndarray) -> np.ndarray:
    """Split along its beds, slate shows shallow terraces."""
    beds = displace(clouds(rng, 3, 6, roughness=0.5), 8 * noise(rng, 5), 25 * noise(rng, 3))
    height = blur(np.floor(beds * 2.2), 0.8) + 0.35 * clouds(rng, 14, 30, roughness=0.7)
    stone = mix(colours[MAIN], colours[LIGHT], 0.25 + 0.18 * clouds(rng, 5, roughness=0.75))
    stone = mix(stone, colours[ACCENT], 0.25 * (clouds(rng, 3, roughness=0.7) + beds))
    return lit(stone, 1 + 0.36 * relief(height) + 0.03 * noise(rng, 400))


def concrete(rng: np.random.Generator, colours: np.ndarray, brushed: bool = False) -> np.ndarray:
    marks = clouds(rng, 70, 3, roughness=0.85) if brushed else clouds(rng, 4, roughness=0.8)
    stone = mix(colours[SOFT], colours[LIGHT], 0.48 + 0.16 * marks + 0.08 * noise(rng, 4))
    holes = np.clip(2 * (noise(rng, 150) + 0.3 * noise(rng, 8) - 2.5), 0, 1)
    return lit(mix(stone, colours[DEEP], 0.7 * holes), 1 + 0.022 * noise(rng, 420) - 0.2 * relief(holes))


def wood(rng: np.random.Generator, colours: np.ndarray, planks: int) -> np.ndarray:
    """Each plank is a slightly slanting cut through growth rings, which draws arches along it."""
    x, y = grid()
    plank = (x * planks).astype(int)
    heart, slant, depth, tone, joint = rng.random((5, planks), dtype=np.float32)[:, plank]
    across = x * planks % 1
    radius = np.hypot(across - 1.4 * heart + 0.2, 0.12 + 0.3 * depth + (0.1 + 0.25 * slant) * y)
    rings = (radius * 64 / planks + 0.45 * noise(rng, 12, 5) + 0.08 * noise(rng, 160, 30)) % 1
    board = mix(colours[LIGHT], colours[SOFT], 0.15 + 0.6 * tone + 0.16 * clouds(rng, 24, 3))
    board = mix(board, colours[DEEP], blur(rings**3, 0.6) * (0.4 + 0.12 * noise(rng, 14, 5)))
    board = mix(board, colours[DEEP], 0.17 * (noise(rng, 450, 40) - 0.2))
    seams = (across < 2 * planks / SIDE) | ((np.abs(y - joint) < 1 / SIDE) & (plank % 2 == 0))
    return lit(board, 1 - 0.45 * blur(seams, 0.6) + 0.05 * ((y > joint) & (plank % 2 == 0)))
