import numpy as np
import pytest

from catalog.models import Product
from retrieval.index import Index, Rows
from retrieval.scan import quantise
from retrieval.shortlist import Surroundings
from search import narrowing, ranking
from search.ranking import Query, describe, rank
from swatchfinder import demo

COUNT = 3000


@pytest.fixture
def in_a_line(db):
    """The lower a product's id, the nearer it is to the anchor."""
    ids = np.arange(1, COUNT + 1)
    Product.objects.bulk_create(Product(pk=pk, sku=pk, kind="tile", rub_count=pk % 20) for pk in ids.tolist())
    vectors = {"exact": np.linspace(1, 0.1, COUNT)[:, None]}
    rows = Rows(ids, ids, np.zeros(COUNT, np.float32), np.zeros(COUNT, bool), vectors)
    return Surroundings(Index.of(rows, {"exact": quantise(vectors["exact"])}), {"exact": np.ones((1, 1))})


def test_a_filter_is_tried_near_the_photo_first(in_a_line):
    found = narrowing.nearest_passing(Product.objects.filter(rub_count=0), in_a_line, wanted=5, found=0, depth=2)
    assert list(found[:5]) == [20, 40, 60, 80, 100]
    assert len(found) < 20


@pytest.mark.parametrize("passing", [[], [2990, 3000]])
def test_what_passes_is_found_however_far_away(in_a_line, passing):
    among = Product.objects.filter(pk__in=passing)
    assert sorted(narrowing.nearest_passing(among, in_a_line, wanted=5, found=0, depth=2)) == passing


@pytest.mark.parametrize("question", ["exact", "colour"])
def test_a_filtered_ranking_is_the_same_from_a_shortlist(catalogue, monkeypatch, question):
    features = describe(demo.render(next(iter(catalogue))))
    *_, second_last, last = rank(Query(features, question), 6).matches
    monkeypatch.setattr(ranking, "SHORTLIST", 1)
    query = Query(features, question, among=Product.objects.filter(pk__in=[second_last.product_id, last.product_id]))
    [found] = rank(query, 1).matches
    assert found == pytest.approx(second_last, abs=1e-5)
