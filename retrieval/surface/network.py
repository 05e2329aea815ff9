"""Runs the pretrained network."""

import functools

import numpy as np

from retrieval.runtime import session
from retrieval.surface.weights import cached, fetch_weights

PATCH = 14
GRID = 16
SIDE = PATCH * GRID
WIDTH = 384
TAPS = (2, 5, 8, 11)


class Network:
    def __init__(self, threads: int) -> None:
        self._session = session(cached(f"dinov2-small-{SIDE}px-{'-'.join(map(str, TAPS))}.onnx", _build), threads)

    def tokens(self, square: np.ndarray) -> list[np.ndarray]:
        """Return each tap's (1 + patches, WIDTH) tokens, class token first, for (SIDE, SIDE, 3) float32 in 0..255."""
        patches = square.reshape(GRID, PATCH, GRID, PATCH * 3).swapaxes(1, 2).reshape(1, GRID * GRID, -1)
        return [tapped[0] for tapped in self._session.run(None, {"patches": patches})]


@functools.cache
def load_network(threads: int) -> Network:
    """Load the network once a process, on first use: threads started before a fork would hang its children."""
    return Network(threads)


def _build() -> bytes:
    from retrieval.surface.graph import build_graph

    return build_graph(fetch_weights(), TAPS)
