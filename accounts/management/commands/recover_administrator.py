from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction

from accounts.forms import find_user
from accounts.links import password_path
from accounts.roles import Role, set_role


class Command(BaseCommand):
    help = "Print a one-time link at which an administrator chooses a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "username",
            nargs="?",
            help="The account, which is created or made an administrator if need be. By default, the first one.",
        )
        parser.add_argument("--site", default="http://localhost:8000", help="The site's address (%(default)s).")

    @transaction.atomic
    def handle(self, *args: Any, username: str | None, site: str, **options: Any) -> None:
        user = _named(username) if username else _first_administrator()
        user.is_active = True
        user.save()
        set_role(user, Role.ADMINISTRATOR)
        self.stdout.write(f"Open this link within three days to choose a password for {user.username}:")
        self.stdout.write(site.rstrip("/") + password_path(user))


def _first_administrator() -> User:
    if user := User.objects.filter(is_superuser=True).order_by("-is_active", "pk").first():
        return user
    raise CommandError("There is no administrator. Give a username to make one.")


def _named(username: str) -> User:
    if user := find_user(username):
        return user
    user = User(username=username)
    user.set_unusable_password()
    try:
        user.full_clean()
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from error
    return user
