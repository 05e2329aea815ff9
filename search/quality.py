"""How well the search has served staff, from the record of their searches. Training counts for nothing here."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from statistics import fmean

from django.db.models import BigIntegerField, Exists, OuterRef, QuerySet, Subquery
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.utils import timezone

from search.audit import summarised, unanswered
from search.models import Round, SearchSession, Turn
from search.ranking import Question


@dataclass
class Period:
    start: date
    searches: int = 0
    unanswered: int = 0
    hits: list[bool] = field(default_factory=list)
    """For each photo that was identified, whether the first result was right."""
    rounds: list[int] = field(default_factory=list)

    @property
    def hit_rate(self) -> float | None:
        return 100 * fmean(self.hits) if self.hits else None

    @property
    def mean_rounds(self) -> float | None:
        return fmean(self.rounds) if self.rounds else None

    @property
    def unanswered_rate(self) -> float | None:
        return 100 * self.unanswered / self.searches if self.searches else None


@dataclass
class Quality:
    periods: list[Period]
    whole: Period
    confusions: Counter[tuple[int, int]] = field(default_factory=Counter)
    """How often one of two products came first when the other was right. The lower id is first."""


def measure(count: int, days: int) -> Quality:
    """Sum up `count` periods of `days` each, the last of which ends today."""
    start = timezone.localdate() - timedelta(days=count * days - 1)
    quality = Quality([Period(start + timedelta(days=days * step)) for step in range(count)], Period(start))

    def periods_of(moment: datetime) -> tuple[Period, Period]:
        return quality.periods[min((timezone.localdate(moment) - start).days // days, count - 1)], quality.whole

    sessions = SearchSession.objects.filter(created_at__gte=timezone.make_aware(datetime.combine(start, time())))
    sessions = sessions.exclude(origin=SearchSession.Origin.TRAINING).order_by()
    for moment in sessions.values_list("created_at", flat=True).iterator():
        for period in periods_of(moment):
            period.searches += 1
    for moment in unanswered(summarised(sessions)).values_list("created_at", flat=True).iterator():
        for period in periods_of(moment):
            period.unanswered += 1
    for moment, first, right, rounds in _identified(sessions).iterator():
        for period in periods_of(moment):
            period.hits.append(first == right)
            period.rounds.append(rounds)
        if first and first != right:
            quality.confusions[min(first, right), max(first, right)] += 1
    return quality


def _identified(sessions: QuerySet[SearchSession]) -> QuerySet[SearchSession, tuple[datetime, int, int, int]]:
    """The photo searches for an exact product that ended with one: when, the first result, the answer, its round."""
    asked = Round.objects.filter(session=OuterRef("pk"), question=Question.EXACT).order_by("number")
    identified = sessions.filter(
        ~Exists(Turn.objects.filter(marks=OuterRef("ending"))),
        origin=SearchSession.Origin.PHOTO,
        ending__product__isnull=False,
        ending__round__question=Question.EXACT,
    )
    first = asked.values(product=Cast(KT("ranking__0__0"), BigIntegerField()))
    with_first = identified.annotate(first=Subquery(first[:1]))
    return with_first.values_list("created_at", "first", "ending__product", "ending__round__number")
