"""Runs the pretrained network."""

import functools

import numpy as np

from retrieval.runtime import session
from retrieval.surface.weights import cached, fetch_weights

PATCH = 14
GRID = 16
SIDE = PATCH * GRID
TAPS = (2, 5, 8, 11)
IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
IMAGENET_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)


class Network:
    def __init__(self, threads: int) -> None:
        graph = cached(f"dinov2-small-{GRID}-{'-'.join(map(str, TAPS))}.onnx", _build)
        self._session = session(graph, threads)

    def tokens(self, square: np.ndarray) -> list[np.ndarray]:
        """Return the (GRID², 384) patch tokens of each tap, for a (SIDE, SIDE, 3) float32 picture in 0..1."""
        standard = (square - IMAGENET_MEAN) / IMAGENET_DEVIATION
        patches = standard.reshape(GRID, PATCH, GRID, PATCH, 3).swapaxes(1, 2).reshape(1, GRID * GRID, -1)
        return [tapped[0, 1:] for tapped in self._session.run(None, {"patches": patches})]


@functools.cache
def load_network(threads: int) -> Network:
    """Load the network once a process, on first use: threads started before a fork would hang its children."""
    return Network(threads)


def _build() -> bytes:
    from retrieval.surface.graph import build_graph

    return build_graph(fetch_weights(), GRID, TAPS)
