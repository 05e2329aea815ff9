"""Adds and withdraws training examples. One for the exact question is also a view of its product in the index."""

import uuid
from collections.abc import Collection

import numpy as np
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from catalog.indexing.methods import SURFACE, extractor
from catalog.indexing.work import wake_worker
from catalog.models import Example
from catalog.models.revisions import touch
from catalog.storage import save_jpeg


def add_example(
    source: str,
    question: str,
    features: np.ndarray,
    answers: Collection[int],
    jpeg: bytes | None = None,
    rejected: Collection[str] = (),
    photo_key: str = "",
    crop: str = "",
) -> Example:
    """Record that these products answered a search; for the exact question, the one that was confirmed.

    `features` are current `surface` features. The picture, or a catalogue picture's key, lets the example outlive a
    change of model.
    """
    surface = extractor(SURFACE)
    example = Example(source=source, question=question, extractor=surface.name, data=surface.pack(features))
    example.rejected, example.photo_key, example.crop = sorted(rejected), photo_key, crop
    if jpeg:
        example.picture = save_jpeg(f"examples/{uuid.uuid4().hex}", jpeg)
    with transaction.atomic():
        example.save()
        example.answers.set(answers)
        touch(answers if question == "exact" else [])
        wake_worker()
    return example


def set_withdrawn(examples: QuerySet[Example], withdrawn: bool = True) -> None:
    """A withdrawn example leaves the index at once, and a worker fits the model again if it had learned from it."""
    _switch(examples, withdrawn=withdrawn)


def set_aside(examples: QuerySet[Example], aside: bool = True) -> None:
    """Keep examples out of the index and of every later fit, whatever their marks say."""
    _switch(examples, set_aside=aside)


def forget_pictures(examples: QuerySet[Example]) -> None:
    """Delete the pictures. The examples go on teaching until the model changes."""
    for example in examples.exclude(picture="").only("picture"):
        default_storage.delete(example.picture.name)
        Example.objects.filter(pk=example.pk).update(picture="")


def erase(examples: QuerySet[Example]) -> None:
    """Withdraw for good, leaving nothing of the photos."""
    erased = Example.objects.filter(pk__in=list(examples.values_list("pk", flat=True)))
    set_withdrawn(erased)
    erased.update(extractor="", data=b"", photo_key="")
    forget_pictures(erased)


@transaction.atomic
def _switch(examples: QuerySet[Example], **flag: bool) -> None:
    changing = examples.exclude(**flag)
    views = Example.answers.through.objects.filter(example__in=changing.filter(question="exact"))
    products = list(views.values_list("product_id", flat=True))
    changing.update(**flag)
    touch(products)
    wake_worker()
