"""Takes an import one batch of rows further, as a preview or for real."""

from collections import Counter
from contextlib import nullcontext
from typing import Any

from django.db import transaction
from django.db.models import Q

from catalog import history
from catalog.importing.files import Files
from catalog.importing.pictures import load_pictures
from catalog.importing.planning import Plan
from catalog.importing.records import Record, RowReader
from catalog.indexing.methods import SURFACE
from catalog.indexing.queue import retry
from catalog.models import Import, ImportRow, IndexJob, Lease, Product, StockLine

ROWS, ROWS_WITH_PICTURES = 1000, 50
EXAMPLES = 200
"""How many created products, and how many changed ones, a preview describes."""


class Superseded(Exception):
    """Someone else has moved the import on, or stopped it."""


def run_batch(job: Import, files: Files) -> bool:
    """Do the next batch and save it together with the job's progress. Return False when no rows are left."""
    if not (rows := _next_rows(job)):
        return False
    real = job.state == Import.State.RUNNING
    reader = RowReader(job.reading)
    records = [reader.read(row) for row in rows]
    load_pictures(records, files, job.reading.get("sheet", ""), real)
    with transaction.atomic() if real else nullcontext():
        if real:
            take_turn()
        plan = Plan(job, records, lock=real)
        if real:
            plan.edits.save(job, job.user)
            StockLine.objects.filter(pk__in=plan.recounted).update(counted_at=plan.now)
            _index_again(job, plan.photos_held)
        with transaction.atomic():
            _report(job, records, None if real else plan)
            counts = dict(Counter(job.counts) + plan.counts)
            save_progress(job, cursor=rows[-1].group, done=job.done + len(rows), counts=counts)
    return True


def take_turn() -> None:
    """Make imports write one after another, so that two of them cannot both create a product or a line."""
    Lease.objects.select_for_update().get_or_create(name="import writes")


def save_progress(job: Import, **values: Any) -> None:
    """Raises `Superseded`, which undoes the surrounding transaction, if the job is no longer as it was read."""
    values["attempts"] = 0
    unmoved = Import.objects.filter(pk=job.pk, state=job.state, cursor=job.cursor, options=job.options)
    if not unmoved.update(**values):
        raise Superseded
    for name, value in values.items():
        setattr(job, name, value)


def _index_again(job: Import, photo_ids: list[int]) -> None:
    """Sending a photo again restores its file, so what failed may work now. Note it, to report it if not."""
    unfinished = IndexJob.objects.filter(Q(failed=True) | Q(method=SURFACE), photo__in=photo_ids)
    if ids := set(unfinished.values_list("photo_id", flat=True)):
        job.reading["unindexed"] = [*job.reading.get("unindexed", []), *ids]
        save_progress(job, reading=job.reading)
        retry(unfinished.filter(failed=True))


def _next_rows(job: Import) -> list[ImportRow]:
    left = job.rows.filter(group__gt=job.cursor).order_by("group", "pk")
    size = ROWS_WITH_PICTURES if job.reading["has_pictures"] else ROWS
    last = left.values_list("group", flat=True)[size - 1 : size].first()
    return list(left.filter(group__lte=last) if last else left)


def _report(job: Import, records: list[Record], preview: Plan | None) -> None:
    rows = []
    for record in records:
        if record.error:
            record.row.outcome, record.row.message = ImportRow.Outcome.REFUSED, record.error
            rows.append(record.row)
    shown = Counter(job.counts)
    for record, edits in preview.by_product if preview else []:
        new = any(before is None and isinstance(after, Product) for before, after in edits)
        outcome = ImportRow.Outcome.CREATED if new else ImportRow.Outcome.CHANGED
        shown[f"products {outcome}"] += 1
        if shown[f"products {outcome}"] <= EXAMPLES:
            record.row.outcome, record.row.message = outcome, " ".join(_in_words(*edit) for edit in edits[:20])
            rows.append(record.row)
    ImportRow.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["id"], update_fields=["outcome", "message"]
    )


def _in_words(before: Any, after: Any) -> str:
    new = history.values(after)
    if before:
        old = history.values(before)
        changes = [
            f"{name.replace('_', ' ')} {old.get(name, 'blank')} → {new.get(name, 'blank')}"
            for name in old | new
            if old.get(name) != new.get(name)
        ]
        return f"{'Product' if isinstance(after, Product) else before}: {', '.join(changes)}."
    if isinstance(after, StockLine):
        return f"{after}, {after.warehouse}: {new['quantity']} {after.get_unit_display()}".strip() + "."
    if isinstance(after, Product):
        return f"New {after.kind} {after.name}".strip() + "."
    return f"New {after._meta.verbose_name} {after}."
