"""Write docs/papers.md: `uv run python -m benchmarks.papers SUITES_FOLDER`."""

import argparse
import os
import platform
from pathlib import Path
from string import Template

from threadpoolctl import threadpool_limits

from benchmarks.papers import speed, summary, surface, systems
from benchmarks.papers.suites import Suite

HERE = Path(__file__).parent
SUITES = ("wang", "fabric-sets", "brodatz", "tile-photo")
SECTIONS = (
    systems.crocd,
    systems.wavelet,
    systems.nsct,
    systems.gabor,
    systems.tile_layout,
    summary.headlines,
    summary.found,
    speed.times,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=f"holds a CSV of file,group,role for each of: {', '.join(SUITES)}")
    parser.add_argument("--output", type=Path, default=HERE.parents[1] / "docs" / "papers.md")
    arguments = parser.parse_args()
    suites = {name: Suite(arguments.folder / f"{name}.csv") for name in SUITES}
    if missing := [str(suite.sheet) for suite in suites.values() if not suite.sheet.is_file()]:
        parser.error(f"not found: {', '.join(missing)}")

    values: dict[str, object] = {
        "sample": systems.SAMPLE,
        "brodatz_sample": systems.BRODATZ_SAMPLE,
        "calibration_sample": surface.CALIBRATION_SAMPLE,
        "machine": f"{os.cpu_count()}-core {platform.machine()}",
    }
    with threadpool_limits(1):
        for section in SECTIONS:
            values |= section(suites)
    page = Template((HERE / "page.md").read_text(encoding="utf-8")).substitute(values)
    arguments.output.write_text(page, encoding="utf-8")
    print(f"Wrote {arguments.output}")


if __name__ == "__main__":
    main()
