"""Links that work once, in place of default passwords and email."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core import signing
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

FIRST_LINK_LIFE = timedelta(days=3)


class _PasswordTokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        # A link that a manager made for a member of staff must not outlive that person's promotion.
        return f"{super()._make_hash_value(user, timestamp)}{user.is_active}{user.is_staff}{user.is_superuser}"


password_tokens = _PasswordTokens()


def password_path(user: User) -> str:
    """Return a link at which the user chooses a password. It lapses when they sign in, or after three days."""
    return reverse(
        "choose-password", args=[urlsafe_base64_encode(str(user.pk).encode()), password_tokens.make_token(user)]
    )


def first_administrator_path() -> str | None:
    """Return a link that creates the first administrator, or None once there is one."""
    if _administrator_exists():
        return None
    return reverse("first-administrator", args=[_signer().sign("first").removeprefix("first.")])


def opens_first_account(token: str) -> bool:
    try:
        _signer().unsign(f"first.{token}", max_age=FIRST_LINK_LIFE)
    except signing.BadSignature:
        return False
    return not _administrator_exists()


def _administrator_exists() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def _signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=__name__, sep=".")
