import io

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import Group, Permission, User
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from pytest_django.asserts import assertContains

from accounts.links import password_path
from accounts.roles import make_groups, role_of, set_role
from tests.people import person, signed_in, submit

pytestmark = pytest.mark.django_db


def use_link(link):
    """Return who is signed in after choosing a password there."""
    client = Client()
    form = client.get(link, follow=True).request["PATH_INFO"]
    client.post(form, {"new_password1": "herringbone 42", "new_password2": "herringbone 42"})
    return get_user(client)


def page_of(user):
    return reverse("admin:auth_user_change", args=[user.pk])


def test_a_manager_adds_staff_whose_link_works_once():
    page = submit(signed_in(person("manager")), reverse("admin:auth_user_add"), username="picker", role="administrator")
    user = use_link(page.context["link"])
    assert (user.username, role_of(user), user.groups.get().name) == ("picker", "staff", "Staff")
    assert use_link(page.context["link"]).is_anonymous


def test_a_username_is_unique_in_any_case():
    page = submit(signed_in(person("manager")), reverse("admin:auth_user_add"), username="Manager")
    assertContains(page, "already has this username")


@pytest.mark.parametrize("role", ["manager", "administrator"])
def test_a_manager_cannot_touch_a_peer_or_an_administrator(role):
    client, other = signed_in(person("manager", "first")), person(role)
    assertContains(client.get(page_of(other)), role)
    assert client.post(page_of(other), {"username": "taken"}).status_code == 403
    assert client.post(reverse("admin:auth_user_password_link", args=[other.pk])).status_code == 403
    client.post(reverse("admin:auth_user_changelist"), {"action": "deactivate", "_selected_action": other.pk})
    assert User.objects.get(username=role).is_active


def test_a_manager_raises_nobody():
    manager, staff = person("manager"), person("staff")
    for user in (manager, staff):
        submit(signed_in(manager), page_of(user), role="administrator", is_superuser="on", is_staff="on")
    assert [role_of(user) for user in User.objects.order_by("pk")] == ["manager", "staff"]


def test_an_administrator_sets_roles_but_not_their_own():
    owner, staff = person("administrator"), person("staff")
    submit(signed_in(owner), page_of(staff), role="manager")
    submit(signed_in(owner), page_of(owner), role="staff", is_active="")
    assert User.objects.get(pk=staff.pk).has_perm("catalog.change_product")
    assert User.objects.get(pk=owner.pk).has_perm("auth.delete_user")


def test_a_link_does_not_survive_a_promotion():
    staff = person("staff")
    link = password_path(staff)
    set_role(staff, "administrator")
    assert use_link(link).is_anonymous


def test_deactivating_signs_out_and_ends_links():
    staff = person("staff")
    phone = signed_in(staff)
    link = password_path(User.objects.get(pk=staff.pk))
    action = {"action": "deactivate", "_selected_action": staff.pk}
    signed_in(person("manager")).post(reverse("admin:auth_user_changelist"), action)
    assert phone.get(reverse("account")).status_code == 302
    assert Client().get(link, follow=True).status_code == 410


def test_managers_follow_their_group_and_new_permissions():
    user, managers = person("staff"), Group.objects.get(name="Managers")
    Permission.objects.get(codename="view_searchsession").delete()
    make_groups(using="default")
    user.groups.add(managers)
    assert User.objects.get(is_staff=True).has_perm("search.view_searchsession")
    managers.user_set.remove(user)
    assert not User.objects.get().is_staff


@pytest.mark.parametrize(("arguments", "name"), [([], "administrator"), (["rescue"], "rescue")])
def test_the_command_recovers_an_administrator(arguments, name):
    person("administrator")
    User.objects.update(is_active=False)
    call_command("recover_administrator", *arguments, site="http://testserver", stdout=(output := io.StringIO()))
    user = use_link(output.getvalue().split()[-1])
    assert (user.username, user.is_superuser) == (name, True)
