import json
import shutil
from pathlib import Path

import pytest

from benchmarks.rig.installation import Installation
from tests.pictures import snapshot_of
from tests.released.contents import PRODUCTS, TAUGHT


@pytest.mark.parametrize("release", ["0.1.0"])
def test_a_released_data_folder_opens_whole(release, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name(f"{release}.zip"), tmp_path)
    expected = json.loads((tmp_path / "expected.json").read_text())
    installation = Installation(tmp_path)
    installation.run("verify")
    photos = {tmp_path / "product.jpg": PRODUCTS[1], tmp_path / "taught.jpg": TAUGHT}
    for path, source in photos.items():
        path.write_bytes(snapshot_of(source))

    def found():
        answers = map(json.loads, installation.run("search", *photos, "--json").splitlines())
        return [answer["results"][0] for answer in answers]

    before = found()
    # This stands in for the worker, which fits the model again if the fit has changed since.
    installation.run("reindex")

    contents = installation.call("tests.released.contents.read")
    assert contents == expected["contents"]
    assert (contents["statuses"], len(contents["sessions"]), len(contents["live lessons"])) == ([200], 12, 10)
    after = found()
    assert [one["sku"] for one in before] == [one["sku"] for one in after] == [PRODUCTS[1].sku, expected["taught"]]
    assert before != after
