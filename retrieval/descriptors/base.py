"""What the descriptors of the published systems have in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from retrieval.space import Space, inverse_spread


@dataclass(frozen=True)
class Scaling:
    """Turns stored features into the vectors that a descriptor's distance sees."""

    offset: np.ndarray | float = 0.0
    factor: np.ndarray | float = 1.0

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return ((features - self.offset) * self.factor).astype(np.float32)

    @classmethod
    def standardising(cls, catalogue: np.ndarray, weights: np.ndarray | float = 1.0) -> "Scaling":
        """Give each component mean 0 and the deviation in `weights`. Fewer than two pictures have no spread."""
        if len(catalogue) < 2 or not (factor := inverse_spread(catalogue)).any():
            return cls()
        return cls(catalogue.mean(axis=0), factor * weights)


class Descriptor(ABC):
    """Subclasses are frozen dataclasses whose fields are the method's options."""

    version = 1
    """Raised whenever `describe` changes, so that stored features are computed again."""

    @abstractmethod
    def describe(self, rgb: np.ndarray) -> np.ndarray:
        """Return the (d,) float32 features of an (H, W, 3) uint8 sRGB picture."""

    @property
    @abstractmethod
    def space(self) -> Space: ...

    def scaling(self, catalogue: np.ndarray) -> Scaling:
        """Fit the scaling to the catalogue's (n, d) features."""
        return Scaling()
