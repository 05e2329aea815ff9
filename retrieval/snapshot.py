"""The file that holds an index's frozen part, laid out to be memory-mapped.

It has each column, then a record of vectors for each row, then the finders, and last a list of where those lie.
"""

import json
import mmap
import os
import weakref
import zlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from retrieval.finder import Blend, Finder, build
from retrieval.index import COLUMNS, Index, Rows

LAYOUT = 3
"""Seeds the checksum, so that a file in an older layout counts as damaged and is written again."""
ALIGNMENT = 64
MOST_SCORED = 2000
"""Up to so many rows are all scored, and need no finders."""
MOST_MAPPED = 50_000
LENGTH_BYTES = 8


def write(path: Path, batches: Iterable[Rows], capacity: int, widths: dict[str, int], blends: dict[str, Blend]) -> None:
    """Write up to `capacity` rows, holding one batch in memory at a time. Unused rows keep product 0."""
    with path.open("wb") as file:
        # Real zeros: a sparse file on a full disk would kill the process when its mapping is written.
        for start in range(0, size := _offsets(capacity, widths)[-1], 1 << 22):
            file.write(bytes(min(1 << 22, size - start)))
    rows = _rows(_map(path, mmap.ACCESS_WRITE), capacity, widths)
    count = _fill(rows, batches)
    places = {}
    with path.open("ab") as file:
        for question, blend in blends.items() if count > MOST_SCORED else ():
            start = file.tell()
            build(partial(_points, rows, blend), count, file.write)
            places[question] = start, file.tell()
        contents = json.dumps(places).encode()
        file.write(contents + len(contents).to_bytes(LENGTH_BYTES))


def read(path: Path, capacity: int, widths: dict[str, int]) -> Index:
    mapping = _map(path, mmap.ACCESS_READ)
    places = json.loads(mapping[-LENGTH_BYTES - int.from_bytes(mapping[-LENGTH_BYTES:]) : -LENGTH_BYTES])
    content = np.frombuffer(mapping, np.uint8)
    finders = {
        question: Finder(content[start:stop], partial(_release, mapping)) for question, (start, stop) in places.items()
    }
    index = replace(Index.of(_rows(mapping, capacity, widths)), finders=finders)
    if capacity > MOST_MAPPED and hasattr(os, "pread"):
        index = replace(index, fetch=_fetcher(path, _offsets(capacity, widths)[-2], _record(widths)))
    return index.replacing(np.zeros(1, np.int64), index.recent)


def checksum(path: Path) -> int:
    value = LAYOUT
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            value = zlib.crc32(chunk, value)
    return value


def _fill(rows: Rows, batches: Iterable[Rows]) -> int:
    count = 0
    for batch in batches:
        if count + len(batch) > len(rows):
            raise OverflowError("The catalogue outgrew the snapshot while it was being written.")
        place = slice(count, count := count + len(batch))
        for name in COLUMNS:
            getattr(rows, name)[place] = getattr(batch, name)
        for part, vectors in batch.parts.items():
            rows.parts[part][place] = vectors
    return count


def _points(rows: Rows, blend: Blend, stretch: slice) -> np.ndarray:
    some = rows.take(stretch)
    return blend.points(some.parts, some.handicaps)


def _fetcher(path: Path, start: int, record: np.dtype) -> Callable[[np.ndarray], np.ndarray]:
    """Reading scattered records is quicker than mapping them, which would also keep much around each in memory."""
    file, size = os.open(path, os.O_RDONLY), record.itemsize

    def fetch(positions: np.ndarray) -> np.ndarray:
        offsets = (start + size * positions).tolist()
        return np.frombuffer(b"".join([os.pread(file, size, offset) for offset in offsets]), record)

    weakref.finalize(fetch, os.close, file)
    return fetch


def _release(mapping: mmap.mmap) -> None:
    if hasattr(mmap, "MADV_DONTNEED"):
        mapping.madvise(mmap.MADV_DONTNEED)


def _map(path: Path, access: int) -> mmap.mmap:
    with path.open("r+b" if access == mmap.ACCESS_WRITE else "rb") as file:
        return mmap.mmap(file.fileno(), 0, access=access)


def _record(widths: dict[str, int]) -> np.dtype:
    return np.dtype([(part, np.float16, (width,)) for part, width in widths.items()])


def _offsets(capacity: int, widths: dict[str, int]) -> list[int]:
    """Where each column and the records begin, and where the records end."""
    offsets = [0]
    for dtype in (*map(np.dtype, COLUMNS.values()), _record(widths)):
        offsets.append(offsets[-1] + (capacity * dtype.itemsize // ALIGNMENT + 1) * ALIGNMENT)
    return offsets


def _rows(mapping: mmap.mmap, capacity: int, widths: dict[str, int]) -> Rows:
    *starts, records_start, _ = _offsets(capacity, widths)
    columns: dict[str, np.ndarray] = {
        name: np.frombuffer(mapping, dtype, capacity, start)
        for (name, dtype), start in zip(COLUMNS.items(), starts, strict=True)
    }
    records = np.frombuffer(mapping, _record(widths), capacity, records_start)
    return Rows(**columns, parts={part: records[part] for part in widths})
