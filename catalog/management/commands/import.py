from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from catalog.importing import jobs, reports
from catalog.importing.columns import TARGETS
from catalog.importing.limits import Refusal
from catalog.importing.options import Options
from catalog.indexing.drain import drain
from catalog.indexing.methods import SURFACE, TITLES
from catalog.models import Import, ImportProfile, ImportRow, Kind

SHOWN = 100


class Command(BaseCommand):
    help = "Import a sheet (CSV, TXT, XLSX), a ZIP, or a folder with a sheet or with photos named by SKU."

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("path", nargs="?", type=Path, metavar="PATH")
        what.add_argument("--revert", type=int, metavar="NUMBER", help="undo an earlier import")
        add = parser.add_argument
        add("--dry-run", action="store_true", help="show what would be created, changed and refused")
        add("--method", action="append", choices=TITLES, help="wait for this method; may repeat (default: surface)")
        add("--no-wait", action="store_true", help="leave the indexing to the worker")
        add("--kind", choices=Kind.values, help="for new products whose rows give none")
        add("--column", action="append", default=[], metavar="HEADING=FIELD", help="correct a match; may repeat")
        add("--numbers", choices=ImportProfile.Numbers.values, help="the decimal mark")
        add("--encoding", type=str.lower, choices=ImportProfile.Encoding.values, help="of text that is not Unicode")
        add("--profile", metavar="NAME", help="use a saved matching, number format and encoding")
        add("--save-profile", metavar="NAME", help="save this matching, number format and encoding")
        add("--snapshot", action="store_true", help="zero the lines that the sheet omits, in the warehouses it names")
        add("--force", action="store_true", help="accept a snapshot that looks too short")
        add("--failed-rows", type=Path, metavar="FILE.csv", help="write the refused rows, with reasons")

    def handle(self, *args: Any, **given: Any) -> None:
        if given["revert"] is not None and given["dry_run"]:
            raise CommandError("A revert has no dry run.")
        for job in jobs.close_killed_commands():
            self.stderr.write(f"Import {job.pk} of {job.path} was cut short. Import it again to get the rest.")
        try:
            if given["revert"] is None:
                self._import(given)
            else:
                self._revert(given["revert"])
        except KeyboardInterrupt:
            raise CommandError("Interrupted. What was done is kept: run the same command again to finish.") from None

    def _import(self, given: dict[str, Any]) -> None:
        options = _options(given)
        job = jobs.import_path(Path(given["path"]), options, given["dry_run"])
        try:
            if job.error:
                raise CommandError(job.error)
            if given["save_profile"]:
                options.save_profile(given["save_profile"])
            self._report(job, given["failed_rows"])
            problems = [f"{count:,} of the rows failed."] if (count := job.counts.get("rows refused")) else []
        finally:
            jobs.discard(job)
        if not given["dry_run"] and not given["no_wait"]:
            problems += self._index(job, given["method"] or [SURFACE])
        if problems:
            raise CommandError(" ".join(problems))

    def _report(self, job: Import, failed_rows: Path | None) -> None:
        for row in job.rows.filter(outcome__in=[ImportRow.Outcome.CREATED, ImportRow.Outcome.CHANGED]).order_by("pk"):
            self.stdout.write(f"{row.sku}: {row.message}")
        for row in job.refused_rows[:SHOWN]:
            self.stderr.write(f"{row.place}{f' ({row.sku})' if row.sku else ''}: {row.message}")
        if job.counts.get("rows refused", 0) > SHOWN and not failed_rows:
            self.stderr.write(f"These are the first {SHOWN} failures. --failed-rows FILE.csv writes them all.")
        for note in reports.notes(job):
            self.stdout.write(note)
        title = "Dry run, nothing saved" if job.state == Import.State.PREVIEW else f"Import {job.pk}"
        self.stdout.write(f"{title}: {reports.summary(job)}.")
        if failed_rows:
            try:
                with failed_rows.open("w", encoding="utf-8-sig", newline="") as file:
                    reports.write_refused_rows(job, file)
            except OSError as error:
                raise CommandError(f"{failed_rows} cannot be written: {error.strerror}.") from error

    def _index(self, job: Import, methods: list[str]) -> list[str]:
        if not job.reading["has_pictures"] and methods == [SURFACE]:
            return []
        drain(methods)
        failed = reports.indexing_failures(job, methods)
        for failure in failed:
            self.stderr.write(f"{failure.photo.product.sku}, {failure.photo}: {failure.error}")
        return [f"{len(failed):,} of the photos could not be indexed."] if failed else []

    def _revert(self, number: int) -> None:
        if not (job := Import.objects.filter(pk=number).first()):
            raise CommandError(f"There is no import {number}.")
        try:
            jobs.revert_here(job)
        except Refusal as refusal:
            raise CommandError(refusal) from refusal
        for row in job.conflicts:
            self.stderr.write(f"{row.sku}: {row.message}")
        if job.error or job.conflicts:
            raise CommandError(job.error or f"Import {number} is reverted, except for the conflicts above.")
        self.stdout.write(f"Import {number} is reverted.")


def _options(given: dict[str, Any]) -> Options:
    profile = (
        ImportProfile.objects.filter(name__iexact=given["profile"]).first() if given["profile"] else ImportProfile()
    )
    if not profile:
        saved = ", ".join(ImportProfile.objects.values_list("name", flat=True)) or "none"
        raise CommandError(f"There is no profile “{given['profile']}”. Saved profiles: {saved}.")
    if len(given["save_profile"] or "") > 100:
        raise CommandError("A profile's name has at most 100 characters.")
    columns = dict(profile.columns)
    for correction in given["column"]:
        heading, _, target = correction.rpartition("=")
        if not heading or (target := target.strip().lower()) not in TARGETS:
            raise CommandError(f"--column takes HEADING=FIELD, where FIELD is one of: {', '.join(TARGETS)}.")
        columns[heading] = target
    chosen = {name: given[name] for name in ("numbers", "encoding", "kind", "snapshot", "force") if given[name]}
    return replace(Options.of_profile(profile), columns=columns, **chosen)
