from django.conf import settings
from django.db import models


class Import(models.Model):
    """One sheet, folder or ZIP on its way into the catalogue. The row is the truth about how far it has come."""

    class State(models.TextChoices):
        UPLOADING = "uploading", "Receiving files"
        CHECKING = "checking", "Checking"
        PREVIEW = "preview", "Ready to import"
        RUNNING = "running", "Importing"
        DONE = "done", "Imported"
        REFUSED = "refused", "Refused"
        REVERTING = "reverting", "Reverting"
        REVERTED = "reverted", "Reverted"

    BUSY = (State.CHECKING, State.RUNNING, State.REVERTING)

    name = models.CharField(max_length=255)
    state = models.CharField(max_length=10, choices=State, default=State.UPLOADING)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    username = models.CharField("by", max_length=150, blank=True)
    created_at = models.DateTimeField("started", auto_now_add=True)
    path = models.TextField(blank=True, help_text="Where a command found its files. An upload has none.")
    options = models.JSONField(default=dict)
    reading = models.JSONField(default=dict, help_text="The columns found, and what was assumed.")
    counts = models.JSONField(default=dict)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0, help_text="Steps begun since one last finished.")
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name
