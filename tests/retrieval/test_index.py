import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval import snapshot
from retrieval.index import COLUMNS, Index, Rows
from retrieval.scan import dot_products, highest, quantise
from retrieval.shortlist import Surroundings
from retrieval.surface.projection import unit

WIDTHS = {"exact": 48, "colour": 21}
seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)
product_lists = st.lists(st.integers(1, 30), max_size=150)


def rows_of(products, first_photo=1):
    """Palettes are near-ties around four colours, with one component close to 1."""
    count, chance = len(products), np.random.default_rng(first_photo)
    palettes = np.eye(WIDTHS["colour"])[chance.integers(4, size=count)] + chance.random((count, WIDTHS["colour"])) / 12
    parts = {"exact": chance.standard_normal((count, WIDTHS["exact"])), "colour": palettes}
    return Rows(
        np.arange(count) + first_photo,
        np.array(products, np.int64),
        chance.uniform(0, 0.3, count).astype(np.float32),
        chance.random(count) < 0.1,
        {part: unit(vectors).astype(np.float16) for part, vectors in parts.items()},
    )


def through_a_file(folder, rows, batch=1000, spare=0):
    batches = (rows.take(slice(start, start + batch)) for start in range(0, len(rows), batch))
    snapshot.write(folder / "vectors", batches, len(rows) + spare, WIDTHS)
    return snapshot.read(folder / "vectors", len(rows) + spare, WIDTHS)


def anchors(weights, count=1, seed=10**6):
    parts = rows_of(range(count), seed).parts
    return {part: parts[part].astype(np.float32) * weight for part, weight in weights.items()}


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    index = through_a_file(tmp_path_factory.mktemp("large"), rows_of(1 + np.arange(45_001) // 2), spare=70)
    return index.replacing(np.arange(1, 3000), rows_of(range(1, 50), 50_000))


@pytest.mark.parametrize("weights", [{"exact": 1}, {"colour": 1}, {"exact": 0.6, "colour": 0.4}], ids=str)
@pytest.mark.parametrize("products", [None, np.arange(0, 30_000, 20)], ids=["all", "filtered"])
@pytest.mark.parametrize("handicapped", [False, True])
def test_a_shortlist_holds_the_exact_best_of_each_anchor(large, weights, products, handicapped):
    every, queries = large.gather(list(weights), products), anchors(weights, 3)
    scores = sum(queries[part] @ every.parts[part].T for part in weights) - handicapped * every.handicaps

    rows, complete = Surroundings(large, queries, handicapped).shortlist(400, products)

    assert not complete
    assert len(rows) < 1350
    assert set(every.photos[np.argsort(-scores)[:, :20]].flat) <= set(rows.photos) <= set(every.photos)


def test_naming_more_products_than_there_are_leaves_the_deleted_out(large):
    named = Surroundings(large, anchors({"exact": 1})).products(10**6)
    assert set(named) == set(large.gather(["exact"]).products)


def test_estimates_are_close_even_for_extreme_vectors():
    vectors = np.vstack([np.eye(40)[:2], unit(np.ones((1, 40))), -unit(np.ones((1, 40))), np.zeros((1, 40))])
    np.testing.assert_allclose(dot_products(quantise(vectors), vectors)[:, :5], vectors @ vectors.T, atol=1e-5)


def test_the_highest_are_found_when_the_sample_misleads():
    scores = np.zeros(100_000, np.float32)
    scores[::5], scores[::5][:40], scores[1:51:5] = -1, 3, 2
    assert sorted(scores[highest(scores, 50)]) == [2] * 10 + [3] * 40


@seeded
@given(product_lists, st.lists(st.tuples(product_lists, product_lists), max_size=4), product_lists)
def test_replacing_leaves_each_product_its_newest_rows(first, edits, asked):
    index, expected = Index.of(rows_of(first)), dict(enumerate(first, 1))
    for number, (removed, added) in enumerate(edits, 1):
        before, held = index, len(expected)
        index = index.replacing(np.array(removed + added, np.int64), rows_of(added, 1000 * number))
        expected = {photo: product for photo, product in expected.items() if product not in removed + added}
        expected |= dict(enumerate(added, 1000 * number))
        assert len(before) == held

    assert len(index) == len(expected)
    assert sorted(photo for batch in index.batches(7) for photo in batch.photos) == list(expected)
    some = index.gather(["exact"], np.array(asked, np.int64))
    assert list(zip(some.photos, some.products, strict=True)) == [row for row in expected.items() if row[1] in asked]


@seeded
@given(products=product_lists, batch=st.integers(1, 100), spare=st.integers(0, 70))
def test_a_snapshot_gives_back_what_was_written(tmp_path_factory, products, batch, spare):
    rows = rows_of(products)
    index = through_a_file(tmp_path_factory.mktemp("snapshot"), rows, batch, spare)

    read = index.gather(list(WIDTHS))
    for name in COLUMNS:
        np.testing.assert_array_equal(getattr(read, name), getattr(rows, name))
    for part, query in anchors(dict.fromkeys(WIDTHS, 1)).items():
        np.testing.assert_array_equal(read.parts[part], rows.parts[part])
        estimates = dot_products(index.codes[part], query)[:, : len(rows)]
        np.testing.assert_allclose(estimates, query @ rows.parts[part].T, atol=0.03)


def test_released_vectors_can_be_read_again(tmp_path, monkeypatch):
    monkeypatch.setattr(snapshot, "ROWS_KEPT_IN_MEMORY", 0)
    monkeypatch.setattr("retrieval.index.STRETCH", 64)
    index = through_a_file(tmp_path, rows := rows_of(range(1, 200)))
    for _ in range(2):
        np.testing.assert_array_equal(index.gather(["exact"]).parts["exact"], rows.parts["exact"])


def test_a_snapshot_refuses_more_rows_than_it_has_room_for(tmp_path):
    with pytest.raises(OverflowError):
        snapshot.write(tmp_path / "vectors", [rows_of([1, 2, 3])], 2, WIDTHS)
