from django.db import models
from django.utils import timezone

from catalog.models.photos import Photo
from catalog.models.versions import ModelVersion


class Features(models.Model):
    """What one version of one extractor made of one picture. Photos with the same content and crop share it."""

    key = models.CharField(max_length=32)
    extractor = models.CharField(max_length=50)
    data = models.BinaryField()

    class Meta:
        verbose_name_plural = "features"
        constraints = [models.UniqueConstraint(fields=["extractor", "key"], name="features_once")]

    def __str__(self) -> str:
        return f"{self.extractor} of {self.key}"


class IndexJob(models.Model):
    """Features that a photo still lacks. The row is the truth about pending work, and goes when the work is done."""

    class Priority(models.IntegerChoices):
        UPLOAD = 0
        BULK = 1
        CALIBRATION = 2
        PUBLISHED = 3

    photo = models.ForeignKey(Photo, on_delete=models.CASCADE, related_name="jobs")
    method = models.CharField(max_length=30)
    priority = models.PositiveSmallIntegerField(choices=Priority)
    attempts = models.PositiveSmallIntegerField(default=0)
    leased_until = models.DateTimeField(default=timezone.now)
    failed = models.BooleanField(default=False)
    error = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["photo", "method"], name="one_job_a_photo_and_method")]
        indexes = [
            models.Index(fields=["priority", "id"], name="jobs_to_do", condition=models.Q(failed=False)),
            models.Index(fields=["method", "priority"], name="jobs_of_a_method"),
            models.Index(fields=["id"], name="jobs_that_failed", condition=models.Q(failed=True)),
        ]

    def __str__(self) -> str:
        return f"{self.method} for photo {self.photo_id}"


class MethodSwitch(models.Model):
    """Whether a method is computed and offered. One without a row is on."""

    method = models.CharField(max_length=30, unique=True)
    on = models.BooleanField(default=True)
    backfilled = models.CharField(max_length=50, blank=True, help_text="The extractor that every photo was queued for.")

    def __str__(self) -> str:
        return self.method


class Lease(models.Model):
    """A claim on work that only one worker should do at a time. It lapses if its holder dies."""

    name = models.CharField(max_length=100, unique=True)
    holder = models.UUIDField(null=True)
    until = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Snapshot(models.Model):
    """The whole catalogue's vectors under one model version, as a file. It can always be built again."""

    version = models.ForeignKey(ModelVersion, on_delete=models.CASCADE, related_name="snapshots")
    revision = models.BigIntegerField()
    file = models.FileField()
    checksum = models.BigIntegerField()
    photo_count = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Snapshot at revision {self.revision}"
