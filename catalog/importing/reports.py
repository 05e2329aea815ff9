"""Tells a manager what an import did, or would do."""

import csv
import re
from collections.abc import Sequence
from typing import IO

from catalog.importing.columns import EXTRA, PROBLEM_HEADING, extra_name
from catalog.models import Import, IndexJob, Kind
from catalog.spreadsheets import csv_cell

COUNTS = (
    *("products created", "products changed", "products unchanged", "photos added", "photos changed"),
    *("barcodes added", "stock lines created", "stock lines changed", "stock lines zeroed", "rows refused"),
)


def counts(job: Import) -> list[tuple[int, str]]:
    """Return pairs such as (1, "photo added")."""
    found = [(job.counts[name], name) for name in COUNTS if job.counts.get(name)]
    return [(count, name.replace("s ", " ", 1) if count == 1 else name) for count, name in found]


def summary(job: Import) -> str:
    return ", ".join(f"{count:,} {what}" for count, what in counts(job))


def notes(job: Import) -> list[str]:
    """Say what was assumed."""
    found = list(job.reading.get("notes", []))
    columns = zip(job.reading.get("headings", []), job.reading.get("targets", []), strict=True)
    if extras := [extra_name(heading) for heading, target in columns if target == EXTRA]:
        found.append(f"Kept as extra attributes: {', '.join(extras)}.")
    for kind in Kind.values:
        if count := job.counts.get(f"assumed {kind}"):
            products = "1 new product has" if count == 1 else f"{count:,} new products have"
            again = f"revert (--revert {job.pk}), then " if job.state in Import.ENDED else ""
            found.append(f"{products} no kind, so {kind} is assumed. If wrong, {again}choose the kind (--kind).")
    return found


def without_options(message: str) -> str:
    """Messages name the command's options in brackets, which a page has no use for."""
    return re.sub(r" \(--[a-z][a-z0-9 ]*\)", "", message)


def indexing_failures(job: Import, methods: Sequence[str]) -> list[IndexJob]:
    """Return the failures among the photos that an import added or sent again."""
    own = {*job.changes.filter(model="photo").values_list("object_id", flat=True), *job.reading.get("unindexed", [])}
    failed = IndexJob.objects.filter(method__in=methods, failed=True).select_related("photo__product")
    return [failure for failure in failed if failure.photo_id in own]


def write_refused_rows(job: Import, file: IO[str]) -> None:
    """Write the refused rows as they came, each with its reason, as a CSV that can be corrected and imported."""
    headings = job.reading.get("headings") or ["sku", "image"]
    writer = csv.writer(file)
    writer.writerow(map(csv_cell, [*headings, PROBLEM_HEADING]))
    for row in job.refused_rows.iterator():
        cells = row.cells or ([] if job.reading["headings"] or not row.picture else [row.sku, row.picture["name"]])
        cells = cells + [""] * (len(headings) - len(cells))
        writer.writerow(
            map(csv_cell, [*cells[: len(headings)], f"{row.place}: {row.message}", *cells[len(headings) :]])
        )
