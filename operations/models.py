from django.db import models
from django.utils import timezone


class Chore(models.Model):
    """When something that recurs was last done, and when it is next due."""

    class Name(models.TextChoices):
        BACKUP = "backup"
        TIDYING = "tidying"
        SNAPSHOT_CHECK = "snapshot-check"
        PHOTO_EXPIRY = "photo-expiry"
        SET_UP = "set-up"
        WORKER = "worker"

    name = models.CharField(max_length=30, primary_key=True, choices=Name)
    due_at = models.DateTimeField(default=timezone.now)
    done_at = models.DateTimeField(null=True)
    detail = models.TextField(blank=True)
    error = models.TextField(blank=True, help_text="Why the last try failed, if it did.")

    class Meta:
        verbose_name = verbose_name_plural = "status"
        default_permissions = ()

    def __str__(self) -> str:
        return self.get_name_display()

    @classmethod
    def record(cls, name: str, detail: str = "") -> None:
        cls.objects.update_or_create(name=name, defaults={"done_at": timezone.now(), "detail": detail, "error": ""})
