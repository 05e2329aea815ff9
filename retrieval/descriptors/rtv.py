"""Relative total variation smoothing (Xu, Yan, Xia and Jia, 2012), which removes a weave and keeps the pattern."""

import math
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Rtv:
    strength: float = 0.01
    sigma: float = 3.0
    sharpness: float = 0.02
    epsilon: float = 0.001
    iterations: int = 4
    tolerance: float = 3e-3
    """The residual, relative to the picture, at which each linear solve stops."""

    def __call__(self, image: np.ndarray) -> np.ndarray:
        """Smooth an (h, w, 3) float picture in [0, 1]."""
        original = smooth = np.ascontiguousarray(np.moveaxis(image, -1, 0))
        for iteration in range(self.iterations):
            across, down = self._weights(smooth, max(self.sigma / 2**iteration, 0.5))
            smooth = self._solve(across, down, original, start=smooth)
        return np.stack(list(smooth.clip(0, 1)), axis=-1)

    def _weights(self, channels: np.ndarray, sigma: float) -> tuple[np.ndarray, np.ndarray]:
        """How strongly each pixel is tied to its right and to its lower neighbour."""
        import cv2

        width = math.floor(5 * sigma) | 1
        blurred = np.stack([cv2.GaussianBlur(channel, (width, width), sigma) for channel in channels])
        dx, dy = _differences(channels)
        ties = self.strength / 2 / np.maximum(np.sqrt(dx**2 + dy**2).mean(axis=0), self.sharpness)
        across, down = (ties / np.maximum(np.abs(step).mean(axis=0), self.epsilon) for step in _differences(blurred))
        across[:, -1] = down[-1] = 0
        return across, down

    def _solve(self, across: np.ndarray, down: np.ndarray, original: np.ndarray, start: np.ndarray) -> np.ndarray:
        """Solve (identity + weighted Laplacian) · smooth = original by conjugate gradients."""
        from scipy.sparse import diags_array
        from scipy.sparse.linalg import cg

        width = across.shape[1]
        right, below = across.ravel(), down.ravel()
        centre = 1 + right + below + np.roll(right, 1) + np.roll(below, width)
        # Scaling to a unit diagonal is Jacobi's preconditioner, at no cost a step.
        scale = 1 / np.sqrt(centre)
        right, below = -right[:-1] * scale[:-1] * scale[1:], -below[:-width] * scale[:-width] * scale[width:]
        system = diags_array([np.ones_like(scale), right, right, below, below], offsets=[0, 1, -1, width, -width])
        solved = [
            cg(system, channel.ravel() * scale, guess.ravel() / scale, rtol=self.tolerance)[0] * scale
            for channel, guess in zip(original, start, strict=True)
        ]
        return np.reshape(solved, original.shape)


def _differences(channels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Forward differences along x and y of (c, h, w) channels, 0 at the far edge."""
    return np.diff(channels, axis=2, append=channels[:, :, -1:]), np.diff(channels, axis=1, append=channels[:, -1:])
