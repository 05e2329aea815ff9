"""The file that holds an index's frozen part, laid out to be memory-mapped."""

import math
import mmap
import zlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from retrieval.index import COLUMNS, Index, Rows
from retrieval.scan import TILE, Codes, quantise

LAYOUT = 2
"""Seeds the checksum, so that a file in an older layout counts as damaged and is written again."""
ALIGNMENT = 64
ROWS_KEPT_IN_MEMORY = 60_000
TILES_A_STEP = 64


def write(path: Path, batches: Iterable[Rows], capacity: int, widths: dict[str, int]) -> None:
    """Write up to `capacity` rows, holding one batch in memory at a time. Unused rows keep product 0."""
    with path.open("wb") as file:
        # Real zeros: a sparse file on a full disk would kill the process when its mapping is written.
        for start in range(0, size := _size(capacity, widths), 1 << 22):
            file.write(bytes(min(1 << 22, size - start)))
    mapping = _map(path, mmap.ACCESS_WRITE)
    rows, codes = _sections(mapping, capacity, widths)
    start = 0
    for batch in batches:
        if start + len(batch) > capacity:
            raise OverflowError("The catalogue outgrew the snapshot while it was being written.")
        place = slice(start, start := start + len(batch))
        for name in COLUMNS:
            getattr(rows, name)[place] = getattr(batch, name)
        for part, vectors in batch.parts.items():
            rows.parts[part][place] = vectors
    for part, vectors in rows.parts.items():
        for tile in range(0, math.ceil(capacity / TILE), TILES_A_STEP):
            pieces = quantise(vectors[tile * TILE : (tile + TILES_A_STEP) * TILE])
            for whole, piece in zip(codes[part], pieces, strict=True):
                whole[tile : tile + TILES_A_STEP] = piece


def read(path: Path, capacity: int, widths: dict[str, int]) -> Index:
    """Scans read all the codes, but searches only scattered vectors, whose pages a large index does not hold on to."""
    scanned, scattered = _map(path, mmap.ACCESS_READ), _map(path, mmap.ACCESS_READ)
    rows, codes = _sections(scanned, capacity, widths)
    index = Index.of(replace(rows, parts=_sections(scattered, capacity, widths)[0].parts), codes)
    if capacity > ROWS_KEPT_IN_MEMORY and hasattr(mmap, "MADV_DONTNEED"):
        index = replace(index, release=lambda: scattered.madvise(mmap.MADV_DONTNEED))
    return index.replacing(np.zeros(1, np.int64), index.recent)


def checksum(path: Path) -> int:
    value = LAYOUT
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            value = zlib.crc32(chunk, value)
    return value


def _map(path: Path, access: int) -> mmap.mmap:
    with path.open("r+b" if access == mmap.ACCESS_WRITE else "rb") as file:
        return mmap.mmap(file.fileno(), 0, access=access)


def _size(capacity: int, widths: dict[str, int]) -> int:
    sizes = []

    def measure(dtype: type, *shape: int) -> np.ndarray:
        sizes.append(np.dtype(dtype).itemsize * math.prod(shape) + ALIGNMENT)
        return np.zeros(0)

    _lay_out(measure, capacity, widths)
    return sum(sizes)


def _sections(file: mmap.mmap, capacity: int, widths: dict[str, int]) -> tuple[Rows, dict[str, Codes]]:
    offset = 0

    def section(dtype: type, *shape: int) -> np.ndarray:
        nonlocal offset
        array: np.ndarray = np.ndarray(shape, dtype, file, offset)
        offset += array.nbytes + -array.nbytes % ALIGNMENT
        return array

    return _lay_out(section, capacity, widths)


def _lay_out(
    section: Callable[..., np.ndarray], capacity: int, widths: dict[str, int]
) -> tuple[Rows, dict[str, Codes]]:
    columns = {name: section(dtype, capacity) for name, dtype in COLUMNS.items()}
    parts = {part: section(np.float16, capacity, width) for part, width in widths.items()}
    tiles = math.ceil(capacity / TILE)
    codes = {
        part: Codes(
            section(np.int8, tiles, width, TILE), section(np.float32, tiles, TILE), section(np.int32, tiles, TILE)
        )
        for part, width in widths.items()
    }
    return Rows(**columns, parts=parts), codes
