"""Finds products by SKU, barcode or words."""

from collections.abc import Iterable, Sequence

from django.db.models import Model, Q, QuerySet, Value
from django.db.models.functions import Upper

from catalog import text_index
from catalog.models import Design, Product, StockLine

WORD_FIELDS = (*text_index.PRODUCT_WORDS, "kind", "pattern", "finish", "size")
MOST_WORDS = 12
LONGEST_RESPELLED = 16
ACCENTED = {"a": "áàâãä", "c": "ç", "e": "éèêë", "i": "íìîï", "n": "ñ", "o": "óòôõö", "u": "úùûü"}
UNACCENTED = {ord(accented): letter for letter, forms in ACCENTED.items() for accented in forms}


def by_code(code: str) -> Product | None:
    """Return the product with this SKU, in any letter case, or else this barcode."""
    by_sku = Product.objects.alias(upper=Upper("sku")).filter(upper=Upper(Value(code)))
    by_barcode = Product.objects.filter(barcodes__code__in=_paddings(code))
    return by_sku.filter(archived=False).first() or by_barcode.filter(archived=False).first()


def matching(words: str) -> QuerySet[Product]:
    """Return the products that have every word somewhere, or that come in a lot of that name."""
    # An alternative can keep the database from using the text index, so only those that match something are asked.
    terms = {term: _alternatives(term) for term in words.split()[:MOST_WORDS]}
    wanted = _indexed(Product, WORD_FIELDS, *(term for term, others in terms.items() if not others))
    wanted &= Q(*(_indexed(Product, WORD_FIELDS, term) | others for term, others in terms.items() if others))
    lots = StockLine.objects.alias(upper=Upper("lot")).filter(upper=Upper(Value(words)))
    if lots.exists():
        wanted |= Q(pk__in=lots.values("product"))
    return Product.objects.filter(wanted, archived=False)


def named(words: str) -> QuerySet[Product]:
    """Return the products whose SKU or name holds the words as they were typed."""
    return Product.objects.filter(_indexed(Product, ["sku", "name"], words), archived=False)


def _alternatives(word: str) -> Q:
    """Other ways in which products do have a word: in the name of their design, or with other accents."""
    found = Q()
    if (designs := Design.objects.filter(_indexed(Design, ["name"], word))).exists():
        found |= Q(design__in=designs.values("pk"))
    if word.isalpha() and text_index.TRIGRAM <= len(word) <= LONGEST_RESPELLED:
        spellings = sorted(set(_spellings(word)) - {word.lower()})
        respelled = text_index.containing_any(Product, ["name", "colour"], spellings or [word])
        if Product.objects.filter(respelled).exists():
            found |= respelled
    return found


def _spellings(word: str) -> list[str]:
    """The word without accents, with any one, and with every e acute: so "crepe" finds crêpe, and "devore" dévoré."""
    plain = word.lower().translate(UNACCENTED)
    with_one = [
        plain[:place] + accented + plain[place + 1 :]
        for place, letter in enumerate(plain)
        for accented in ACCENTED.get(letter, "")
    ]
    return [plain, plain.replace("e", "é"), *with_one]


def _indexed(model: type[Model], fields: Sequence[str], *texts: str) -> Q:
    short = [text for text in texts if len(text) < text_index.TRIGRAM]
    looked_up = text_index.containing(model, fields, *(text for text in texts if text not in short))
    return looked_up & Q(*(containing(fields, text) for text in short))


def containing(fields: Iterable[str], text: str) -> Q:
    # SQLite ignores case in ASCII letters only.
    spellings = {text} if text.isascii() else {text, text.lower(), text.upper(), text.title()}
    return Q(*((f"{field}__icontains", spelling) for field in fields for spelling in spellings), _connector=Q.OR)


def _paddings(code: str) -> set[str]:
    """Scanners report one retail code as 12, 13 or 14 digits, padded with zeros."""
    if not (code.isdecimal() and 12 <= len(code) <= 14):
        return {code}
    return {code.lstrip("0").zfill(length) for length in (12, 13, 14)}
