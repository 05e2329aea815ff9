import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from catalog.models import Features, IndexJob, Snapshot
from search.evaluation.suite import read_suite
from swatchfinder import demo
from tests.pictures import snapshot_of, swatch


def run(*arguments, out=None):
    out = out or StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=StringIO())
    return [json.loads(line) for line in out.getvalue().splitlines()]


def test_search_answers_each_photo_in_order_and_fails_for_a_bad_one(catalogue, tmp_path):
    first, second = list(catalogue)[:2]
    files = {"a.jpg": snapshot_of(second), "notes.jpg": b"text", "b.jpg": snapshot_of(first)}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    out = StringIO()
    with pytest.raises(CommandError, match="2 of 4"):
        run("search", *(tmp_path / name for name in [*files, "gone.jpg"]), "--top", 2, "--json", out=out)
    a, notes, b, gone = map(json.loads, out.getvalue().splitlines())
    assert [a["results"][0]["sku"], b["results"][0]["sku"]] == [second.sku, first.sku]
    assert len(a["results"]) == 2
    assert "not an image" in notes["error"]
    assert gone["photo"].endswith("gone.jpg") and "cannot be read" in gone["error"]


def test_reindex_brings_back_lost_features_and_snapshots(catalogue, tmp_path):
    source, product = next(iter(catalogue.items()))
    Features.objects.filter(key=product.photos.get().key, extractor__startswith="surface:").delete()
    run("reindex")
    (tmp_path / "a.jpg").write_bytes(snapshot_of(source))
    assert run("search", tmp_path / "a.jpg", "--json")[0]["results"][0]["sku"] == source.sku
    assert Snapshot.objects.count() == 1
    assert not IndexJob.objects.filter(method="surface").exists()


def write_suite(folder, rows, heading="file,group,role"):
    for number, (content, _, _) in enumerate(rows):
        (folder / f"{number}.jpg").write_bytes(content)
    separator = heading[4]
    lines = [separator.join([f"{number}.jpg", group, role]) for number, (_, group, role) in enumerate(rows)]
    (folder / "suite.csv").write_text("\n".join([heading, *lines]))
    return folder / "suite.csv"


def test_evaluate_counts_a_mislabelled_query_as_a_miss_and_pictures_it(db, tmp_path):
    sources = demo.products(4)
    labels = [source.sku for source in sources[:3]] + [sources[0].sku]
    rows = [(swatch(source), source.sku, "Catalogue") for source in sources]
    rows += [(snapshot_of(source), label, "query") for source, label in zip(sources, labels, strict=True)]
    suite = write_suite(tmp_path, rows, "File;Group;Role")
    [figures] = run("evaluate", suite, "--rounds", 3, "--page", 1, "--json", "--report", tmp_path / "report.html")
    assert figures["rounds"][0]["top1"] == 75
    assert [figures["rounds"][number]["found"] for number in (0, 3)] == [75, 100]
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "The worst of 1 miss<" in report and "Query: 7.jpg" in report


def test_evaluate_with_history_scores_the_same_queries_twice(db, tmp_path):
    sources = demo.products(2)
    rows = [(swatch(source), source.sku, "catalogue") for source in sources]
    rows += [(snapshot_of(source, seed), source.sku, "query") for source in sources for seed in range(3)]
    [figures] = run("evaluate", write_suite(tmp_path, rows), "--history", 0.33, "--json")
    assert figures["rounds"][0]["top1"] == figures["without_history"]["rounds"][0]["top1"] == 100


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("file,role\n0.jpg,both", "no column named group"),
        ("file,group\nabsent.jpg,a", "row 2: there is no file"),
        ("file,group,role\n0.jpg,a,test", "row 2: the role"),
        ("file,group\n0.jpg,a", "0.jpg: The file is empty"),
    ],
)
def test_evaluate_names_what_is_wrong_with_a_suite(db, tmp_path, sheet, cause):
    (tmp_path / "0.jpg").touch()
    (tmp_path / "suite.csv").write_text(sheet)
    with pytest.raises(CommandError, match=cause):
        run("evaluate", tmp_path / "suite.csv")


def test_a_file_on_two_rows_of_a_suite_is_one_picture_with_both_roles(tmp_path):
    (tmp_path / "0.jpg").touch()
    (tmp_path / "suite.csv").write_text("file,group,role\n0.jpg,a,catalogue\n0.jpg,a,query\n0.jpg,a,query")
    assert [(item.in_catalogue, item.is_query) for item in read_suite(tmp_path / "suite.csv")] == [(True, True)]


def test_evaluate_never_runs_in_a_real_catalogue(catalogue, tmp_path):
    with pytest.raises(CommandError, match="empty database"):
        run("evaluate", tmp_path / "suite.csv")
