"""Archives a small data folder as this version writes it. Run it once for each release, and never again for that one.

python -m tests.released.record
"""

import json
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

from benchmarks.rig.installation import Installation

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(Path(folder), SWATCHFINDER_SECRET_KEY="so that none is written")
        installation.prepare(["manager-1", "staff-1"])
        taught = installation.call("tests.released.contents.fill")
        contents = installation.call("tests.released.contents.read")
        installation.query("VACUUM")
        shutil.rmtree(installation.data / "files" / "renditions")
        Path(folder, "expected.json").write_text(json.dumps({"taught": taught, "contents": contents}))
        print(shutil.make_archive(str(Path(__file__).with_name(version("swatchfinder"))), "zip", folder))
