"""Assembles DINOv2-S as an int8 ONNX graph, straight from its weights."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors.numpy import load

from retrieval.surface.network import GRID, PATCH, WIDTH

IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
IMAGENET_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)
TRAINED_GRID = 37
HEADS = 6
CONTRIB = "com.microsoft"
# Seven-bit weights cannot saturate the kernels of processors without VNNI, so every worker gets the same features.
WEIGHT_LIMIT = 63

Layer = tuple[np.ndarray, np.ndarray]


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def linear(self, tokens: str, layer: Layer) -> str:
        weight, bias = layer
        step = np.maximum(np.abs(weight).max(axis=1) / WEIGHT_LIMIT, np.float32(1e-12))
        quantised = np.round(weight / step[:, None]).astype(np.int8)
        return self.op("DynamicQuantizeMatMul", tokens, quantised.T, step, "", bias, domain=CONTRIB)

    def normalise(self, tokens: str) -> str:
        return self.op("LayerNormalization", tokens, np.ones(WIDTH, np.float32), epsilon=1e-6)

    def _constant(self, array: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), f"constant{len(self.constants)}"))
        return self.constants[-1].name


def build_graph(safetensors: bytes, taps: Sequence[int]) -> bytes:
    """Return a model from (1, n, 588) patches in 0..255 to the normalised (1, 1 + n, 384) tokens of each tap."""
    weights, graph, outputs = load(safetensors), _Graph(), []
    tokens = _embed(graph, weights)
    normalised = graph.normalise(tokens)
    for block in range(max(taps) + 1):
        prefix = f"encoder.layer.{block}."
        own = {name.removeprefix(prefix): array for name, array in weights.items() if name.startswith(prefix)}
        tokens = graph.op("Add", tokens, _attend(graph, own, normalised))
        tokens = graph.op("Add", tokens, _feed_forward(graph, own, graph.normalise(tokens)))
        normalised = graph.normalise(tokens)
        if block in taps:
            outputs.append(helper.make_tensor_value_info(normalised, TensorProto.FLOAT, None))
    patches = helper.make_tensor_value_info("patches", TensorProto.FLOAT, [1, GRID**2, PATCH**2 * 3])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "dinov2-small", [patches], outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(CONTRIB, 1)],
        ir_version=9,
    )
    return model.SerializeToString()


def _embed(graph: _Graph, weights: dict[str, np.ndarray]) -> str:
    positions = weights["embeddings.position_embeddings"][0]
    planes = positions[1:].T.reshape(WIDTH, TRAINED_GRID, TRAINED_GRID)
    resized = np.stack([cv2.resize(plane, (GRID, GRID), interpolation=cv2.INTER_CUBIC).ravel() for plane in planes])
    # The input's standardisation is folded into the first layer.
    kernel = weights["embeddings.patch_embeddings.projection.weight"].transpose(0, 2, 3, 1) / IMAGENET_DEVIATION
    bias = weights["embeddings.patch_embeddings.projection.bias"] - (kernel * IMAGENET_MEAN).sum(axis=(1, 2, 3))
    patches = graph.op("Add", graph.op("MatMul", "patches", kernel.reshape(WIDTH, -1).T / 255), resized.T[None] + bias)
    return graph.op("Concat", weights["embeddings.cls_token"] + positions[0], patches, axis=1)


def _attend(graph: _Graph, block: dict[str, np.ndarray], tokens: str) -> str:
    def heads(name: str, order: list[int], scale: float = 1) -> str:
        weight, bias = _after_norm(block, f"attention.attention.{name}", "norm1")
        projected = graph.linear(tokens, (weight * scale, bias * scale))
        return graph.op("Transpose", graph.op("Reshape", projected, np.array([-1, HEADS, WIDTH // HEADS])), perm=order)

    logits = graph.op("MatMul", heads("query", [1, 0, 2], (WIDTH // HEADS) ** -0.5), heads("key", [1, 2, 0]))
    mixed = graph.op("MatMul", graph.op("Softmax", logits, axis=-1), heads("value", [1, 0, 2]))
    joined = graph.op("Reshape", graph.op("Transpose", mixed, perm=[1, 0, 2]), np.array([1, -1, WIDTH]))
    return graph.linear(joined, _before_scale(block, "attention.output.dense", "layer_scale1"))


def _feed_forward(graph: _Graph, block: dict[str, np.ndarray], tokens: str) -> str:
    hidden = graph.op("Gelu", graph.linear(tokens, _after_norm(block, "mlp.fc1", "norm2")), domain=CONTRIB)
    return graph.linear(hidden, _before_scale(block, "mlp.fc2", "layer_scale2"))


def _after_norm(block: dict[str, np.ndarray], name: str, norm: str) -> Layer:
    """Fold a normalisation's gain and offset into the layer after it, whose input then quantises well."""
    weight = block[f"{name}.weight"]
    return weight * block[f"{norm}.weight"], block[f"{name}.bias"] + weight @ block[f"{norm}.bias"]


def _before_scale(block: dict[str, np.ndarray], name: str, scale: str) -> Layer:
    gain = block[f"{scale}.lambda1"]
    return block[f"{name}.weight"] * gain[:, None], block[f"{name}.bias"] * gain
