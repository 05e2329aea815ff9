"""Finds products by SKU in any letter case."""

import string
from collections.abc import Iterable
from itertools import islice

from django.db.models import QuerySet
from django.db.models.functions import Upper

from catalog.models import Product

_ASCII_UPPER = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)


def with_skus(skus: Iterable[str]) -> QuerySet[Product]:
    # SQLite raises the case of ASCII letters alone.
    spellings = {form for sku in skus for form in (sku.upper(), sku.translate(_ASCII_UPPER))}
    spellings |= {sku.lower().translate(_ASCII_UPPER) for sku in spellings}
    return Product.objects.alias(upper=Upper("sku")).filter(upper__in=spellings).order_by()


def existing_skus(skus: Iterable[str]) -> set[str]:
    """Return, in capitals, those that the catalogue has."""
    remaining, found = iter(skus), set[str]()
    while batch := list(islice(remaining, 1000)):
        found |= {sku.upper() for sku in with_skus(batch).values_list("sku", flat=True)}
    return found
