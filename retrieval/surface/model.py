"""A fitted `surface` model: what turns stored features into vectors, and scores into a verdict."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import safetensors.numpy

from retrieval.surface.features import PALETTE

QUESTION_PARTS = {
    "exact": {"exact": 1.0},
    "design": {"design": 1.0},
    "colour": {"colour": 1.0},
    "substitute": {"exact": 0.6, "colour": 0.4},
}


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


@dataclass(frozen=True)
class Projection:
    mean: np.ndarray
    matrix: np.ndarray

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return unit((features[..., : len(self.mean)] - self.mean) @ self.matrix)


@dataclass(frozen=True)
class SurfaceModel:
    projections: dict[str, Projection]

    @property
    def widths(self) -> dict[str, int]:
        widths = {part: self.projections[part].matrix.shape[1] for part in ("exact", "design")}
        return widths | {"colour": PALETTE.stop - PALETTE.start}

    def embed(self, features: np.ndarray, parts: Iterable[str]) -> dict[str, np.ndarray]:
        """Turn (n, LENGTH) features into float32 unit vectors for each part."""
        features = features.astype(np.float32)
        return {
            part: unit(features[:, PALETTE]) if part == "colour" else self.projections[part](features) for part in parts
        }

    def embed_stored(self, features: np.ndarray) -> dict[str, np.ndarray]:
        """Give every part as the index keeps it."""
        return {part: vectors.astype(np.float16) for part, vectors in self.embed(features, self.widths).items()}

    def judge(self, features: np.ndarray, cosines: np.ndarray) -> str:
        return "sure" if len(cosines) > 1 and 2 * cosines[0] - cosines[1] > 1 else "possible"

    def to_bytes(self) -> bytes:
        arrays = {
            f"{part}.{name}": np.ascontiguousarray(array)
            for part, projection in self.projections.items()
            for name, array in vars(projection).items()
        }
        return safetensors.numpy.save(arrays)

    @classmethod
    def from_bytes(cls, data: bytes) -> "SurfaceModel":
        arrays = safetensors.numpy.load(data)
        return cls({part: Projection(arrays[f"{part}.mean"], arrays[f"{part}.matrix"]) for part in ("exact", "design")})
