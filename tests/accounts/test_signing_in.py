from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.db.models import F
from django.test import Client
from django.urls import reverse
from pytest_django.asserts import assertContains

from accounts import throttle
from accounts.links import first_administrator_path
from accounts.models import SignInAttempt, own_warehouse
from catalog.models import Warehouse
from tests.people import PASSWORD, person, signed_in

pytestmark = pytest.mark.django_db


def gets_in(username, password=PASSWORD, address="192.0.2.1", url="/accounts/login/"):
    client = Client(REMOTE_ADDR=address)
    client.post(url, {"username": username, "password": password})
    return get_user(client).is_authenticated


def guess(username, times=throttle.TRIES_FROM_ONE_ADDRESS, **where):
    assert not any(gets_in(username, "guess", **where) for _ in range(times))


def test_a_username_works_in_any_case():
    person("staff", "picker")
    assert gets_in(" Picker ")


def test_wrong_passwords_hold_up_that_account_but_not_a_colleague_at_the_same_address(client):
    person("staff", "picker"), person("staff", "colleague")
    guess("PICKER")
    refusal = client.post(reverse("login"), {"username": "picker", "password": PASSWORD}, REMOTE_ADDR="192.0.2.1")
    assertContains(refusal, "Try again in 15 min")
    assert gets_in("colleague")
    assert gets_in("picker", address="192.0.2.2")


def test_the_wait_ends_however_often_it_is_knocked_on():
    person("staff")
    guess("staff")
    SignInAttempt.objects.update(at=F("at") - timedelta(minutes=14))
    guess("staff")
    SignInAttempt.objects.update(at=F("at") - timedelta(minutes=2))
    assert gets_in("staff")


def test_guesses_from_many_addresses_add_up():
    person("staff")
    for number in range(throttle.TRIES_FROM_ANYWHERE):
        guess("staff", times=1, address=f"198.51.100.{number}")
    assert not gets_in("staff")


def test_the_admin_has_no_form_of_its_own(client):
    person("administrator")
    assert not gets_in("administrator", url="/admin/login/")
    assert client.get("/admin/", follow=True).redirect_chain[-1][0] == "/accounts/login/?next=/admin/"


def test_staff_are_refused_the_admin_without_a_loop():
    assert signed_in(person("staff")).get("/admin/", follow=True).status_code == 403


def test_an_expired_htmx_request_moves_the_whole_page(client):
    headers = {"HX-Request": "true", "HX-Current-URL": "http://testserver/searches/7/"}
    assert client.get(reverse("account"), headers=headers)["HX-Redirect"] == "/accounts/login/?next=/searches/7/"


def test_the_first_link_makes_one_administrator(client):
    path = first_administrator_path()
    assert client.get(path[:-3] + "/").status_code == 410
    assertContains(client.post(path, {"username": "a", "password1": "password", "password2": "password"}), "too common")
    client.post(path, {"username": "owner", "password1": PASSWORD, "password2": PASSWORD})
    assert get_user(client).is_superuser
    assert Client().post(path, {"username": "late", "password1": PASSWORD, "password2": PASSWORD}).status_code == 410
    assert first_administrator_path() is None
    assert User.objects.count() == 1


def test_staff_choose_their_warehouse_and_password():
    user, north = person("staff"), Warehouse.objects.create(name="North")
    client = signed_in(user)
    assert own_warehouse(user) is None
    client.post(reverse("account"), {"warehouse": north.pk})
    new = {"new_password1": "herringbone 42", "new_password2": "herringbone 42"}
    assertContains(client.post(reverse("account"), {"old_password": "guess", **new}), "entered incorrectly")
    client.post(reverse("account"), {"old_password": PASSWORD, **new})
    assert own_warehouse(get_user(client)) == north
    assert gets_in("staff", "herringbone 42")
