"""Copies an import's rows into the database, so that the work can go on in batches and resume after a restart."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import PurePath
from typing import Any

from django.db.models import Count

from catalog.importing import columns, limits, named_photos, numbers, snapshots, values
from catalog.importing.files import Entry, Files
from catalog.importing.limits import Refusal
from catalog.importing.options import Options
from catalog.importing.records import barcodes_in
from catalog.importing.sheets import Cell, Sheet, as_text, find_sheet
from catalog.models import Import, ImportRow, Kind, Product, Warehouse
from retrieval.photos import SUFFIXES as PICTURE_SUFFIXES

SKU_LENGTH = columns.FIELDS["sku"].max_length
TOTALS = {"total", "totals", "subtotal", "grandtotal", "sum"}


def stage(job: Import, files: Files, alive: Callable[[], object]) -> None:
    """Fill the job's rows, `reading` and `total`. The caller saves the job."""
    job.rows.all().delete()
    job.reading = {"headings": [], "targets": [], "samples": [], "notes": [], "numbers": "", "warehouses": []}
    rows, job.total = _Stager(job, files).rows(), 0
    while batch := list(islice(rows, 2000)):
        ImportRow.objects.bulk_create(batch)
        job.total += len(batch)
        alive()


class _Stager:
    def __init__(self, job: Import, files: Files) -> None:
        self.job, self.files, self.options = job, files, Options(**job.options)
        self.reading: dict[str, Any] = job.reading
        self.groups: dict[str, int] = {}
        self.barcodes: dict[str, str] = {}
        self.stock_rows: Counter[tuple[str, int]] = Counter()

    def rows(self) -> Iterator[ImportRow]:
        sheet = find_sheet(self.files, self.options.columns)
        pictures = [entry for entry in self.files.offered() if entry.suffix in PICTURE_SUFFIXES]
        self.reading |= {"home": Warehouse.default().name, "kind": self.options.kind or _likely_kind(self.job.name)}
        if sheet:
            yield from self._sheet_rows(sheet)
        elif not pictures:
            raise Refusal("There is no sheet (CSV, TXT or XLSX) and no photo to import.")
        named_in_sheet = bool(set(self.reading["targets"]) & set(columns.IMAGE_COLUMNS))
        self.reading["has_pictures"] = named_in_sheet or bool(pictures)
        if not named_in_sheet:
            yield from self._photo_rows(pictures, may_create=not sheet)
            self._note_other_files(sheet)
        if self.options.snapshot:
            if "quantity" not in self.reading["targets"]:
                raise Refusal("A snapshot needs a sheet with a quantity column.")
            self.reading["warehouses"] = sorted({name for name, _ in self.stock_rows})
            for sku in snapshots.omitted_skus(self.stock_rows, self.groups, self.options.force):
                yield self._row(sku)

    def _note_other_files(self, sheet: Sheet | None) -> None:
        names = [entry.name for entry in self.files.offered() if entry.suffix not in PICTURE_SUFFIXES]
        if others := [name for name in names if not sheet or name != sheet.name]:
            more = f" and {len(others) - 3:,} more" if len(others) > 3 else ""
            self.reading["notes"].append(f"Skipped, as neither a sheet nor a photo: {', '.join(others[:3])}{more}.")

    def _row(self, sku: str, **fields: Any) -> ImportRow:
        if not 0 < len(sku) <= SKU_LENGTH:
            fields["fault"] = f"The SKU is longer than {SKU_LENGTH} characters." if sku else "The row has no SKU."
        # Rows without a SKU have nothing to do with one another.
        group = self.groups.setdefault(sku.upper() or f" {len(self.groups)}", len(self.groups) + 1)
        return ImportRow(job_id=self.job.pk, group=group, sku=sku[:SKU_LENGTH], **fields)

    def _sheet_rows(self, sheet: Sheet) -> Iterator[ImportRow]:
        targets = self._match_columns(sheet)
        numeric = [place for place, target in enumerate(targets) if target in values.NUMERIC]
        places = {target: place for place, target in enumerate(targets)}
        evidence, skipped = numbers.Evidence(), 0
        for count, (number, cells) in enumerate(sheet.rows, start=1):
            limits.check_count("rows", count, limits.MAX_ROWS)
            sku = _text(cells, places["sku"])
            if columns.key(sku) in TOTALS and not any(_text(cells, places.get(name)) for name in ("name", "kind")):
                skipped = skipped or number
                continue
            row = self._row(sku, number=number, cells=cells[: limits.MAX_COLUMNS])
            row.fault = row.fault or self._fault(row, targets)
            if count == 1:
                self.reading["samples"] = [_text(cells, place)[:40] for place in range(len(targets))]
            for place in numeric:
                if place < len(cells) and isinstance(cell := cells[place], str):
                    evidence.see(cell)
            if self.options.snapshot and row.sku:
                self._count_stock_row(row, places)
            yield row
        if skipped:
            self.reading["notes"].append(f"Rows of totals, such as row {skipped}, are skipped.")
        if not self.groups:
            raise Refusal(f"{sheet.name} has no rows below its headings.")
        self.reading["numbers"] = self.options.numbers or (evidence.style if evidence.ambiguous else "")
        self.reading["notes"] += [] if self.options.numbers else evidence.notes()

    def _count_stock_row(self, row: ImportRow, places: dict[str, int]) -> None:
        """A row with neither a warehouse nor a quantity must not bring the default warehouse into a snapshot."""
        warehouse = _text(row.cells, places.get("warehouse"))
        if warehouse or "warehouse" not in places or _text(row.cells, places.get("quantity")):
            self.stock_rows[(warehouse or self.reading["home"]).casefold(), row.group] += 1

    def _match_columns(self, sheet: Sheet) -> list[str]:
        if not sheet.headings:
            raise Refusal(f"{sheet.name} is empty.")
        # Stored before any refusal, so that the manager can correct the matching.
        guessed = [columns.match([heading], self.options.columns)[0] for heading in sheet.headings]
        self.reading |= {"sheet": sheet.name, "headings": sheet.headings, "targets": guessed}
        targets = self.reading["targets"] = columns.match(sheet.headings, self.options.columns)
        if "sku" not in targets:
            found = ", ".join(heading[:30] for heading in sheet.headings[:12])
            raise Refusal(
                f"{sheet.name} has no SKU column among its headings ({found}). Match one to SKU, or rename it."
            )
        return targets

    def _fault(self, row: ImportRow, targets: list[str]) -> str:
        """Find what is wrong with a row that its own batch could not see."""
        if len(row.cells) > len(targets):
            return "The row has more cells than there are headings. Put quotation marks around text with a comma."
        for target, cell in zip(targets, row.cells, strict=False):
            for code in barcodes_in(as_text(cell)) if target == "barcode" else ():
                owner = self.barcodes.setdefault(code, row.sku)
                if owner.upper() != row.sku.upper() and not values.ROUNDED_CODE.fullmatch(code):
                    return f"The sheet gives the barcode {code} to {owner} too."
        return ""

    def _photo_rows(self, pictures: list[Entry], may_create: bool) -> Iterator[ImportRow]:
        numbered = []
        for photo in named_photos.name_photos(pictures, self.groups):
            fault = photo.fault if photo.known or may_create else "The photo is named after no SKU in the sheet."
            product = {"kind": photo.kind} if photo.kind and not (photo.known or self.options.kind) else {}
            if not photo.known and named_photos.NUMBERED.fullmatch(photo.sku):
                numbered.append(photo.sku)
            yield self._row(
                photo.sku, picture={"name": photo.name, "role": photo.role, "product": product}, fault=fault
            )
        if numbered and may_create:
            base = numbered[0].rpartition("_")[0]
            self.reading["notes"].append(
                f"Names such as {numbered[0]} are taken as whole SKUs, as no product or photo is called {base}."
            )


def _text(cells: list[Cell], place: int | None) -> str:
    return as_text(cells[place]) if place is not None and place < len(cells) else ""


def _likely_kind(import_name: str) -> str:
    """The kind that the folder or file is named after, or else the catalogue's commonest."""
    if named := values.CHOICES["kind"].get(columns.key(PurePath(import_name).stem)):
        return named
    kinds = Product.objects.values("kind").annotate(count=Count("pk")).order_by("-count", "kind")
    return kinds[0]["kind"] if kinds else Kind.FABRIC.value
