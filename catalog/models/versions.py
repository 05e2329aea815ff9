from django.db import models

from catalog.models.products import Product


class ExampleQuerySet(models.QuerySet["Example"]):
    def standing(self) -> "ExampleQuerySet":
        """Keep those that teach."""
        return self.filter(withdrawn=False, set_aside=False)


class Example(models.Model):
    """What one finished search teaches about one question. Write them through `catalog.learning.examples`."""

    source = models.CharField(max_length=50, db_index=True, help_text="The search that it came from.")
    question = models.CharField(max_length=12)
    answers = models.ManyToManyField(Product, related_name="examples")
    rejected = models.JSONField(default=list, help_text="Keys of the pictures that were marked wrong.")
    picture = models.FileField(
        blank=True, help_text="The part of the photo that was searched with. Never shown to staff."
    )
    crop = models.CharField(max_length=40, blank=True, help_text="Which part of the photo that was.")
    photo_key = models.CharField(max_length=32, blank=True, help_text="The catalogue picture searched with, if any.")
    extractor = models.CharField(max_length=50)
    data = models.BinaryField()
    withdrawn = models.BooleanField(default=False, help_text="Its marks were undone, replaced or excluded.")
    set_aside = models.BooleanField(default=False, help_text="A manager rolled back to before it.")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ExampleQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Example {self.pk}"


class ModelVersion(models.Model):
    """One fit of the `surface` method: its projections and its verdict, what it learned from and how it scored."""

    class Origin(models.TextChoices):
        CALIBRATION = "calibration"
        LEARNING = "learning"
        ROLLBACK = "rollback", "Rolled back"

    class State(models.TextChoices):
        WANTED = "wanted", "Waiting for a worker"
        ADOPTED = "adopted"
        REJECTED = "rejected", "No better, so not used"

    created_at = models.DateTimeField(auto_now_add=True)
    origin = models.CharField(max_length=12, choices=Origin, default=Origin.CALIBRATION)
    state = models.CharField(max_length=10, choices=State, default=State.ADOPTED)
    extractor = models.CharField(max_length=50)
    data = models.BinaryField(help_text="Emptied in old versions: their lessons are enough to fit them again.")
    sample = models.JSONField(default=list, help_text="Keys of the catalogue pictures that it was calibrated on.")
    lessons = models.JSONField(default=list, help_text="Ids of the examples that it learned from.")
    newest_example = models.BigIntegerField(default=0, help_text="The newest example that had been considered.")
    trials = models.JSONField(default=dict, help_text="For each question, the fields of a `surface.Trial`.")
    live = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["live"], condition=models.Q(live=True), name="one_live_version")]

    def __str__(self) -> str:
        return f"Version {self.pk}"
