"""Slows the guessing of passwords. It counts by account, so colleagues behind one address never pay for each other."""

import math
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.models import SignInAttempt

WINDOW = timedelta(minutes=15)
TRIES_FROM_ONE_ADDRESS = 5
TRIES_FROM_ANYWHERE = 30


def count_attempt(request: HttpRequest, username: str) -> None:
    """Call before checking a password, so that guesses sent at once all count. Raises if there were too many."""
    SignInAttempt.objects.filter(at__lt=timezone.now() - WINDOW).delete()
    attempt = SignInAttempt.objects.create(account=_digest(username), address=request.META.get("REMOTE_ADDR", ""))
    others = _attempts(username).exclude(pk=attempt.pk).order_by("-at")
    for tried, limit in [
        (others.filter(address=attempt.address), TRIES_FROM_ONE_ADDRESS),
        (others, TRIES_FROM_ANYWHERE),
    ]:
        if oldest := tried[limit - 1 :].first():
            attempt.delete()
            minutes = max(1, math.ceil((oldest.at + WINDOW - timezone.now()).total_seconds() / 60))
            raise ValidationError(
                f"Too many wrong passwords for this account. Try again in {minutes} min, "
                "or ask a manager for a password link.",
                code="throttled",
            )


def forget_attempts(username: str) -> None:
    _attempts(username).delete()


def _attempts(username: str) -> QuerySet[SignInAttempt]:
    return SignInAttempt.objects.filter(account=_digest(username))


def _digest(username: str) -> str:
    return salted_hmac(__name__, username.casefold(), algorithm="sha256").hexdigest()
