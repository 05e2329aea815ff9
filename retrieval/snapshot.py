"""The file that holds an index's frozen part, laid out to be memory-mapped."""

import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from retrieval.index import COLUMNS, Index, Rows
from retrieval.scan import Codes, quantise

ALIGNMENT = 64


def write(path: Path, batches: Iterable[Rows], capacity: int, widths: dict[str, int]) -> None:
    """Write up to `capacity` rows, holding one batch in memory at a time. Unused rows keep product 0."""
    with path.open("wb") as file:
        # Real zeros: a sparse file on a full disk would kill the process when its mapping is written.
        for start in range(0, size := _size(capacity, widths), 1 << 22):
            file.write(bytes(min(1 << 22, size - start)))
    rows, tables = _sections(np.memmap(path, np.uint8, "r+"), capacity, widths)
    start = 0
    for batch in batches:
        if start + len(batch) > capacity:
            raise OverflowError("The catalogue outgrew the snapshot while it was being written.")
        place = slice(start, start := start + len(batch))
        for name in COLUMNS:
            getattr(rows, name)[place] = getattr(batch, name)
        for part, vectors in batch.parts.items():
            rows.parts[part][place] = vectors
            tables[part][:, place] = quantise(vectors)


def read(path: Path, capacity: int, widths: dict[str, int]) -> Index:
    rows, tables = _sections(np.memmap(path, np.uint8, "r"), capacity, widths)
    index = Index.of(rows, {part: Codes(table) for part, table in tables.items()})
    return index.replacing(np.zeros(1, np.int64), index.recent)


def checksum(path: Path) -> int:
    value = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            value = zlib.crc32(chunk, value)
    return value


def _size(capacity: int, widths: dict[str, int]) -> int:
    labels = sum(np.dtype(dtype).itemsize for dtype in COLUMNS.values())
    return (capacity * (labels + 3 * sum(widths.values()))) + ALIGNMENT * (len(COLUMNS) + 2 * len(widths))


def _sections(file: np.ndarray, capacity: int, widths: dict[str, int]) -> tuple[Rows, dict[str, np.ndarray]]:
    offset = 0

    def section(dtype: type, *shape: int) -> np.ndarray:
        nonlocal offset
        array: np.ndarray = np.ndarray(shape, dtype, file, offset)
        offset += array.nbytes + -array.nbytes % ALIGNMENT
        return array

    columns = {name: section(dtype, capacity) for name, dtype in COLUMNS.items()}
    parts = {part: section(np.float16, capacity, width) for part, width in widths.items()}
    return Rows(**columns, parts=parts), {part: section(np.int8, width, capacity) for part, width in widths.items()}
