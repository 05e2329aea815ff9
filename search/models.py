"""The record of every search. Write it through `search.sessions` and `search.marks`."""

import uuid
from functools import cached_property
from typing import Any, NamedTuple

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from catalog.indexing.methods import SURFACE
from catalog.models import Product
from search.ranking import Question, Verdict


class Record(models.Model):
    """Something that a person did. It keeps their name, so that it outlives their account."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    user_name = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("The record of a search is append-only.")
        if self.user:
            self.user_name = self.user.get_username()
        super().save(*args, **kwargs)


class SearchSession(Record):
    """One thing looked for. `outcome` and `ending` sum up its marks, and are kept in step with them."""

    class Origin(models.TextChoices):
        PHOTO = "photo"
        PRODUCT = "product", "More like this"
        WORDS = "words"
        BARCODE = "barcode"
        TRAINING = "training", "A pair judged in training"

    class Outcome(models.TextChoices):
        OPEN = "open"
        FOUND = "found"
        NOT_FOUND = "not-found", "Not found"
        ATTACHED = "attached", "Named later"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    origin = models.CharField(max_length=10, choices=Origin)
    photo = models.FileField(blank=True, help_text="Upright, uncropped and without metadata. Blank once expired.")
    words = models.CharField(max_length=400, blank=True, help_text="What was typed or scanned, or the product's name.")
    product = models.ForeignKey(Product, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    photo_key = models.CharField(max_length=32, blank=True, help_text="The catalogue picture that it started from.")
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.OPEN, db_index=True)
    ending = models.OneToOneField("Mark", null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    teach_after = models.DateTimeField(
        null=True, blank=True, db_index=True, help_text="When its newest marks are due to become training examples."
    )

    class Meta:
        ordering = ["-created_at"]
        default_permissions = ["view"]
        indexes = [models.Index(fields=["user", "-created_at"], name="own_searches")]

    def __str__(self) -> str:
        return self.words or "Photo search"

    def get_absolute_url(self) -> str:
        return reverse("session", args=[self.pk])

    @property
    def by_picture(self) -> bool:
        return self.origin not in (self.Origin.WORDS, self.Origin.BARCODE)


class QueryFeatures(models.Model):
    """What an extractor made of a session's picture, so that later rounds need no inference."""

    session = models.ForeignKey(SearchSession, on_delete=models.CASCADE, related_name="features")
    crop = models.CharField(max_length=40, blank=True)
    extractor = models.CharField(max_length=50)
    data = models.BinaryField()

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(fields=["session", "crop", "extractor"], name="query_features_once")]

    def __str__(self) -> str:
        return f"{self.extractor} of {self.session_id}"


class Shown(NamedTuple):
    """A product as a round listed it."""

    product_id: int
    sku: str
    name: str
    key: str
    """`Photo.key` of its picture; empty if it had none."""
    score: float


class Round(Record):
    """One ranking, with all that it was made from."""

    PAGE_SIZE = 12

    session = models.ForeignKey(SearchSession, on_delete=models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField(help_text="From 1.")
    question = models.CharField(max_length=12, choices=Question, default=Question.EXACT)
    method = models.CharField(max_length=30, default=SURFACE)
    feedback = models.CharField(max_length=30, default="default")
    crop = models.CharField(max_length=40, blank=True)
    filters = models.JSONField(default=dict, blank=True)
    mark_ids = models.JSONField(default=list, blank=True, help_text="The marks that the ranking took into account.")
    model_version = models.BigIntegerField(null=True, blank=True)
    verdict = models.CharField(max_length=10, choices=Verdict)
    ranking = models.JSONField(default=list, help_text="Rows of `Shown`, best first.")

    class Meta:
        ordering = ["number"]
        default_permissions = []
        constraints = [models.UniqueConstraint(fields=["session", "number"], name="round_numbers")]

    def __str__(self) -> str:
        return f"Round {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("round", args=[self.session_id, self.number])

    def url_of(self, rank: int) -> str:
        return f"{self.get_absolute_url()}?page={(rank - 1) // self.PAGE_SIZE + 1}#result-{rank}"

    @cached_property
    def shown(self) -> list[Shown]:
        return [Shown(*row) for row in self.ranking]

    def find(self, product_id: int) -> tuple[int, Shown] | None:
        """Return a product's rank, from 1, and how it was shown."""
        return next(((rank, row) for rank, row in enumerate(self.shown, 1) if row.product_id == product_id), None)


class MarkQuerySet(models.QuerySet["Mark"]):
    def not_undone(self) -> "MarkQuerySet":
        return self.filter(undone_by=None).exclude(action=Mark.Action.UNDO)


class Mark(Record):
    """One judgement. Its round holds the context: question, crop, filters, method and model version."""

    class Action(models.TextChoices):
        GRADE = "grade"
        CONFIRM = "confirm", "This is it"
        NONE = "none", "None of these"
        ATTACH = "attach", "Named later"
        UNDO = "undo"

    GRADES = {1.0: "Closer", 0.5: "A bit closer", -0.5: "A bit wrong", -1.0: "Wrong"}

    round = models.ForeignKey(Round, on_delete=models.CASCADE, related_name="marks")
    account = models.BigIntegerField(null=True, db_index=True, help_text="The user's id, which outlives the user.")
    action = models.CharField(max_length=10, choices=Action)
    grade = models.FloatField(null=True, blank=True, choices=GRADES)
    product = models.ForeignKey(Product, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    sku = models.CharField("SKU", max_length=100, blank=True)
    product_name = models.CharField(max_length=200, blank=True)
    photo_key = models.CharField(max_length=32, blank=True, help_text="The catalogue picture that was judged.")
    rank = models.PositiveIntegerField(null=True, blank=True, help_text="From 1; empty if the round did not list it.")
    undoes = models.OneToOneField("self", null=True, blank=True, on_delete=models.CASCADE, related_name="undone_by")
    token = models.UUIDField(null=True, blank=True, unique=True, help_text="Lets a browser send it again safely.")

    objects = MarkQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        default_permissions = []

    def __str__(self) -> str:
        return f"{self.title} {self.sku}".strip()

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.account = self.user_id
        super().save(*args, **kwargs)

    @property
    def title(self) -> str:
        return self.GRADES[self.grade] if self.grade else self.get_action_display()


class Exclusion(Record):
    """A manager's decision that one session, or all of one person's marks, shall teach nothing."""

    session = models.OneToOneField(SearchSession, null=True, blank=True, on_delete=models.CASCADE, related_name="+")
    account = models.BigIntegerField(
        null=True, blank=True, unique=True, help_text="As in `Mark.account`: a name can change, or pass to another."
    )
    excluded_user = models.CharField(max_length=150, blank=True, help_text="Their name at the time.")

    def __str__(self) -> str:
        return self.excluded_user or f"Search {self.session_id}"


class Turn(models.Model):
    """One item put to one person in training: a past search, or a pair. What it teaches is in its marks alone."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    item = models.CharField(max_length=60, help_text="Names the search, or the question and the pair.")
    question = models.CharField(max_length=12, choices=Question)
    round = models.ForeignKey(
        Round, null=True, on_delete=models.CASCADE, related_name="+", help_text="A pair has one once it is answered."
    )
    product = models.ForeignKey(
        Product, null=True, on_delete=models.CASCADE, related_name="+", help_text="The first of a pair."
    )
    photo_key = models.CharField(max_length=32, blank=True)
    offered = models.JSONField(help_text="Rows of `Shown`.")
    model_version = models.BigIntegerField(null=True)
    answered_at = models.DateTimeField(null=True)
    skipped = models.BooleanField(default=False)
    marks = models.ManyToManyField(Mark, related_name="turns")

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(fields=["item", "user"], name="one_turn_an_item")]
        indexes = [models.Index(fields=["user", "answered_at"], name="own_turns")]

    def __str__(self) -> str:
        return self.item

    @property
    def shown(self) -> list[Shown]:
        return [Shown(*row) for row in self.offered]
