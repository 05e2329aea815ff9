"""Finds products by SKU, barcode or words."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Upper

from catalog.models import Product, StockLine

WORD_FIELDS = (
    *("sku", "name", "kind", "colour", "design__name", "supplier", "supplier_code"),
    *("composition", "pattern", "material", "finish", "size"),
)
MOST_WORDS = 12


def by_code(code: str) -> Product | None:
    """Return the product with this SKU, in any letter case, or else this barcode."""
    by_sku = Product.objects.alias(upper=Upper("sku")).filter(upper=Upper(Value(code)))
    by_barcode = Product.objects.filter(barcodes__code__in=_paddings(code))
    return by_sku.filter(archived=False).first() or by_barcode.filter(archived=False).first()


def matching(words: str) -> QuerySet[Product]:
    """Return the products that have every word somewhere, or that come in a lot of that name."""
    terms = words.split()[:MOST_WORDS]
    every_word = Q(*(containing(WORD_FIELDS, term) for term in terms))
    in_lot = Exists(StockLine.objects.filter(product=OuterRef("pk"), lot__iexact=words))
    return Product.objects.filter(every_word | in_lot, archived=False)


def containing(fields: Iterable[str], text: str) -> Q:
    # SQLite ignores case in ASCII letters only.
    spellings = {text} if text.isascii() else {text, text.lower(), text.upper(), text.title()}
    return Q(*((f"{field}__icontains", spelling) for field in fields for spelling in spellings), _connector=Q.OR)


def _paddings(code: str) -> set[str]:
    """Scanners report one retail code as 12, 13 or 14 digits, padded with zeros."""
    if not (code.isdecimal() and 12 <= len(code) <= 14):
        return {code}
    return {code.lstrip("0").zfill(length) for length in (12, 13, 14)}
