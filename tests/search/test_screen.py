import csv
import io
import uuid

import numpy as np
import pytest
import zxingcpp
from django.contrib.auth.models import Permission, User
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from pytest_django.asserts import assertContains, assertNotContains

from catalog.indexing.drain import drain
from catalog.indexing.queue import switch
from catalog.models import Barcode, Product
from retrieval.photos import encode_jpeg
from retrieval.surface import ModelUnavailable
from search import marks
from search.models import Mark, QueryFeatures, SearchSession
from tests.people import PASSWORD
from tests.pictures import add_product


def mark(client, round, action, **fields):
    return client.post(f"{round.get_absolute_url()}mark/", {"action": action, **fields})


def refine(client, round, **fields):
    client.post(f"{round.get_absolute_url()}refine/", fields)
    return round.session.rounds.last()


def skus(round):
    return [row.sku for row in round.shown]


def outcome(round):
    return SearchSession.objects.get(pk=round.session_id).outcome


def test_a_wrong_mark_hides_a_product_for_its_question_until_it_is_undone(client, search, photo):
    first = search(photo)
    wrong = first.shown[1]
    mark(client, first, "grade", product=wrong.product_id, grade="-1")
    assert wrong.sku not in skus(refine(client, first))
    assert wrong.sku in skus(refine(client, first, question="colour"))

    mark(client, first, "undo", mark=Mark.objects.get().pk)
    assert wrong.sku in skus(refine(client, first))
    assert [(row.action, row.rank) for row in Mark.objects.all()] == [("grade", 2), ("undo", None)]
    with pytest.raises(TypeError, match="append-only"):
        Mark.objects.first().save()


def test_whatever_is_sent_twice_happens_once(client, search, photo):
    first = search(photo, token="page")
    assert search(photo, token="page") == first
    product, token = first.shown[0].product_id, uuid.uuid4()
    mark(client, first, "grade", product=product, grade="1", token=token)
    for _ in range(2):
        mark(client, first, "grade", product=product, grade="-1")
    mark(client, first, "grade", product=product, grade="1", token=token)
    assert [row.grade for row in Mark.objects.all()] == [1, -1]
    assert refine(client, first) == refine(client, first)


def test_refine_needs_no_photo_and_no_more_queries_for_more_results(client, search, photo):
    counts = []
    for words in (Product.objects.first().sku, "-"):
        first = search(photo, words=words)
        default_storage.delete(first.session.photo.name)
        marks.grade(first, None, first.shown[0].product_id, 1)
        with CaptureQueriesContext(connection) as queries:
            page = client.post(f"{first.get_absolute_url()}refine/", follow=True)
        counts.append((len(page.context["cards"]), len(queries)))
    assert counts == [(1, counts[0][1]), (6, counts[0][1])]


def test_refine_describes_the_photo_again_after_the_extractor_changes(client, search, photo):
    first = search(photo)
    QueryFeatures.objects.update(extractor="surface:0", data=b"old")
    assert skus(refine(client, first))[0] == skus(first)[0]
    assert QueryFeatures.objects.count() == 2


def test_a_search_outlives_its_product_user_and_photo(client, search, photo, picker, admin_client):
    first = search(photo)
    best = first.shown[0]
    mark(client, first, "confirm", product=best.product_id)
    Product.objects.get(pk=best.product_id).delete()
    picker.delete()
    SearchSession.objects.update(photo="")
    replay = admin_client.get(f"/audit/{first.session_id}/")
    for text in (f"This is it {best.sku}", "picker", best.key, "no longer kept"):
        assertContains(replay, text)
    assertContains(admin_client.get(first.get_absolute_url()), "No longer in the catalogue")
    assertContains(admin_client.get(f"{first.get_absolute_url()}compare/1/"), "no longer in the catalogue")


def test_more_like_this_leaves_out_the_product_itself(client, picker, catalogue):
    product, *others = catalogue.values()
    page = client.post(f"/products/{product.pk}/alike/", follow=True)
    assert {card.product for card in page.context["cards"]} == set(others)


def test_the_page_counts_products_that_are_not_yet_searchable(client, picker, catalogue):
    add_product(next(iter(catalogue)), sku="NEW")
    assertContains(client.get("/"), "6 of 7 products searchable")


def test_a_file_that_is_no_photo_gets_its_reason_and_nothing_is_stored(client, picker, settings):
    page = client.post("/", {"photo": SimpleUploadedFile("photo.jpg", b"words")})
    assertContains(page, "not an image", status_code=422)
    assert not SearchSession.objects.exists() and not settings.MEDIA_ROOT.exists()


def test_a_missing_model_gets_a_plain_message(client, picker, monkeypatch):
    def missing():
        raise ModelUnavailable

    monkeypatch.setattr("catalog.indexing.methods.network", missing)
    upload = SimpleUploadedFile("photo.jpg", encode_jpeg(np.zeros((64, 64, 3), np.uint8)))
    assertContains(client.post("/", {"photo": upload}), "model is not installed", status_code=503)


@pytest.fixture
def crepe(db):
    product = Product.objects.create(sku="CR-1", name="Crêpe à carreaux", kind="fabric")
    Barcode.objects.create(product=product, code="036000291452")
    return product


@pytest.mark.parametrize("words", ["cr-1", "0036000291452", "carreaux CRÊPE", "crepe", "crépe cárreaux"])
def test_a_sku_a_barcode_or_words_find_a_product(search, crepe, words):
    Product.objects.create(sku="OTHER", kind="tile")
    assert skus(search(q=words)) == ["CR-1"]


@pytest.mark.parametrize("field", ["photo", "barcode"])
def test_a_photographed_barcode_finds_its_product(client, picker, crepe, field):
    code = zxingcpp.create_barcode("036000291452", zxingcpp.BarcodeFormat.UPCA)
    picture = encode_jpeg(np.asarray(zxingcpp.write_barcode_to_image(code, scale=4)))
    page = client.post("/", {field: SimpleUploadedFile("label.jpg", picture)}, follow=True)
    assertContains(page, "Exact match")
    assertContains(page, "CR-1")


def test_pages_follow_the_stored_ranking_when_the_catalogue_changes(client, search):
    Product.objects.bulk_create(Product(sku=f"P-{number:02}", name="Linen", kind="fabric") for number in range(20))
    url = search(q="linen").get_absolute_url()
    Product.objects.filter(sku="P-03").delete()
    shown = [card.shown.sku for page in (1, 2) for card in client.get(url, {"page": page}).context["cards"]]
    assert shown == [f"P-{number:02}" for number in range(20)]


def test_a_sku_is_attached_after_none_of_these_and_can_be_undone(client, search, crepe):
    first = search(q="velvet")
    mark(client, first, "none")
    assertContains(mark(client, first, "attach", sku="CR-9"), "No product has", status_code=422)
    mark(client, first, "attach", sku="cr-1")
    assert outcome(first) == "attached"
    mark(client, first, "undo", mark=Mark.objects.last().pk)
    assert outcome(first) == "not-found"


def test_a_mark_cut_off_by_signing_in_is_offered_again(client, search, crepe):
    first = search(q="CR-1")
    client.logout()
    sign_in = client.post(f"{first.get_absolute_url()}mark/?action=confirm&product={crepe.pk}").url
    offer = client.post(sign_in, {"username": "picker", "password": PASSWORD}, follow=True)
    assertContains(offer, "This is it CR-1")
    assert outcome(first) == "open"
    client.post(offer.redirect_chain[-1][0])
    assert outcome(first) == "found"


def test_a_colleague_opens_a_link_but_lists_only_their_own_searches(client, search, crepe):
    first = search(q="carreaux")
    client.force_login(User.objects.create_user("colleague"))
    assertContains(client.get(first.session.get_absolute_url(), follow=True), "picker started this search")
    assertNotContains(client.get("/searches/"), "carreaux")
    for url in ("/audit/", "/audit/?csv=1", "/audit/not-found/", f"/audit/{first.session_id}/"):
        assertContains(client.get(url), "cannot open this page", status_code=403)
    client.logout()
    assert "login" in client.get(f"/searches/{first.session_id}/photo.jpg").url


def test_managers_filter_and_export_searches_without_formulas(client, search, picker, crepe):
    picker.user_permissions.add(Permission.objects.get(codename="view_searchsession"))
    found, missing = search(q="carreaux"), search(q="=1+1")
    mark(client, found, "confirm", product=crepe.pk)
    assert list(client.get("/audit/not-found/").context["page"]) == [missing.session]
    assert list(client.get("/audit/", {"text": "cr-1", "user": "picker"}).context["page"]) == [found.session]

    export = b"".join(client.get("/audit/", {"csv": 1}).streaming_content).decode("utf-8-sig")
    rows = [(row["searched_for"], row["event"], row["sku"]) for row in csv.DictReader(io.StringIO(export))]
    assert rows == [("'=1+1", "results", ""), ("carreaux", "results", ""), ("carreaux", "This is it", "CR-1")]


def test_a_form_that_is_out_of_date_gets_a_way_on(picker):
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(picker)
    assertContains(strict.post("/", {"q": "linen"}), "Carry on", status_code=403)


def test_advanced_offers_half_grades_and_marks_outlast_a_method_switched_off(client, search, photo):
    drain(["rcd"])
    first = search(photo, method="rcd", feedback="choquet")
    assertContains(client.get(first.get_absolute_url()), "A bit closer")
    mark(client, first, "grade", product=first.shown[1].product_id, grade="0.5")
    switch("rcd", on=False)
    second = refine(client, first)
    assert (second.method, second.mark_ids) == ("surface", [Mark.objects.get(grade=0.5).pk])
    assertContains(client.get(second.get_absolute_url()), "switched off")


def test_marks_outlast_a_reindex(client, search, photo):
    first = search(photo)
    mark(client, first, "grade", product=first.shown[1].product_id, grade="-1")
    call_command("reindex")
    assert set(skus(refine(client, first))) == set(skus(first)) - {first.shown[1].sku}


def test_a_colleague_who_agrees_leaves_a_mark_of_their_own(client, search, crepe):
    first = search(q="CR-1")
    for name in ("first", "second"):
        client.force_login(User.objects.create_user(name))
        mark(client, first, "grade", product=crepe.pk, grade="1")
        mark(client, first, "confirm", product=crepe.pk)
    assert [row.user_name for row in Mark.objects.all()] == ["first", "first", "second", "second"]


def test_an_overtaken_mark_is_recorded_but_overrules_nothing(client, search, crepe):
    first, token = search(q="CR-1"), uuid.uuid4()
    mark(client, first, "confirm", product=crepe.pk)
    mark(client, first, "confirm", product=crepe.pk, overtaken="true")
    for _ in range(2):
        mark(client, first, "none", overtaken="true", token=token)
    assert (outcome(first), [row.action for row in Mark.objects.all()]) == ("found", ["confirm", "none", "undo"])


def test_a_waiting_mark_is_not_put_down_to_whoever_signs_in_next(client, search, picker, crepe):
    first = search(q="CR-1")
    client.force_login(User.objects.create_user("colleague"))
    assert "HX-Redirect" in mark(client, first, "none", author=picker.pk).headers
    assert not Mark.objects.exists()
