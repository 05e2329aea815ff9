from decimal import Decimal

from django import template
from django.templatetags.static import static
from django.utils.html import format_html

register = template.Library()


@register.simple_tag
def icon(name: str) -> str:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("site/icons.svg"), name)


@register.filter
def number(value: Decimal) -> str:
    """Write a measure without the zeros that the database pads it with."""
    return f"{value:,.3f}".rstrip("0").rstrip(".")
