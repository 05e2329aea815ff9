"""Opens onnxruntime sessions, and shares out the cores."""

import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from threadpoolctl import threadpool_limits

POOLED = "picture-pool"


def session(model: bytes, threads: int) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads would otherwise spin on the cores that requests and other workers need.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


@contextmanager
def picture_pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    """Threads that each describe a picture. BLAS gets none of its own meanwhile: they would spin on the same cores."""
    pool = ThreadPoolExecutor(threads, POOLED)
    with threadpool_limits(1, user_api="blas"):
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)


def in_picture_pool() -> bool:
    return threading.current_thread().name.startswith(POOLED)
