"""A quick, slightly coarse pass over millions of vectors, in eight-bit arithmetic."""

import functools
from typing import Any, NamedTuple

import numpy as np

from retrieval.runtime import session
from retrieval.surface.weights import cached

# The query takes seven bits, as more would saturate processors without VNNI.
QUERY_SHIFT = 63
TILE = 64
SAMPLED = 20_000


class Codes(NamedTuple):
    """Vectors in tiles of `TILE` rows. So laid out, they scan at the speed of memory, and a second query costs less."""

    table: np.ndarray
    """(tiles, d, TILE) int8."""
    steps: np.ndarray
    """(tiles, TILE): what one unit of each row's code is worth."""
    shifts: np.ndarray
    """(tiles, TILE): what the query's shift adds to each row's product."""


def quantise(vectors: np.ndarray) -> Codes:
    """Encode (n, d) vectors, padding the last tile with zeros."""
    rows = np.pad(vectors.astype(np.float32), [(0, -len(vectors) % TILE), (0, 0)])
    codes = np.round(rows * (127 / np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-12)))
    # With this step a row matches itself exactly, so the error fades for the near-ties at the top of a ranking.
    steps = np.vecdot(rows, rows) / np.maximum(np.vecdot(codes, rows), 1e-12)
    table = codes.astype(np.int8).reshape(-1, TILE, rows.shape[1]).swapaxes(1, 2)
    shifts = (QUERY_SHIFT * codes.sum(axis=1)).astype(np.int32)
    return Codes(np.ascontiguousarray(table), steps.reshape(-1, TILE), shifts.reshape(-1, TILE))


def dot_products(codes: Codes, queries: np.ndarray, threads: int = 1) -> np.ndarray:
    """Return (k, rows) estimates for (k, d) queries, the padding included."""
    units = np.maximum(np.abs(queries).max(axis=1), 1e-12) / QUERY_SHIFT
    # The fast kernel takes an unsigned query, so this shifts it and takes the shift's share off again.
    shifted = (np.round(queries / units[:, None]) + QUERY_SHIFT).astype(np.uint8)
    [sums] = _multiplier(threads).run(None, {"queries": shifted[None, :, None], "table": codes.table[:, None]})
    estimates = np.empty((len(queries), *codes.steps.shape), np.float32)
    for number, (estimate, unit) in enumerate(zip(estimates, units, strict=True)):
        np.subtract(sums[:, number, 0], codes.shifts, out=estimate, casting="unsafe")
        estimate *= codes.steps
        estimate *= float(unit)
    return estimates.reshape(len(queries), -1)


def highest(scores: np.ndarray, count: int) -> np.ndarray:
    """Return the positions of the `count` highest scores, in no order."""
    # A threshold read off a sample spares the partial sort nearly all of its input.
    stride = max(1, len(scores) // SAMPLED)
    sample, wanted = scores[::stride], 2 * count // stride + 10
    above = np.flatnonzero(scores >= np.partition(sample, -wanted)[-wanted]) if wanted <= len(sample) else np.arange(0)
    if len(above) < count:
        above = np.arange(len(scores))
    return above[np.argpartition(scores[above], -count)[-count:]] if count < len(above) else above


@functools.cache
def _multiplier(threads: int) -> Any:
    return session(cached("scan.onnx", _graph), threads)


def _graph() -> bytes:
    """Kept in the cache, as importing onnx takes longer than several scans."""
    from onnx import TensorProto, helper

    value = helper.make_tensor_value_info
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["queries", "table"], ["sums"])],
        "scan",
        [value("queries", TensorProto.UINT8, None), value("table", TensorProto.INT8, None)],
        [value("sums", TensorProto.INT32, None)],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
    return model.SerializeToString()
