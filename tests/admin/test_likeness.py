import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from catalog.indexing.drain import drain
from catalog.likeness import compare_photos, to_review
from catalog.models import Compared, Likeness, Product
from catalog.photos.services import add_photo
from retrieval.photos import encode_jpeg
from swatchfinder import demo
from tests.admin.pages import checks
from tests.pictures import fill_catalogue

REVIEW = "/admin/catalog/likeness/"


def pairs(kind):
    return [{pair.first.sku, pair.second.sku} for pair in to_review(kind)]


def test_a_copy_and_a_colourway_are_found_once_and_nothing_is_merged(db):
    sources = demo.products(6)
    first = sources[0]
    sibling = next(one for one in demo.PRODUCTS if one.design == first.design and one != first)
    fill_catalogue([*sources, sibling])
    copy = Product.objects.create(sku="COPY", kind=sources[4].kind)
    add_photo(copy, encode_jpeg(demo.render(sources[4]), quality=85))
    drain()
    assert compare_photos() and not compare_photos()
    assert pairs("duplicate") == [{"COPY", sources[4].sku}]
    assert pairs("colourway") == [{first.sku, sibling.sku}]
    assert Product.objects.filter(archived=False, design=None).count() == 8

    Likeness.objects.update(settled=True)
    Compared.objects.update(key="as before a crop")
    Product.objects.update(archived=False)
    assert compare_photos()
    assert pairs("duplicate") == pairs("colourway") == []


@pytest.fixture
def pair(tweed):
    twin = Product.objects.create(sku="TW-999", name="Écru twin", kind="fabric")
    photos = {"first_photo": add_photo(tweed, checks()), "second_photo": add_photo(twin, checks())}
    return Likeness.objects.create(first=tweed, second=twin, kind="duplicate", score=1, **photos)


def decide(client, pair, **choice):
    return client.post(reverse("admin:catalog_likeness_decide", args=[pair.pk]), choice, follow=True)


def test_a_dismissed_pair_leaves_the_page(manager, pair):
    assertContains(manager.get(REVIEW, {"kind": "colourway"}), "Duplicates (1)")
    assertContains(manager.get(REVIEW), "Écru twin")
    assertNotContains(decide(manager, pair, dismiss=""), "Écru twin")
    assert Product.objects.filter(archived=False, design=None).count() == 2


def test_only_one_of_a_pair_is_archived_and_only_without_stock(manager, pair):
    assertContains(decide(manager, pair, archive=pair.first_id), "has stock, which archiving would hide")
    assert not Product.objects.filter(archived=True).exists()
    pair.first.stock.update(quantity=0)
    assertContains(decide(manager, pair, archive=pair.first_id), "is archived")
    assertNotContains(decide(manager, pair, archive=pair.second_id), "Écru twin")
    assert Product.objects.get(archived=True) == pair.first


def test_a_pair_is_joined_in_one_design(manager, pair):
    assertContains(manager.get(REVIEW), 'name="design" value="Écru"')
    assertNotContains(decide(manager, pair, design="Écru"), "Écru twin")
    assert Product.objects.filter(design__name="Écru").count() == 2
