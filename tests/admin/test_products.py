import pytest
from django.contrib import admin
from django.contrib.auth import get_user
from django.db import connection
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from benchmarks.rig.processes import wait_until
from catalog import facets, history, text_index
from catalog.admin import home, lists, recording
from catalog.models import Barcode, Change, Import, Product, StockLine
from retrieval.photos import decode
from search.ranking import Query, describe, rank
from tests.admin.pages import PRODUCTS, act, listed, page_of
from tests.people import form_values, person, signed_in, submit
from tests.pictures import swatch


def test_every_task_on_the_first_page_opens(manager, tweed):
    sections = home.sections(get_user(manager))
    urls = [reverse(entry.url_name) for entries in sections.values() for entry in entries]
    assert len(urls) == manager.get("/admin/").text.count('<a class="panel"') > 0
    assert [url for url in urls if manager.get(url, follow=True).status_code != 200] == []


def test_an_edit_an_archive_and_a_stock_change_show_in_the_next_search(manager, catalogue):
    source, product = next(iter(catalogue.items()))
    features = describe(decode(swatch(source)).rgb)

    def found(**query):
        return product.pk in [match.product_id for match in rank(Query(features, **query), 10).matches]

    assert found(question="substitute")
    submit(manager, page_of(product), stock__0__quantity="0", sku="RENAMED", colour="Teal")
    assert not found(question="substitute")
    assert found(among=Product.objects.filter(sku="RENAMED", colour="Teal"))
    act(manager, "archive", product)
    assert not found()
    submit(manager, page_of(product), archived="")
    assert found()
    submit(manager, page_of(product), photos__0__role="label")
    assert not found()


def test_one_history_holds_edits_and_imports_across_a_rename(manager, tweed):
    imported = history.describe(None, tweed, None)
    imported.source = Import.objects.create()
    imported.save()
    submit(manager, page_of(tweed), sku="TW-205", stock__0__quantity="12.5")
    page = manager.get(reverse("admin:catalog_product_history", args=[tweed.pk]), follow=True)
    assertContains(page, "sku: <del>TW-204</del> <ins>TW-205</ins>")
    assertContains(page, "quantity: <del>40</del> <ins>12.5</ins>")
    assertContains(page, f"import {imported.source_id}")
    assert [change.username for change in page.context["cl"].result_list] == ["manager", "manager", ""]


def test_a_page_left_open_does_not_undo_a_stock_feed(manager, tweed):
    opened = form_values(manager, page_of(tweed))
    StockLine.objects.update(quantity=7)
    Product.objects.update(price=9, extra={"Origin": "Italy"})
    manager.post(page_of(tweed), opened | {"name": "Grey tweed", "stock-0-bin": "B-02"})
    assert list(StockLine.objects.values_list("bin", "quantity")) == [("B-02", 7)]
    assert list(Product.objects.values_list("name", "price", "extra")) == [("Grey tweed", 9, {"Origin": "Italy"})]


def test_only_a_new_quantity_counts_as_a_count(manager, tweed):
    counted = tweed.stock.get().counted_at
    submit(manager, page_of(tweed.stock.get()), bin="B-02")
    assert tweed.stock.get().counted_at == counted
    submit(manager, page_of(tweed.stock.get()), quantity="3")
    assert tweed.stock.get().counted_at > counted


def test_extra_attributes_are_edited_as_lines_and_odd_ones_survive(manager, tweed):
    Product.objects.update(extra={"Care: wash": "30°\nno spin"})
    assertContains(submit(manager, page_of(tweed), extra="Italy"), "a name, a colon and a value")
    submit(manager, page_of(tweed), extra="Care: wash: 30° no spin\r\nOrigin : Italy\r\n")
    assert Product.objects.get().extra == {"Care: wash": "30°\nno spin", "Origin": "Italy"}


def test_a_sku_is_unique_in_any_case(manager, tweed):
    assertContains(submit(manager, f"{PRODUCTS}add/", sku="tw-204", kind="tile"), "different letter case")


def test_products_are_archived_and_never_deleted(tweed):
    owner = signed_in(person("administrator"))
    assert owner.post(reverse("admin:catalog_product_delete", args=[tweed.pk]), {"post": "yes"}).status_code == 403
    act(owner, "archive", tweed)
    assert (listed(owner), listed(owner, status="archived")) == ([], [str(tweed)])
    assert Change.objects.get().after == {"archived": True}
    act(owner, "restore", tweed)
    assert listed(owner) == [str(tweed)]


def test_products_are_put_in_a_design_together(manager, tweed):
    other = Product.objects.create(sku="TW-310", kind="fabric")
    assertContains(act(manager, "put_in_design", tweed, other), "Move 2 products")
    act(manager, "put_in_design", tweed, other, design="Moorland")
    assert Product.objects.filter(design__name="Moorland").count() == 2
    assertContains(manager.get("/admin/catalog/design/", {"q": "moor"}), ">2</a>")


@pytest.mark.parametrize("words", ["tw-20", "204", "TWEED northern", "écru", "tw", "5012345678900"])
def test_search_finds_by_part_of_a_word_or_by_barcode(manager, tweed, words):
    Product.objects.create(sku="TL-1", name="Slate", kind="tile", supplier="Northern Kiln")
    Barcode.objects.create(product=tweed, code="5012345678900")
    assert listed(manager, q=words) == [str(tweed)]


@pytest.mark.parametrize("words", ['"tweed', "tweed OR slate", "%%%", "name:tweed", "twe*"])
def test_search_takes_punctuation_as_text(manager, tweed, words):
    assert listed(manager, q=words) == []


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL keeps its own index current.")
def test_search_follows_edits_even_after_a_migration_drops_the_triggers(manager, tweed):
    Product.objects.update(name="Velvet")
    assert (listed(manager, q="tweed"), listed(manager, q="velvet")) == ([], ["TW-204 Velvet"])
    connection.cursor().execute("DROP TRIGGER catalog_product_text_update")
    Product.objects.update(name="Linen")
    text_index.install(using="default")
    assert listed(manager, q="linen") == ["TW-204 Linen"]


@pytest.mark.parametrize(("name", "value"), [("Origin", "Côte d'Or"), ("Pile__mm", "10"), ("2024", '5" wide')])
def test_extra_attributes_filter_as_soon_as_they_are_saved(manager, tweed, name, value):
    Product.objects.create(sku="NEAR", kind="tile", extra={name: f"{value}0", "Other": value})
    assertNotContains(manager.get(PRODUCTS), "Fresh")
    submit(manager, page_of(tweed), extra=f"{name}: {value}\nFresh: yes")
    assertContains(manager.get(PRODUCTS), '<option value="Fresh">')
    assert listed(manager, attribute=name, value=value) == [str(tweed)]
    assert len(listed(manager, attribute=name)) == 2


def test_a_common_extra_attribute_filters_as_exactly_as_a_rare_one(manager):
    piles = ["10"] * 30 + ["100", "1"]
    Product.objects.bulk_create(Product(sku=f"P{n}", kind="tile", extra={"Pile": pile}) for n, pile in enumerate(piles))
    assert manager.get(PRODUCTS, {"attribute": "Pile", "value": "10"}).context["cl"].result_count == 30
    assert listed(manager, attribute="Pile", value="1") == ["P31"]


def test_a_value_that_has_gone_leaves_the_filters_in_the_end(transactional_db, monkeypatch):
    product = Product.objects.create(sku="A", kind="tile", supplier="Old Mill")
    assert facets.facets().suppliers == {"Old Mill"}
    product.supplier = "New Mill"
    recording.save(product, None)
    assert facets.facets().suppliers == {"Old Mill", "New Mill"}
    monkeypatch.setattr(facets, "FORGETTING_SECONDS", 0)
    wait_until(lambda: facets.facets().suppliers == {"New Mill"}, "another reading", seconds=20)


def test_filters_narrow_the_list(manager, tweed):
    Product.objects.create(sku="TL-1", kind="tile")
    assert listed(manager, supplier="Northern Mill") == [str(tweed)]
    assert listed(manager, lacks="stock") == ["TL-1"]
    assert len(listed(manager, lacks="photo", supplier="")) == 2
    assert len(listed(manager, "/admin/catalog/stockline/", q="a-01")) == 1


def test_a_long_list_is_counted_short_yet_wholly_reached(manager, monkeypatch):
    monkeypatch.setattr(lists, "COUNTED_AHEAD", 20)
    monkeypatch.setattr(admin.site.get_model_admin(Product), "list_per_page", 10)
    Product.objects.bulk_create(Product(sku=f"P{number:02}", kind="tile") for number in range(45))
    assertContains(manager.get(PRODUCTS), "Select all 20+ products")
    assert listed(manager, p=5)[-1] == "P44"
    act(manager, "discontinue", Product.objects.first(), select_across="1")
    assert Product.objects.filter(discontinued=True).count() == Change.objects.count() == 45
