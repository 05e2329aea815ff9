"""Reads examples as the lessons that a fit takes."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
from django.db import transaction
from django.db.models import Exists, OuterRef, Subquery

from catalog.indexing.methods import SURFACE, extractor
from catalog.indexing.vectors import stored_features
from catalog.models import Example, Features, Photo
from catalog.models.revisions import touch
from catalog.models.versions import ExampleQuerySet
from retrieval.photos import PhotoError, decode
from retrieval.surface import Lesson
from retrieval.surface.features import LENGTH


def read_lessons(examples: ExampleQuerySet) -> list[Lesson]:
    """Return the lessons, oldest first, of those that stand and still have a pictured answer."""
    _describe_afresh()
    surface = extractor(SURFACE)
    standing = examples.standing().filter(extractor=surface.name).order_by("pk")
    links = Example.answers.through.objects.filter(example__in=standing)
    photos = Photo.objects.filter(role__in=Photo.SEARCHED_ROLES, product__in=links.values("product_id"))
    keys = dict(photos.order_by("-pk").values_list("product_id", "key"))
    rows = list(standing.values_list("pk", "question", "data", "rejected"))
    pictures = stored_features(SURFACE, {*keys.values(), *(key for row in rows for key in row[-1])})
    answers = defaultdict(list)
    for example, product in links.order_by("product_id").values_list("example_id", "product_id"):
        if keys.get(product) in pictures:
            answers[example].append(product)

    def stacked(wanted: Iterable[str]) -> np.ndarray:
        return np.array([pictures[key] for key in wanted if key in pictures], np.float16).reshape(-1, LENGTH)

    return [
        Lesson(
            pk,
            question,
            surface.unpack(data),
            np.array(products),
            stacked(keys[one] for one in products),
            stacked(rejected),
        )
        for pk, question, data, rejected in rows
        if (products := answers.get(pk))
    ]


def _describe_afresh() -> None:
    """Bring examples from before a change of model up to date."""
    surface = extractor(SURFACE)
    outdated = Example.objects.filter(withdrawn=False).exclude(extractor=surface.name)
    afresh = Features.objects.filter(extractor=surface.name, key=OuterRef("photo_key")).values("data")
    outdated.filter(Exists(afresh)).update(extractor=surface.name, data=Subquery(afresh))
    for example in outdated.exclude(picture=""):
        with suppress(PhotoError, FileNotFoundError), example.picture.open() as file:
            example.extractor, example.data = surface.name, surface.pack(surface.compute(decode(file.read()).rgb))
            with transaction.atomic():
                example.save(update_fields=["extractor", "data"])
                touch(example.answers.values_list("pk", flat=True))
