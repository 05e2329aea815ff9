import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval import finder, snapshot
from retrieval.bearings import bearings
from retrieval.feedback.base import Evidence
from retrieval.finder import Blend
from retrieval.index import COLUMNS, Index, Rows
from retrieval.shortlist import Selection, Surroundings
from retrieval.surface.projection import unit

BLENDS = {
    "handicapped": Blend({"exact": 1}, handicapped=True),
    "near-ties": Blend({"colour": 1}),
    "both": Blend({"exact": 0.6, "colour": 0.4}),
}
WIDTHS = {"exact": 48, "colour": 21}
seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)
product_lists = st.lists(st.integers(1, 30), max_size=150)


def rows_of(products, first_photo=1):
    """The exact vectors lie in no clusters. Palettes are near-ties around four colours."""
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
    snapshot.write(folder / "vectors", batches, len(rows) + spare, WIDTHS, BLENDS)
    return snapshot.read(folder / "vectors", len(rows) + spare, WIDTHS)


def around(index, question):
    blend = BLENDS[question]
    vectors = blend.joined(rows_of(range(3), 10**6).parts)
    anchors = blend.anchors(vectors, index.frozen.handicaps).astype(np.float32)
    return vectors, Surroundings(index, index.finders[question], anchors)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    index = through_a_file(tmp_path_factory.mktemp("large"), rows_of(1 + np.arange(45_001) // 2), spare=70)
    return index.replacing(np.arange(1, 3000), rows_of(range(1, 50), 50_000))


@pytest.mark.parametrize("question", BLENDS)
@pytest.mark.parametrize("one_in", [1, 3, 50])
def test_a_shortlist_holds_the_exact_best_of_each_anchor(large, question, one_in, monkeypatch):
    monkeypatch.setattr(finder, "MOST_COMPARED", 2000)
    products, blend = np.arange(0, 30_000, one_in), BLENDS[question]
    every, (vectors, surroundings) = large.gather(list(WIDTHS), products), around(large, question)
    scores = vectors @ blend.joined(every.parts).T - blend.handicapped * every.handicaps

    rows = surroundings.shortlist(list(WIDTHS), 0, Selection(products), 150)

    assert len(rows) < 700
    assert set(rows.photos) <= set(every.photos) | set(large.recent.photos)
    # Among eleven thousand palettes of one colour, another may stand in for one that it all but ties with.
    held = scores[:, np.isin(every.photos, rows.photos)]
    np.testing.assert_allclose(np.sort(held)[:, -20:], np.sort(scores)[:, -20:], atol=2e-4)


def test_a_handicapped_shortlist_also_holds_the_plainly_nearest(large):
    every, (vectors, surroundings) = large.gather(["exact"]), around(large, "handicapped")
    nearest = every.photos[np.argsort(-every.parts["exact"] @ vectors[0])[:50]]
    assert set(nearest) <= set(surroundings.shortlist(["exact"], 150).photos)


def test_products_with_many_photos_do_not_crowd_a_shortlist(tmp_path):
    rows = rows_of(1 + np.arange(2400) // 30)
    rows.parts["colour"][:] = rows.parts["colour"][::30].repeat(30, axis=0)
    assert len(around(through_a_file(tmp_path, rows), "near-ties")[1].products(60)) >= 30


def test_a_catalogue_of_one_picture_many_times_over_can_be_searched(tmp_path, monkeypatch):
    monkeypatch.setattr(finder, "MOST_COMPARED", 0)
    monkeypatch.setattr(finder, "SCANNED_WIDTH", 32)
    rows = rows_of(range(1, 2400))
    for vectors in rows.parts.values():
        vectors[:] = vectors[0]
    assert 60 <= len(around(through_a_file(tmp_path, rows), "both")[1].products(60)) <= 180


def test_naming_more_products_than_there_are_leaves_the_deleted_out(large):
    assert set(around(large, "both")[1].products(10**6)) == set(large.gather(["exact"]).products)


def test_bearings_lead_towards_closer_marks_and_away_from_wrong_ones():
    query, closer, wrong = unit(np.eye(4)[:3] + np.eye(4)[3])
    evidence = Evidence(query, np.stack([closer, wrong]), np.array([1, -1]), np.zeros(2))
    rise = query + closer - wrong
    np.testing.assert_allclose(bearings(evidence, lambda vectors: vectors @ rise, 3), [query, unit(rise)], atol=1e-9)


def test_a_selection_answers_for_ids_beyond_its_own():
    selection = Selection(np.array([2, 5])).replacing(np.array([2, 3, 9]), np.array([9]))
    assert [product for product in range(20) if selection.holds(product)] == [5, 9]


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
    for part in WIDTHS:
        np.testing.assert_array_equal(read.parts[part], rows.parts[part])


def test_rows_of_a_large_file_are_the_same_when_read_one_by_one(tmp_path, monkeypatch):
    monkeypatch.setattr(snapshot, "MOST_MAPPED", 0)
    index = through_a_file(tmp_path, rows := rows_of(range(1, 200)))
    for products in (np.array([1, 77, 199]), np.zeros(0, np.int64)):
        np.testing.assert_array_equal(
            index.gather(["colour"], products).parts["colour"], rows.parts["colour"][products - 1]
        )


def test_a_snapshot_refuses_more_rows_than_it_has_room_for(tmp_path):
    with pytest.raises(OverflowError):
        snapshot.write(tmp_path / "vectors", [rows_of([1, 2, 3])], 2, WIDTHS, BLENDS)
