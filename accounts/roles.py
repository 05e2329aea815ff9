"""Staff search and mark. Managers also run the catalogue and the staff. Administrators may do anything."""

from typing import Any

from django.apps import apps as installed
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission, User
from django.db import models
from django.db.models import Q

STAFF = "Staff"
MANAGERS = "Managers"
MANAGED_APPS = ["catalog", "search"]


class Role(models.TextChoices):
    STAFF = "staff"
    MANAGER = "manager"
    ADMINISTRATOR = "administrator"


def role_of(user: User) -> Role:
    if user.is_superuser:
        return Role.ADMINISTRATOR
    return Role.MANAGER if user.is_staff else Role.STAFF


def set_role(user: User, role: str) -> None:
    user.groups.set(Group.objects.filter(name=STAFF if role == Role.STAFF else MANAGERS))
    user.is_staff, user.is_superuser = role != Role.STAFF, role == Role.ADMINISTRATOR
    user.save(update_fields=["is_staff", "is_superuser"])


def make_groups(using: str, **kwargs: Any) -> None:
    """After every migration, so that managers get the permissions of new models."""
    for label in [*MANAGED_APPS, "auth"]:
        create_permissions(installed.get_app_config(label), verbosity=0, using=using)
    of_users = Q(content_type__app_label="auth", codename__in=["add_user", "change_user", "view_user"])
    permissions = Permission.objects.using(using).filter(Q(content_type__app_label__in=MANAGED_APPS) | of_users)
    Group.objects.using(using).get_or_create(name=STAFF)
    Group.objects.using(using).get_or_create(name=MANAGERS)[0].permissions.set(permissions)


def admit_managers(instance: User | Group, action: str, pk_set: set[int], using: str, **kwargs: Any) -> None:
    """Open the admin to whoever joins Managers, and close it to whoever leaves."""
    if action not in {"post_add", "post_remove"}:
        return
    user_ids, group_ids = ({instance.pk}, pk_set) if isinstance(instance, User) else (pk_set, {instance.pk})
    if Group.objects.using(using).filter(pk__in=group_ids, name=MANAGERS).exists():
        User.objects.using(using).filter(pk__in=user_ids, is_superuser=False).update(is_staff=action == "post_add")
        if isinstance(instance, User) and not instance.is_superuser:
            instance.is_staff = action == "post_add"
