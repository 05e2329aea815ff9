"""Decides which of a product's stock lines each of its rows means."""

from collections import defaultdict
from collections.abc import Sequence

from catalog.importing.records import Record
from catalog.models import StockLine

DETAILS = ("shade", "calibre", "unit")
ANY = None

Place = tuple[str | None, str | None, str | None]


def match_lines(
    records: Sequence[Record], lines: Sequence[StockLine], home: str
) -> list[tuple[Record, StockLine | None]]:
    """Pair rows with their lines, or with None for a new line. Rows that are ambiguous are refused and left out.

    Surer matches go first, so that a row which could mean any line never takes one that another row names.
    """
    matcher = _Matcher(lines, home)
    pairs: list[tuple[Record, StockLine | None]] = []
    waiting = [record for record in records if record.stock]
    for find in (matcher.exactly, matcher.by_bin, matcher.by_lot):
        unmatched = []
        for record in waiting:
            if line := find(record):
                matcher.take(record, line)
                pairs.append((record, line))
            elif not record.error:
                unmatched.append(record)
        waiting = unmatched
    for record in waiting:
        if not matcher.repeats(record) and (set(record.stock) - {"unit", "warehouse"} or not lines):
            matcher.take(record, None)
            pairs.append((record, None))
    return pairs


class _Matcher:
    def __init__(self, lines: Sequence[StockLine], home: str) -> None:
        self.home = home
        self.taken: set[int] = set()
        self.stated: dict[tuple[str, ...], Record] = {}
        self.lines: dict[Place, list[StockLine]] = defaultdict(list)
        for line in lines:
            for warehouse in (line.warehouse.name.casefold(), ANY):
                for lot in (line.lot.casefold(), ANY):
                    for shelf in (line.bin.casefold(), ANY):
                        self.lines[warehouse, lot, shelf].append(line)

    def take(self, record: Record, line: StockLine | None) -> None:
        self.stated.setdefault(self._identity(record), record)
        if line:
            self.taken.add(line.pk)

    def exactly(self, record: Record) -> StockLine | None:
        warehouse, lot, shelf = self._identity(record)[:3]
        free = self._free(record, self.lines[warehouse, lot, shelf])
        same = [line for line in free if self._identity(record)[3:] == tuple(_details(line))]
        return same[0] if same else self._only(record, free)

    def by_bin(self, record: Record) -> StockLine | None:
        if "bin" not in record.stock or self._identity(record) in self.stated:
            return None
        return self._only(record, self._free(record, self._candidates(record, record.stock["bin"].casefold())))

    def by_lot(self, record: Record) -> StockLine | None:
        if self._identity(record) in self.stated:
            return None
        lines = self._candidates(record, ANY)
        if len(lines) == 1:
            return None if lines[0].pk in self.taken or _is_another_shade(record, lines[0]) else lines[0]
        if "bin" in record.stock and "quantity" in record.stock:
            return None
        # Lines that other rows have taken count too: the row could be the total of them all.
        line = self._only(record, self._suited(record, lines))
        return line if line and line.pk not in self.taken else None

    def repeats(self, record: Record) -> bool:
        """Say whether an earlier row gave this line. That is in order for a row that only adds a photo."""
        if not (first := self.stated.get(self._identity(record))):
            return False
        quantity = record.stock.get("quantity")
        if quantity is not None and (quantity != first.stock.get("quantity") or record.pictures == first.pictures):
            record.refuse(f"Row {first.row.number} gives the same lot and bin. Put their total on one row.")
        return True

    def _identity(self, record: Record) -> tuple[str, ...]:
        stock = {"warehouse": self.home} | record.stock
        return tuple(stock.get(name, "").casefold() for name in ("warehouse", "lot", "bin", *DETAILS))

    def _candidates(self, record: Record, shelf: str | None) -> list[StockLine]:
        """A blank lot matches any. So does a blank warehouse, unless a quantity could land in the wrong one."""
        warehouse, lot = self._identity(record)[:2]
        lines = self.lines[warehouse, lot or ANY, shelf]
        if lines or "warehouse" in record.stock:
            return lines
        elsewhere = self.lines[ANY, lot or ANY, shelf]
        if elsewhere and "quantity" in record.stock and shelf is ANY:
            record.refuse(f"This stock lies in {elsewhere[0].warehouse}, not {self.home}. Give the row a warehouse.")
            return []
        return elsewhere

    def _free(self, record: Record, lines: list[StockLine]) -> list[StockLine]:
        return [line for line in self._suited(record, lines) if line.pk not in self.taken]

    def _suited(self, record: Record, lines: list[StockLine]) -> list[StockLine]:
        wanted = self._identity(record)[3:]
        return [
            line
            for line in lines
            if all(not (want and has) or want == has for want, has in zip(wanted, _details(line), strict=True))
        ]

    def _only(self, record: Record, lines: list[StockLine]) -> StockLine | None:
        if len(lines) > 1:
            record.refuse(f"{len(lines)} stock lines match. Give the warehouse, lot, bin and shade of one.")
        return lines[0] if len(lines) == 1 else None


def _is_another_shade(record: Record, line: StockLine) -> bool:
    """Without a lot, another shade or calibre in another quantity is other goods, and not a correction."""
    pairs = [(record.stock.get(name, "").casefold(), getattr(line, name).casefold()) for name in ("shade", "calibre")]
    differs = any(given and held and given != held for given, held in pairs)
    return differs and "lot" not in record.stock and record.stock.get("quantity", line.quantity) != line.quantity


def _details(line: StockLine) -> list[str]:
    return [getattr(line, name).casefold() for name in DETAILS]
