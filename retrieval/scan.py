"""A quick, slightly coarse pass over millions of vectors, in eight-bit arithmetic."""

import functools
from typing import Any

import numpy as np

from retrieval.runtime import session

# The query takes seven bits, as more would saturate processors without VNNI.
QUERY_SHIFT = 63
CODE_STEP = 0.6 / 127
SAMPLED = 20_000


def quantise(vectors: np.ndarray) -> np.ndarray:
    """Turn (n, d) unit vectors into (d, n) int8 codes. With that layout the scan runs at the speed of memory."""
    return np.clip(np.round(vectors.T / CODE_STEP), -127, 127).astype(np.int8)


class Codes:
    def __init__(self, table: np.ndarray) -> None:
        self.table = table

    @functools.cached_property
    def shift_share(self) -> np.ndarray:
        return _product(np.full(len(self.table), QUERY_SHIFT, np.uint8), self.table)


def nearest(codes: dict[str, Codes], queries: dict[str, np.ndarray], allowed: np.ndarray, count: int) -> np.ndarray:
    """Return about `count` positions for each query, in ascending order."""
    found = []
    for vectors in zip(*queries.values(), strict=True):
        peak = max(np.abs(vector).max() for vector in vectors) + 1e-12
        scores = functools.reduce(
            np.add, (_dot(codes[part], vector / peak) for part, vector in zip(queries, vectors, strict=True))
        )
        found.append(_best(scores, allowed, count))
    return functools.reduce(np.union1d, found)


def _dot(codes: Codes, query: np.ndarray) -> np.ndarray:
    """The fast kernel takes an unsigned query, so this shifts it and takes the shift's share off again."""
    shifted = (np.round(query * QUERY_SHIFT) + QUERY_SHIFT).astype(np.uint8)
    scores = _product(shifted, codes.table)
    scores -= codes.shift_share
    return scores


def _product(query: np.ndarray, table: np.ndarray) -> np.ndarray:
    return _multiplier().run(None, {"query": query[None], "table": table})[0][0]


@functools.cache
def _multiplier() -> Any:
    from onnx import TensorProto, helper

    value = helper.make_tensor_value_info
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["query", "table"], ["scores"])],
        "scan",
        [value("query", TensorProto.UINT8, None), value("table", TensorProto.INT8, None)],
        [value("scores", TensorProto.INT32, None)],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
    return session(model.SerializeToString(), threads=1)


def _best(scores: np.ndarray, allowed: np.ndarray, count: int) -> np.ndarray:
    # A threshold read off a sample spares the partial sort nearly all of its input.
    stride = max(1, len(scores) // SAMPLED)
    sample = np.sort(scores[::stride][allowed[::stride]])
    wanted = 2 * count // stride + 10
    above = np.flatnonzero((scores >= sample[-wanted]) & allowed) if wanted <= len(sample) else np.arange(0)
    if len(above) < count:
        above = np.flatnonzero(allowed)
    return np.sort(above[np.argpartition(scores[above], -count)[-count:]])
