"""A fitted `surface` model: what turns stored features into vectors, and scores into a verdict."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields

import numpy as np
import safetensors.numpy

from retrieval.surface.features import PALETTE, palette_of
from retrieval.surface.kinds import ProjectionByKind
from retrieval.surface.projection import Embed, Projection
from retrieval.surface.verdict import Judge

MODEL_VERSION = 3
"""Raised when the fit changes. A stored model of an earlier version serves until it has been fitted again."""
COLOUR_SHARES = {"colour": 1.0, "substitute": 0.4}
"""How much the palette counts in a question, the exact projection making up the rest, until staff teach otherwise."""
CROWDING = 0.42
NEIGHBOURS = 3
CONFIRMED_HANDICAP = 0.3
"""Staff's photos resemble each other more than they do a supplier's picture, and would outbid products without any."""
TAUGHT_HANDICAP = 0.06
"""Lessons draw their products towards real photos in general, other products' included."""


def handicaps(vectors: np.ndarray, typical: np.ndarray) -> np.ndarray:
    """What to take off each picture's cosines: one that resembles many others would attract their photos too.

    The nearest typical view is passed over, as it may be the picture's own.
    """
    nearest = np.sort(vectors @ typical.T, axis=1)[:, -NEIGHBOURS - 1 : -1]
    return CROWDING * nearest.mean(axis=1)


@dataclass(frozen=True)
class SurfaceModel:
    exact: Projection | ProjectionByKind
    design: Projection
    typical: np.ndarray
    """The mean exact vector of each calibration picture's views."""
    strangers: np.ndarray
    """Exact vectors of the padding, which gives a tiny catalogue's products rivals to be judged against."""
    judge: Judge
    colour_shares: np.ndarray
    """In the order of `COLOUR_SHARES`."""
    taught: np.ndarray
    """The products that exact lessons confirmed."""

    @property
    def widths(self) -> dict[str, int]:
        return {"exact": self.exact.width, "design": self.design.width, "colour": PALETTE.stop - PALETTE.start}

    def weights(self, question: str) -> dict[str, float]:
        """How much each part of the index counts in a question."""
        if question not in COLOUR_SHARES:
            return {question: 1.0}
        share = float(self.colour_shares[list(COLOUR_SHARES).index(question)])
        return {part: weight for part, weight in {"exact": 1 - share, "colour": share}.items() if weight}

    def embed(self, features: np.ndarray, parts: Iterable[str]) -> dict[str, np.ndarray]:
        """Turn (n, LENGTH) features into float32 unit vectors for each part."""
        embedders: dict[str, Embed] = {"exact": self.exact, "design": self.design, "colour": palette_of}
        return {part: embedders[part](features) for part in parts}

    def index(
        self, features: np.ndarray, products: np.ndarray, confirmed: bool
    ) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """Return every part as the index keeps it, and the handicaps."""
        parts = self.embed(features.astype(np.float32), self.widths)
        burden = handicaps(parts["exact"], self.typical) + np.float32(CONFIRMED_HANDICAP * confirmed)
        burden[np.isin(products, self.taught)] += TAUGHT_HANDICAP
        return {part: vectors.astype(np.float16) for part, vectors in parts.items()}, burden

    def verdict(self, features: np.ndarray, scores: np.ndarray, leaders: np.ndarray) -> str:
        """Judge a photo by its products' exact scores, best first, and the leading pictures' features."""
        rivals = [*scores[1:2], -1.0]
        if len(self.strangers):
            rivals.extend(self.strangers @ self.exact(features) - handicaps(self.strangers, self.typical))
        return self.judge(features, scores[0], min(max(rivals), scores[0]), leaders)

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save(dict(_arrays(self)))

    @classmethod
    def from_bytes(cls, data: bytes) -> "SurfaceModel":
        arrays = safetensors.numpy.load(data)

        def projection(name: str) -> Projection:
            return Projection(arrays[f"{name}.mean"], arrays[f"{name}.matrix"])

        return cls(
            ProjectionByKind(projection("exact.fabric"), projection("exact.tile"), arrays["exact.tileness"])
            if "exact.tileness" in arrays
            else projection("exact"),
            projection("design"),
            arrays["typical."],
            arrays["strangers."],
            # What an earlier release did not store keeps its default until the next fit.
            Judge(**{one.name: arrays[key] for one in fields(Judge) if (key := f"judge.{one.name}") in arrays}),
            arrays["colour_shares."],
            arrays["taught."],
        )


def _arrays(holder: object, prefix: str = "") -> Iterator[tuple[str, np.ndarray]]:
    for name, value in vars(holder).items():
        if isinstance(value, np.ndarray):
            yield f"{prefix}{name}" if prefix else f"{name}.", np.ascontiguousarray(value)
        else:
            yield from _arrays(value, f"{prefix}{name}.")
