import numpy as np
import pytest

from catalog import history
from catalog.indexing.live import live_index
from catalog.indexing.publishing import refresh_snapshot
from catalog.models import Change, Photo, Product, Snapshot, StockLine, Warehouse
from catalog.news import Bookmark
from retrieval import snapshot
from retrieval.finder import Blend
from retrieval.index import Rows
from retrieval.shortlist import Surroundings
from search import comparison, narrowing
from search.filters import products_passing
from search.ranking import Judgement, Query, describe, rank
from swatchfinder import demo
from tests.pictures import fill_catalogue

IDS = np.arange(1, 3001)


@pytest.fixture(scope="module")
def on_an_arc(tmp_path_factory):
    """The lower a product's id, the nearer it is to the anchor."""
    angles, path = np.linspace(0.2, 3, len(IDS)), tmp_path_factory.mktemp("arc") / "vectors"
    vectors = np.column_stack([np.cos(angles), np.sin(angles)])
    rows = Rows(IDS, IDS, np.zeros(len(IDS)), np.zeros(len(IDS), bool), {"exact": vectors})
    snapshot.write(path, [rows], len(IDS), {"exact": 2}, {"exact": Blend({"exact": 1})})
    index = snapshot.read(path, len(IDS), {"exact": 2})
    return Surroundings(index, index.finders["exact"], np.array([[1, 0]], np.float32))


@pytest.fixture
def passing(db, on_an_arc, monkeypatch):
    monkeypatch.setattr(narrowing, "_lists", {})
    monkeypatch.setattr(narrowing, "MOST_LOOKED_UP", 1000)
    Product.objects.bulk_create(Product(pk=pk, sku=pk, kind="tile", rub_count=pk % 20) for pk in IDS.tolist())
    return lambda among: IDS[narrowing.nearest_passing(among, on_an_arc, 100, 10, "epoch").holds(IDS)].tolist()


def test_a_broad_filter_is_tried_near_the_photo_only(passing):
    found = passing(Product.objects.filter(rub_count=0))
    assert found[:5] == [20, 40, 60, 80, 100]
    assert len(found) < 50


@pytest.mark.parametrize("ids", [[], [2990, 3000]])
def test_what_passes_is_found_however_far_away(passing, ids):
    assert passing(Product.objects.filter(pk__in=ids)) == ids


def test_a_narrow_filter_is_listed_once_and_follows_edits(passing, django_assert_num_queries):
    north = Warehouse.objects.create(name="North")
    sold = StockLine.objects.create(product_id=2000, warehouse=north, quantity=1)
    among = products_passing({"warehouse": "North"})
    assert passing(among) == [2000]
    with django_assert_num_queries(1):
        assert passing(among) == [2000]

    history.record(sold, None, None)
    sold.delete()
    history.record(None, StockLine.objects.create(product_id=2999, warehouse=north, quantity=1), None)
    assert passing(among) == [2999]

    Warehouse.objects.update(name="South")
    history.record(north, Warehouse.objects.get(), None)
    assert passing(among) == []


def test_a_change_that_commits_after_a_later_one_is_not_missed(db):
    def commit(number):
        Change.objects.create(pk=number, product=Product.objects.create(pk=number, sku=number), object_id=number)

    commit(2)
    bookmark = Bookmark.now()
    commit(4)
    assert bookmark.changed_products() == {4}
    commit(1), commit(3)
    assert [bookmark.changed_products(), bookmark.changed_products()] == [{1, 3}, set()]


def test_finders_rank_as_scoring_every_row_does(db, monkeypatch):
    fill_catalogue(sources := demo.products(18))
    features = describe(demo.render(sources[0]))
    far = Product.objects.filter(pk__in=[match.product_id for match in rank(Query(features), 18).matches[-4:]])
    questions = ("exact", "design", "colour", "substitute")
    queries = [Query(features, question, among=among) for question in questions for among in (None, far)]
    marks = [Judgement(photo.key, (-1) ** place, 0) for place, photo in enumerate(Photo.objects.all()[3:5])]
    queries += [Query(features, question, marks=marks) for question in questions]
    expected = [rank(query, 2) for query in queries]

    monkeypatch.setattr(snapshot, "MOST_SCORED", 0)
    monkeypatch.setattr("retrieval.finder.SCANNED_WIDTH", 16)
    monkeypatch.setattr(comparison, "FEWEST_ROWS", 1)
    monkeypatch.setattr(comparison, "LEAST_ROWS", {"exact": 1, "design": 1})
    Snapshot.objects.all().delete()
    assert refresh_snapshot() and live_index().index.finders

    for query, ranking in zip(queries, expected, strict=True):
        found = rank(query, 2)
        np.testing.assert_allclose(found.matches, ranking.matches, atol=1e-5)
        assert found.verdict == ranking.verdict
