"""A snapshot states all the stock of the warehouses that it names, so what it omits is gone."""

from collections import Counter
from collections.abc import Mapping

from django.db.models import Count

from catalog.importing.limits import Refusal
from catalog.importing.lookups import existing_skus
from catalog.importing.zeros import NUMBER, bare
from catalog.models import Warehouse

# A small warehouse can sell out of a good share of its lines in a day; a large one cannot.
FEW_LINES, MOST_OF_FEW, MOST_OF_MANY = 20, 0.5, 0.2


def omitted_skus(rows: Counter[tuple[str, int]], groups: Mapping[str, int], force: bool) -> list[str]:
    """Return the products in stock that the sheet never mentions, unless it looks cut short.

    `rows` counts the sheet's rows by warehouse and group, and `groups` gives the group of each SKU in capitals.
    """
    named, omitted = {name for name, _ in rows}, dict[str, None]()
    # A SKU that has lost its leading zeros is refused, which must not zero the product that it stands for.
    numbers = {sku for sku in groups if NUMBER.fullmatch(sku)}
    twins = {bare(sku): groups[sku] for sku in numbers - existing_skus(numbers)}
    for warehouse in Warehouse.objects.all():
        if (name := warehouse.name.casefold()) not in named:
            continue
        lines = lacking = 0
        in_stock = warehouse.stock.exclude(quantity=0).values_list("product__sku").annotate(Count("pk"))
        for sku, count in in_stock.iterator():
            lines += count
            group = groups.get(sku.upper()) or twins.get(bare(sku), 0)
            lacking += max(0, count - rows[name, group])
            if not group:
                omitted[sku] = None
        if not force and lacking > lines * (MOST_OF_MANY if lacking > FEW_LINES else MOST_OF_FEW):
            raise Refusal(
                f"The snapshot is held back as too short: it omits {lacking:,} of the {lines:,} lines in stock at "
                f"{warehouse}. If they are really gone, accept a short snapshot (--force)."
            )
    return list(omitted)
