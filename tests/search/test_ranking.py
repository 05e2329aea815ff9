import numpy as np
import pytest

from catalog.indexing.drain import drain
from catalog.indexing.work import take_step
from catalog.models import IndexJob, ModelVersion, Photo, Product, StockLine
from catalog.photos.services import add_photo
from retrieval.feedback import FEEDBACK
from retrieval.photos import decode, encode_jpeg
from search.ranking import Judgement, Query, describe, rank
from swatchfinder import demo
from tests.pictures import add_product, fill_catalogue, snapshot_of, swatch

FIRST, SIBLING = demo.PRODUCTS[:2]
"""Two colourways of one design."""


def ask(content, limit=10, **query):
    return rank(Query(describe(decode(content).rgb, query.get("method", "surface")), **query), limit)


def products_in(ranking):
    return [match.product_id for match in ranking.matches]


@pytest.mark.parametrize("count", [1, 6, 50])
def test_a_photo_finds_its_product_in_a_catalogue_of_any_size(db, count):
    sources = demo.products(count)
    rankings = {
        product.pk: ask(snapshot_of(source)) for source, product in zip(sources, fill_catalogue(sources), strict=True)
    }
    right = [pk for pk, ranking in rankings.items() if products_in(ranking)[0] == pk]
    assert len(right) >= 0.95 * count
    assert {ranking.verdict for pk, ranking in rankings.items() if pk not in right} <= {"possible"}
    assert count == 1 or sum(ranking.verdict == "sure" for ranking in rankings.values()) >= count / 2


def test_an_empty_catalogue_has_nothing_like_the_photo(db):
    ranking = ask(snapshot_of(FIRST))
    assert (ranking.matches, ranking.verdict) == ([], "none")


def test_photos_of_other_designs_are_never_sure_and_often_told(catalogue):
    stocked = {source.design for source in catalogue}
    verdicts = [ask(snapshot_of(source)).verdict for source in demo.products(20) if source.design not in stocked]
    assert "sure" not in verdicts
    assert "none" in verdicts


def test_a_colourway_that_the_catalogue_lacks_is_not_sure_to_be_its_sibling(db):
    [sibling] = fill_catalogue([SIBLING])
    assert ask(snapshot_of(SIBLING)).verdict == "sure"
    ranking = ask(snapshot_of(FIRST))
    assert (products_in(ranking), ranking.verdict) == ([sibling.pk], "possible")


def test_a_black_and_white_photo_is_neither_sure_nor_denied(catalogue):
    for source in catalogue:
        assert ask(encode_jpeg(demo.photograph(source)[..., 1])).verdict == "possible"


def test_twins_and_plain_colours_are_never_sure(catalogue):
    source = next(source for source in catalogue if ask(snapshot_of(source)).verdict == "sure")
    add_product(source, sku="TWIN")
    plain = encode_jpeg(np.full((300, 300, 3), (20, 120, 60), np.uint8))
    add_photo(green := Product.objects.create(sku="GREEN", kind="fabric"), plain)
    drain()
    assert ask(snapshot_of(source)).verdict == "possible"
    assert (products_in(ask(plain))[0], ask(plain).verdict) == (green.pk, "possible")


def test_a_new_photo_is_searchable_before_any_calibration(db):
    products = [add_product(source) for source in demo.products(2)]
    take_step()
    assert not ModelVersion.objects.exists()
    assert products_in(ask(snapshot_of(demo.products(2)[1])))[0] == products[1].pk


def test_each_question_has_its_own_answer(db):
    others = [source for source in demo.products(6) if source.design != FIRST.design]
    first, sibling, *_ = fill_catalogue([FIRST, SIBLING, *others])
    pixels = demo.render(FIRST)[::4, ::4].reshape(-1, 3)
    confetti = np.random.default_rng(0).permutation(pixels)[:1024].reshape(32, 32, 3).repeat(16, 0).repeat(16, 1)
    add_photo(same_colours := Product.objects.create(sku="CONFETTI", kind="tile"), encode_jpeg(confetti))
    drain()
    assert products_in(ask(swatch(FIRST), question="design", hidden={first.pk}))[0] == sibling.pk
    assert products_in(ask(swatch(FIRST), question="colour", hidden={first.pk}))[0] == same_colours.pk


def test_a_substitute_is_of_the_same_kind_in_stock_and_not_discontinued(catalogue):
    fabrics = {source: product for source, product in catalogue.items() if product.kind == "fabric"}
    sold_out, discontinued, remaining = fabrics.values()
    StockLine.objects.filter(product=sold_out).update(quantity=0)
    Product.objects.filter(pk=discontinued.pk).update(discontinued=True)
    assert products_in(ask(snapshot_of(next(iter(fabrics))), question="substitute")) == [remaining.pk]


def test_a_filter_that_hides_the_answer_does_not_make_the_next_one_sure(catalogue):
    source, product = next(iter(catalogue.items()))
    ranking = ask(snapshot_of(source), among=Product.objects.exclude(pk=product.pk))
    assert set(products_in(ranking)) == {other.pk for other in catalogue.values()} - {product.pk}
    assert ranking.verdict == "possible"


def test_bulk_edits_and_deletions_show_in_the_next_search(catalogue):
    archived, relabelled, deleted, emptied, receiving, untouched = catalogue.values()
    photo = snapshot_of(list(catalogue)[3])
    assert len(ask(photo).matches) == 6
    Product.objects.filter(pk=archived.pk).update(archived=True)
    Photo.objects.filter(product=relabelled).update(role=Photo.Role.LABEL)
    Product.objects.filter(pk=deleted.pk).delete()
    Photo.objects.filter(product=emptied).update(product=receiving)
    assert products_in(ask(photo)) == [receiving.pk, untouched.pk]


@pytest.mark.parametrize("method", ["surface", "crocd"])
def test_every_feedback_method_lifts_what_is_marked_closer(catalogue, method):
    drain([method])
    assert not IndexJob.objects.filter(method=method).exists()
    photo = snapshot_of(next(iter(catalogue)))
    before = ask(photo, method=method).matches
    marks = [
        Judgement(Photo.objects.get(pk=before[at].photo_id).key, grade, 0) for at, grade in ((-1, 1), (1, -1), (2, -1))
    ]
    for feedback in set(FEEDBACK) - {"none"}:
        after = ask(photo, method=method, feedback=feedback, marks=marks)
        assert products_in(after).index(before[-1].product_id) < len(before) - 1, feedback
        assert method == "surface" or after.verdict == "possible"
