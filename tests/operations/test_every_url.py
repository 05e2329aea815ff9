"""Walks every URL that the resolver knows, so a new page is covered without being listed here."""

import re
from contextlib import suppress

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from accounts.roles import Role
from catalog.models import Photo
from search.models import SearchSession
from tests.people import person
from tests.pictures import snapshot_of

PUBLIC = ("/accounts/login/", "/accounts/first/", "/accounts/password/")
FOR_MANAGERS = ("/admin/", "/audit/")
INLINE_CODE = re.compile(r"<style|<script(?![^>]*(?:\ssrc=|application/json))|<[^>]*\s(?:style|on[a-z]+|hx-on\S*)=")


def templates(patterns, prefix=""):
    for pattern in patterns:
        regex = prefix + pattern.pattern.regex.pattern.removeprefix("^")
        if isinstance(pattern, URLResolver):
            yield from templates(pattern.url_patterns, regex)
        else:
            yield normalize(regex)[0]


@pytest.fixture
def urls(catalogue, client):
    """Each URL, filled in with things that exist. The search is a colleague's."""
    source, product = next(iter(catalogue.items()))
    client.force_login(User.objects.create_user("colleague"))
    client.post("/", {"photo": SimpleUploadedFile("photo.jpg", snapshot_of(source))})
    client.logout()
    known = {
        "session_id": SearchSession.objects.get().pk,
        "product_id": product.pk,
        "key": Photo.objects.first().key,
        "size": "thumbnail",
        "app_label": "catalog",
        "method": "gabor",
    }

    def filled(template, names):
        row = None
        with suppress(LookupError, TypeError, ValueError):
            row = apps.get_model(*template.split("/")[1:3])._base_manager.order_by("pk").first()
        return "/" + template % {name: known.get(name, row.pk if row else 1) for name in names}

    found = sorted({filled(*template) for template in templates(get_resolver().url_patterns)})
    assert f"/pictures/thumbnail/{known['key']}.jpg" in found
    return [url for url in found if not url.endswith("/logout/")]


def is_refused(response):
    return response.status_code == 403 or (response.status_code == 302 and "/login/" in response.url)


def test_strangers_see_nothing_staff_manage_nothing_and_no_page_breaks(urls, client):
    def answers(method):
        responses = {url: getattr(client, method)(url) for url in urls}
        return {url: response for url, response in responses.items() if response.status_code != 405}

    for method in ("get", "post"):
        opened = [url for url, response in answers(method).items() if not is_refused(response)]
        assert [url for url in opened if not url.startswith(PUBLIC)] == []

    client.force_login(person(Role.STAFF))
    for method in ("get", "post"):
        as_staff = answers(method)
        refused = {url for url, response in as_staff.items() if is_refused(response)}
        managerial = {url for url in as_staff if url.startswith(FOR_MANAGERS)} - {"/admin/password_change/"}
        assert refused == managerial

    client.force_login(person(Role.MANAGER))
    pages = {url: response for url, response in answers("get").items() if response.status_code == 200}
    assert {"/admin/", "/audit/", "/admin/operations/chore/", "/admin/catalog/product/"} <= pages.keys()
    assert any(response["Content-Type"] == "image/jpeg" for response in pages.values())
    for url, response in pages.items():
        assert "default-src 'self'" in response["Content-Security-Policy"], url
        if response["Content-Type"].startswith("text/html"):
            assert not INLINE_CODE.findall(response.text), url
