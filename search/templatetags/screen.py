from datetime import datetime, timedelta
from decimal import Decimal

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.timesince import timesince

from catalog.models import Unit
from search.cards import number
from search.filters import describe_filters
from search.models import SearchSession
from search.ranking import Question

register = template.Library()
register.filter(describe_filters)


@register.simple_tag
def icon(name: str) -> str:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("site/icons.svg"), name)


@register.filter
def amount(value: Decimal, unit: str) -> str:
    one_of_many = value == 1 and unit in (Unit.ROLL, Unit.BOX, Unit.PIECE)
    name = unit if one_of_many else dict(Unit.choices).get(unit, unit)
    return f"{number(round(value, 2))}\N{NO-BREAK SPACE}{name}".strip()


@register.filter
def ago(moment: datetime) -> str:
    return "just now" if timezone.now() - moment < timedelta(minutes=1) else f"{timesince(moment, depth=1)} ago"


@register.filter
def picture(key: str, size: str = "thumbnail") -> str:
    """Return the address of a catalogue picture, or of a stand-in where there is none."""
    return reverse("picture", args=[size, key]) if key else static("site/no-picture.svg")


@register.filter
def query_picture(session: SearchSession, crop: str = "") -> str:
    if not session.photo:
        return picture(session.photo_key, "large")
    return reverse("query-photo", args=[session.pk]) + (f"?{urlencode({'crop': crop})}" if crop else "")


@register.filter
def query_thumbnail(session: SearchSession) -> str:
    return f"{query_picture(session)}?small" if session.photo else picture(session.photo_key)


@register.filter
def question_title(question: str) -> str:
    return dict(Question.choices).get(question, question)


@register.filter
def get(grades: dict[str, float], sku: str) -> float | None:
    return grades.get(sku)
