"""Tries new examples, and adopts a version that has learned from them only if it is better."""

import logging
from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from catalog.indexing.calibration import calibrated_sample, fit_and_publish, live_lessons
from catalog.indexing.leases import lease
from catalog.indexing.publishing import MODEL_LEASE
from catalog.indexing.work import wake_worker
from catalog.learning.examples import set_aside
from catalog.learning.lessons import read_lessons
from catalog.models import Example, ModelVersion
from catalog.models.versions import ExampleQuerySet
from retrieval import surface

log = logging.getLogger(__name__)

FEWEST_EXAMPLES = 10
MOST_EXAMPLES = 3000
"""Of each question, the newest."""
GROWTH = 0.1
PATIENCE = timedelta(days=1)


def ask_to_relearn() -> None:
    """Have a worker try every standing example now, whatever was tried before."""
    if not _wanted().filter(origin=ModelVersion.Origin.LEARNING).exists():
        ModelVersion.objects.create(origin=ModelVersion.Origin.LEARNING, state=ModelVersion.State.WANTED)
    wake_worker()


def taught_since(version: ModelVersion) -> ExampleQuerySet:
    """The examples that came after a version, withdrawn ones too."""
    return Example.objects.filter(created_at__gt=version.created_at).exclude(pk__in=version.lessons)


@transaction.atomic
def roll_back_to(version: ModelVersion) -> None:
    """Set aside all that was taught since a version, and have a worker fit today's catalogue with its lessons."""
    set_aside(taught_since(version))
    set_aside(Example.objects.filter(pk__in=version.lessons), False)
    ModelVersion.objects.create(
        origin=ModelVersion.Origin.ROLLBACK, state=ModelVersion.State.WANTED, lessons=version.lessons
    )
    wake_worker()


@transaction.atomic
def restore_examples() -> None:
    """Bring back what roll-backs set aside, and try it."""
    set_aside(Example.objects.all(), False)
    ask_to_relearn()


def learn() -> bool:
    """Fit the oldest version that was asked for, or try the examples that have gathered."""
    if not _wanted().exists() and not _enough_is_new():
        return False
    with lease(MODEL_LEASE) as renew:
        if not renew or not (calibrated := calibrated_sample()):
            return False
        version = _wanted().order_by("pk").first() or ModelVersion(origin=ModelVersion.Origin.LEARNING)
        version.newest_example = Example.objects.aggregate(newest=Max("pk", default=0))["newest"]
        version.sample, sample = calibrated
        if version.origin == ModelVersion.Origin.ROLLBACK:
            fit_and_publish(version, sample, renew)
        else:
            _try_examples(version, sample, renew)
        return True


def _wanted() -> QuerySet[ModelVersion]:
    return ModelVersion.objects.filter(state=ModelVersion.State.WANTED)


def _enough_is_new() -> bool:
    tried = ModelVersion.objects.aggregate(newest=Max("newest_example", default=0))["newest"]
    new = Example.objects.standing().filter(pk__gt=tried)
    if not (count := new.count()):
        return False
    total = Example.objects.standing().count()
    overdue = total >= FEWEST_EXAMPLES and new.filter(created_at__lt=timezone.now() - PATIENCE).exists()
    return overdue or count >= max(FEWEST_EXAMPLES, GROWTH * min(total, MOST_EXAMPLES))


def _try_examples(version: ModelVersion, sample: surface.Sample, renew: Callable[[], object]) -> None:
    known, kept = set(live_lessons()), []
    standing = Example.objects.standing().filter(pk__lte=version.newest_example)
    for question in standing.order_by("question").values_list("question", flat=True).distinct():
        newest = list(standing.filter(question=question).values_list("pk", flat=True)[:MOST_EXAMPLES])
        proposed = read_lessons(standing.filter(pk__in=newest))
        current = [lesson for lesson in proposed if lesson.id in known]
        if len(proposed) >= max(FEWEST_EXAMPLES, len(current) + 1):
            trial = surface.try_lessons(sample, question, current, proposed)
            log.info("Learning for the %s question: %s", question, trial)
            version.trials[question] = trial._asdict()
            current = proposed if trial.passed else current
        kept += [lesson.id for lesson in current]
    if set(kept) - known:
        version.lessons = sorted(kept)
        fit_and_publish(version, sample, renew)
    else:
        version.state, version.sample = ModelVersion.State.REJECTED, []
        version.save()
