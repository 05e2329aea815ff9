"""Times `import` on stock sheets of two sizes: `uv run python -m benchmarks.stock_import`. Needs Linux or macOS."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SIZES = (10_000, 100_000)
LOTS = 5
MAX_MEGABYTES, MAX_GROWTH = 500, 1.5


def run(folder: Path, rows: int, quantity: int) -> tuple[float, float]:
    """Return the CPU seconds and the peak megabytes of one import."""
    lines = (f"P{row // LOTS},L{row % LOTS},A-{row % 99},{quantity + row % 50}.5\n" for row in range(rows))
    (sheet := folder / "stock.csv").write_text("sku,lot,bin,quantity\n" + "".join(lines))
    command = [sys.executable, "-m", "swatchfinder", "import", str(sheet), "--kind", "tile"]
    process = subprocess.Popen(command, env=os.environ | {"SWATCHFINDER_DATA": str(folder / "data")}, stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The import failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (10**6 if sys.platform == "darwin" else 10**3)


def main() -> None:
    per_row, peak = {}, 0.0
    for rows in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            run(Path(scratch), 1, 0)
            start_up, _ = run(Path(scratch), 1, 0)
            for quantity, job in enumerate(["create", "update"], start=1):
                seconds, megabytes = run(Path(scratch), rows, quantity)
                per_row[job, rows], peak = (seconds - start_up) / rows, max(peak, megabytes)
                print(f"{job} {rows:,} rows: {seconds - start_up:.1f} s of CPU, {megabytes:.0f} MB", flush=True)
    growth = max(per_row[job, SIZES[1]] / per_row[job, SIZES[0]] for job in ("create", "update"))
    print(f"Time a row grows {growth:.2f} times (at most {MAX_GROWTH}); peak {peak:.0f} MB (under {MAX_MEGABYTES}).")
    sys.exit(growth > MAX_GROWTH or peak >= MAX_MEGABYTES)


if __name__ == "__main__":
    main()
