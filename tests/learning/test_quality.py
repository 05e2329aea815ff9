from datetime import timedelta

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains

from search import marks
from search.models import Round, SearchSession
from tests.operations.stock import add_plain_product


def searched(listed, days_ago=0, rounds=1, verdict="possible"):
    session = SearchSession.objects.create(origin="photo", created_at=timezone.now() - timedelta(days=days_ago))
    ranking = [[product.pk, product.sku, "", "", 0.5] for product in listed]
    for number in range(1, rounds + 1):
        round = Round.objects.create(session=session, number=number, verdict=verdict, ranking=ranking)
        ranking = ranking[::-1]
    return round


def test_the_page_counts_hits_rounds_unanswered_searches_and_confusions(manager):
    assertContains(manager.get("/admin/learning/quality/"), "No products were confused")
    a, b = add_plain_product("A"), add_plain_product("<B>")
    marks.confirm(searched([a, b]), None, a.pk)
    marks.confirm(searched([a, b], rounds=2), None, b.pk)
    marks.confirm(searched([b, a], days_ago=2), None, a.pk)
    marks.confirm(searched([b, a], days_ago=40), None, a.pk)
    marks.reject_all(searched([a, b]), None)
    searched([], verdict="none")
    searched([a, b])

    page = manager.get("/admin/learning/quality/")
    *_, earlier, yesterday, today = page.context["periods"]
    assert (today.searches, today.hit_rate, today.mean_rounds, today.unanswered_rate) == (5, 50, 1.5, 40)
    assert (earlier.hit_rate, yesterday.hit_rate) == (0, None)
    assert page.context["whole"].hit_rate == pytest.approx(100 / 3)
    assertContains(page, '<path d="M325 152 M346 82"/>')
    assertContains(page, "Confused 2 times")
    assertContains(page, "&lt;B&gt;")
    assertContains(page, b.photos.get().thumbnail_url)
    assertContains(manager.get("/admin/learning/quality/", {"span": "a year"}), "Confused 3 times")
