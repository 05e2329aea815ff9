"""Starts, stops and kills processes. Needs a POSIX system."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psutil

LOOPBACK = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return probe.getsockname()[1]


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def wait_until(condition: Callable[[], Any], what: str, seconds: float = 180, every: float = 0.2) -> Any:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(every)
    return result


class Process:
    """A command in a process group of its own, which can be started again and again."""

    stop_signal = signal.SIGTERM

    def __init__(self, command: Sequence[object], log: Path, port: int | None = None, **options: Any) -> None:
        self.command, self.log, self.port, self.options = [str(word) for word in command], log, port, options
        self.child: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        try:
            return self.start()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def start(self) -> Self:
        with self.log.open("ab") as log:
            self.child = subprocess.Popen(self.command, stdout=log, stderr=log, start_new_session=True, **self.options)
        wait_until(lambda: not self.running or self.is_ready(), f"{self.log.stem} to start")
        if not self.running:
            raise RuntimeError(f"{self.log.stem} stopped at once:\n{self.output()[-2000:]}")
        return self

    def is_ready(self) -> bool:
        return self.port is None or listens(self.port)

    @property
    def running(self) -> bool:
        return self.child is not None and self.child.poll() is None

    def output(self) -> str:
        return self.log.read_text(errors="replace")

    def family(self) -> list[psutil.Process]:
        assert self.child
        parent = psutil.Process(self.child.pid)
        return [parent, *parent.children(recursive=True)]

    def stop(self, by: signal.Signals | None = None) -> int | None:
        """Ask it to stop, and return its exit code, or None if it had to be killed."""
        code = None
        if self.child:
            self.child.send_signal(by or self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                code = self.child.wait(30)
        self.kill()
        return code

    def kill(self) -> None:
        if self.child:
            with suppress(ProcessLookupError):
                os.killpg(self.child.pid, signal.SIGKILL)
            self.child.wait()
            self.child = None
