from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.db import models
from django.utils import timezone

from catalog.models import Warehouse


class Profile(models.Model):
    """What a user has chosen. Many users have no row."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="profile")
    warehouse = models.ForeignKey(
        Warehouse,
        null=True,
        blank=True,
        on_delete=models.SET_NULL,
        related_name="+",
        help_text="Its stock is listed first.",
    )

    def __str__(self) -> str:
        return f"Profile of {self.user}"


def own_warehouse(user: User | AnonymousUser) -> Warehouse | None:
    return user.profile.warehouse if hasattr(user, "profile") else None


class SignInAttempt(models.Model):
    """A password that was tried and has not turned out right."""

    account = models.CharField(max_length=64, db_index=True, help_text="A digest, as passwords get typed as names.")
    address = models.CharField(max_length=100)
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Attempt from {self.address}"
