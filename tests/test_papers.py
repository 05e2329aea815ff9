import numpy as np

from benchmarks.papers.runs import Run
from benchmarks.papers.suites import Suite
from benchmarks.rig.suites import pictures
from retrieval.descriptors.crocd import Crocd
from retrieval.photos import encode_jpeg

RED, BLUE = (200, 30, 30), (30, 30, 200)


def test_the_benchmarks_read_a_suite_as_evaluate_does_and_notice_a_changed_picture(tmp_path, monkeypatch):
    def paint(name, colour):
        (tmp_path / name).write_bytes(encode_jpeg(np.full((32, 32, 3), colour, np.uint8)))

    def top_1():
        # Another spelling of the path stands in for another process.
        (folder := tmp_path / str(len(list(tmp_path.iterdir())))).mkdir()
        return Run(Suite(folder / ".." / "suite.csv"), Crocd()).figure("top-1", "strict")

    monkeypatch.setenv("SWATCHFINDER_CACHE", str(tmp_path / "cache"))
    (tmp_path / "suite.csv").write_text("File;Group;Role\na.jpg;red;Catalogue\nb.jpg;blue;both\nq.jpg;Red;Query")
    for name, colour in [("a.jpg", RED), ("b.jpg", BLUE), ("q.jpg", RED)]:
        paint(name, colour)
    assert [path.name for path in pictures(tmp_path, "suite", "query")] == ["b.jpg", "q.jpg"]
    assert top_1() == 100
    paint("q.jpg", BLUE)
    assert top_1() == 0
