"""Filters products by an extra attribute."""

import json

from django.db import connection
from django.db.models import Func, Q, TextField, Value
from django.db.models.lookups import IExact

from catalog.ids import newest_id, with_ids
from catalog.models import Product
from catalog.text_index import containing

# A value that this many of a sample have fills a page sooner than the text index can list all that have it.
SAMPLE, COMMON = 500, 8


def having_extra(name: str, value: str = "") -> Q:
    """Match the products that have the attribute and, if one is given, that value in any letter case."""
    if not value:
        return Q(extra__has_key=name)
    exactly, newest = Q(IExact(_value_of(name), value)), newest_id(Product)
    if Product.objects.filter(with_ids(range(1, newest + 1, 1 + newest // SAMPLE)), exactly).count() >= COMMON:
        return exactly
    return containing(Product, ["extra"], json.dumps(value, ensure_ascii=connection.vendor == "sqlite")) & exactly


def _value_of(name: str) -> Func:
    """Django's own key lookup would take a name such as "2024" for a place in a list."""
    if connection.vendor == "sqlite":
        return Func("extra", Value(f"$.{json.dumps(name)}"), function="JSON_EXTRACT", output_field=TextField())
    return Func("extra", Value(name), function="JSONB_EXTRACT_PATH_TEXT", output_field=TextField())
