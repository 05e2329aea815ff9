"""Copies an import's rows into the database, so that the work can go on in batches and resume after a restart."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db.models import Count

from catalog.importing import columns, limits, named_photos, numbers, snapshots, values
from catalog.importing.cells import Cell, as_text, text_at
from catalog.importing.files import Entry, Files
from catalog.importing.limits import Refusal
from catalog.importing.options import Options
from catalog.importing.pictures import find_pictures
from catalog.importing.records import barcodes_in
from catalog.importing.sheets import Sheet, find_sheet
from catalog.models import Import, ImportRow, Kind, Product, Warehouse
from retrieval.photos import SUFFIXES as PICTURE_SUFFIXES

SKU_LENGTH = columns.FIELDS["sku"].max_length
TOTALS = {"total", "totals", "subtotal", "grandtotal", "sum"}


def stage(job: Import, files: Files) -> None:
    """Fill the job's rows, `reading` and `total`. The caller saves the job."""
    job.rows.all().delete()
    job.reading = {"headings": [], "targets": [], "samples": [], "notes": [], "numbers": "", "warehouses": []}
    rows, job.total = _Stager(job, files).rows(), 0
    while batch := list(islice(rows, 2000)):
        ImportRow.objects.bulk_create(batch)
        job.total += len(batch)


class _Stager:
    def __init__(self, job: Import, files: Files) -> None:
        self.job, self.files, self.options = job, files, Options(**job.options)
        self.reading: dict[str, Any] = job.reading
        self.groups: dict[str, int] = {}
        self.barcodes: dict[str, str] = {}
        self.stock_rows: Counter[tuple[str, int]] = Counter()
        self.named: dict[str, set[str]] = defaultdict(set)
        """For each SKU in capitals, the files that the sheet's photo columns give it."""

    def rows(self) -> Iterator[ImportRow]:
        sheet = find_sheet(self.files, self.options)
        pictures = [entry for entry in self.files.offered() if entry.suffix in PICTURE_SUFFIXES]
        self.reading |= {"home": Warehouse.default().name, "kind": self.options.kind or _likely_kind(self.job.name)}
        if sheet:
            yield from self._sheet_rows(sheet)
        elif not pictures:
            raise Refusal("There is no sheet (CSV, TXT or XLSX) and no photo to import.")
        named_in_sheet = bool(set(self.reading["targets"]) & set(columns.IMAGE_COLUMNS))
        self.reading["has_pictures"] = named_in_sheet or bool(pictures)
        yield from self._unnamed_photo_rows(pictures) if named_in_sheet else self._photo_rows(pictures, not sheet)
        used = {self.reading.get("sheet"), *(entry.name for entry in pictures)}
        others = [entry.name for entry in self.files.offered() if entry.name not in used]
        self._note("Skipped, as neither a sheet nor a photo", others)
        if self.options.snapshot:
            if "quantity" not in self.reading["targets"]:
                raise Refusal("A snapshot needs a sheet with a quantity column.")
            self.reading["warehouses"] = sorted({name for name, _ in self.stock_rows})
            for sku in snapshots.omitted_skus(self.stock_rows, self.groups, self.options.force):
                yield self._row(sku)

    def _note(self, what: str, names: list[str]) -> None:
        if names:
            more = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
            self.reading["notes"].append(f"{what}: {', '.join(names[:3])}{more}.")

    def _row(self, sku: str, **fields: Any) -> ImportRow:
        if not 0 < len(sku) <= SKU_LENGTH:
            fields["fault"] = f"The SKU is longer than {SKU_LENGTH} characters." if sku else "The row has no SKU."
        # Rows without a SKU have nothing to do with one another.
        group = self.groups.setdefault(sku.upper() or f" {len(self.groups)}", len(self.groups) + 1)
        return ImportRow(job_id=self.job.pk, group=group, sku=sku[:SKU_LENGTH], **fields)

    def _sheet_rows(self, sheet: Sheet) -> Iterator[ImportRow]:
        targets = self._match_columns(sheet)
        places = {target: place for place, target in enumerate(targets)}
        numeric = [place for place, target in enumerate(targets) if target in values.NUMERIC]
        pictured = [place for place, target in enumerate(targets) if target in columns.IMAGE_COLUMNS]
        samples = self.reading["samples"] = [""] * len(targets)
        evidence, warehouses = numbers.Evidence(), set()
        for number, cells in self._product_rows(sheet, targets):
            row = self._row(text_at(cells, places["sku"]), number=number, cells=cells[: limits.MAX_COLUMNS])
            row.fault = row.fault or self._fault(row, targets)
            samples[:] = [sample or text_at(cells, place)[:40] for place, sample in enumerate(samples)]
            for place in numeric:
                if place < len(cells) and isinstance(cell := cells[place], str):
                    evidence.see(cell)
            for names in filter(None, (text_at(cells, place) for place in pictured)):
                self.named[row.sku.upper()] |= {entry.name for entry in find_pictures(names, self.files, sheet.name)[0]}
            warehouses.add(text_at(cells, places.get("warehouse")))
            if self.options.snapshot and row.sku:
                self._count_stock_row(row, places)
            yield row
        if not self.groups:
            raise Refusal(f"{sheet.name} has no rows below its headings.")
        for place, heading in enumerate(sheet.headings):
            if not heading and not samples[place] and targets[place] == columns.EXTRA:
                self.reading["headings"][place], targets[place] = "", columns.IGNORE
        self.reading["numbers"] = self.options.numbers or (evidence.style if evidence.ambiguous else "")
        self.reading["notes"] += [] if self.options.numbers else evidence.notes()
        known = {"", *map(str.casefold, Warehouse.objects.values_list("name", flat=True))}
        self._note("New warehouses", sorted(name for name in warehouses if name.casefold() not in known))

    def _product_rows(self, sheet: Sheet, targets: list[str]) -> Iterator[tuple[int, list[Cell]]]:
        """Leave out totals and repeated headings."""
        sku, totals = targets.index("sku"), 0
        described = [place for place, target in enumerate(targets) if target in ("name", "kind")]
        for count, (number, cells) in enumerate(sheet.rows, start=1):
            limits.check_count("rows", count, limits.MAX_ROWS)
            word = columns.key(text_at(cells, sku))
            if word in TOTALS and not any(text_at(cells, place) for place in described):
                totals = totals or number
            elif word not in columns.SKU_KEYS:
                yield number, cells
            elif not all(map(_same_heading, cells, sheet.headings)):
                raise Refusal(f"{sheet.name} has a second table, from row {number}. Import each as a file of its own.")
        if totals:
            self.reading["notes"].append(f"Rows of totals, such as row {totals}, are skipped.")

    def _count_stock_row(self, row: ImportRow, places: dict[str, int]) -> None:
        """A row with neither a warehouse nor a quantity must not bring the default warehouse into a snapshot."""
        warehouse = text_at(row.cells, places.get("warehouse"))
        if warehouse or "warehouse" not in places or text_at(row.cells, places.get("quantity")):
            self.stock_rows[(warehouse or self.reading["home"]).casefold(), row.group] += 1

    def _match_columns(self, sheet: Sheet) -> list[str]:
        if not sheet.headings:
            raise Refusal(f"{sheet.name} is empty.")
        if sheet.code_page and not self.options.encoding:
            advice = "If its letters are wrong, import it again and choose its encoding (--encoding)."
            self.reading["notes"].append(f"{sheet.name} is not in Unicode, and is read as {sheet.code_page}. {advice}")
        headings = [heading or columns.stand_in(place) for place, heading in enumerate(sheet.headings)]
        # Stored before any refusal, so that the manager can correct the matching.
        guessed = [columns.match([heading], self.options.columns)[0] for heading in headings]
        self.reading |= {"sheet": sheet.name, "headings": headings, "targets": guessed}
        targets = self.reading["targets"] = columns.match(headings, self.options.columns)
        if "sku" not in targets:
            found = ", ".join(heading[:30] for heading in headings[:12])
            raise Refusal(
                f"{sheet.name} has no SKU column among its headings ({found}). Match one to SKU, or rename it."
            )
        return targets

    def _fault(self, row: ImportRow, targets: list[str]) -> str:
        """Find what is wrong with a row that its own batch could not see."""
        if len(row.cells) > len(targets):
            return "The row has more cells than headings. Head every column, and put text with a comma in quotes."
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

    def _unnamed_photo_rows(self, pictures: list[Entry]) -> Iterator[ImportRow]:
        """A photo that no cell names joins the sheet's product that it is named after."""
        named, skipped = set().union(*self.named.values()), []
        for photo in named_photos.name_photos([entry for entry in pictures if entry.name not in named], self.groups):
            sku = photo.sku.upper()
            # Where product 3 is pictured by 7.jpg, the files are numbered in their own way, and 3.jpg is not of it.
            if sku in self.groups and all(sku in name.upper() for name in self.named.get(sku, ())):
                yield self._row(photo.sku, picture={"name": photo.name, "role": photo.role, "product": {}})
            else:
                skipped.append(photo.name)
        self._note("Skipped, as no row names them", skipped)


def _same_heading(cell: Cell, heading: str) -> bool:
    meanings = {columns.recognise(text) or columns.key(text) for text in (as_text(cell), heading)}
    return cell == "" or len(meanings) == 1


def _likely_kind(import_name: str) -> str:
    """The kind that the folder or file is named after, or else the catalogue's commonest."""
    kinds_named = {values.CHOICES["kind"].get(word) for word in re.findall("[a-z]+", import_name.lower())} - {None}
    if len(kinds_named) == 1:
        return str(kinds_named.pop())
    kinds = Product.objects.values("kind").annotate(count=Count("pk")).order_by("-count", "kind")
    return kinds[0]["kind"] if kinds else Kind.FABRIC.value
