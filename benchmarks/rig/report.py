"""Prints figures as they come, and remembers which missed their mark."""

import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class Report:
    def __init__(self, folder: Path) -> None:
        self.folder, self.began, self.failures = folder, time.monotonic(), 0

    def line(self, title: str, passed: bool, figures: str) -> None:
        self.failures += not passed
        self.tell(title, figures, "ok" if passed else "FAILED")

    def tell(self, title: str, figures: str, verdict: str = "") -> None:
        """Print figures. Without a verdict, they have no mark to meet."""
        print(f"{time.monotonic() - self.began:4.0f} s  {verdict:6}  {title}: {figures}", flush=True)


@contextmanager
def reporting() -> Iterator[Report]:
    """Exit non-zero after a failure, and then keep the folder with the processes' logs."""
    report = Report(Path(tempfile.mkdtemp(prefix="swatchfinder-rig-")))
    print(f"Logs and data: {report.folder}", flush=True)
    yield report
    if report.failures:
        sys.exit(f"{report.failures} checks failed.")
    shutil.rmtree(report.folder)


def listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {what}" for what, count in counts.items())
