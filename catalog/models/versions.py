from django.db import models


class ModelVersion(models.Model):
    """One fit of the `surface` method: its projections and its verdict. Only `live` ever changes."""

    created_at = models.DateTimeField(auto_now_add=True)
    extractor = models.CharField(max_length=50)
    data = models.BinaryField()
    sample = models.JSONField(default=list, help_text="Keys of the catalogue pictures that it was calibrated on.")
    live = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["live"], condition=models.Q(live=True), name="one_live_version")]

    def __str__(self) -> str:
        return f"Version {self.pk}"
