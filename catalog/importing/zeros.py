"""A spreadsheet takes the code 0042 for a number, and saves it as 42 or 42.0."""

import re
from collections.abc import Collection, Iterable

from catalog.importing.lookups import existing_skus
from catalog.importing.records import Record
from catalog.models import Import, Product, StockLine

NUMBER = re.compile(r"0*([0-9]+)(\.0)?")
LONGEST_CODE = 20
STOCK_CODES = ("lot", "bin", "shade", "calibre")


def bare(code: str) -> str:
    """Return a code of digits as the number that it looks like, and any other as it is."""
    return match[1] if (match := NUMBER.fullmatch(code)) else code


def sku_twins(job: Import, new_skus: Iterable[str]) -> dict[str, str]:
    """Map SKUs that the catalogue lacks to one that it has but for leading zeros.

    An import that lists both tells them apart, so they are left out.
    """
    numbers = {sku for sku in new_skus if NUMBER.fullmatch(sku)}
    padded = existing_skus(bare(sku).zfill(n) for sku in numbers for n in range(len(bare(sku)), LONGEST_CODE + 1))
    unlisted = padded - set(job.rows.filter(sku__in=padded).values_list("sku", flat=True))
    twins = {bare(sku): sku for sku in sorted(unlisted)}
    return {sku: twins[bare(sku)] for sku in numbers if bare(sku) in twins}


def respell(records: list[Record], product: Product, lines: list[StockLine], barcodes: Collection[str]) -> None:
    """Within one product, 42 can only mean its 0042: give the rows the codes as the product has them."""
    for name in STOCK_CODES:
        _respell_field([record.stock for record in records], name, [getattr(line, name) for line in lines])
    for record in records:
        record.barcodes = [_restored(code, barcodes) for code in record.barcodes]
        record.extra = {name: _restored(text, [str(product.extra.get(name))]) for name, text in record.extra.items()}
        if code := record.product.get("supplier_code"):
            record.product["supplier_code"] = _restored(code, [product.supplier_code])


def _restored(code: str, held: Collection[str]) -> str:
    if code in held or not code.isdecimal():
        return code
    return next((full for full in held if full == code.zfill(len(full))), code)


def _respell_field(rows: list[dict[str, str]], name: str, held: list[str]) -> None:
    """Either spelling finds the other, or the stock would be counted twice."""
    given = {row[name] for row in rows if name in row}
    if not (numbers := {code for code in given.difference(held) if NUMBER.fullmatch(code)}):
        return
    twins = {bare(code): code for code in held if code not in given}
    for row in rows:
        if row.get(name) in numbers:
            row[name] = twins.get(bare(row[name]), row[name])
