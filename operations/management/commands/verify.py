from argparse import ArgumentParser
from typing import Any

from django.core.files.storage import default_storage
from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone

from catalog.models import Photo
from operations.chores import ABANDONED
from operations.files import check_files


class Command(BaseCommand):
    help = "Find stored files that are missing, altered or orphaned."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--delete-orphans", action="store_true", help="delete those that are over a day old")

    def handle(self, *args: Any, **options: Any) -> None:
        found = check_files()
        for state, names in [("missing", found.missing), ("altered", found.altered)]:
            for name in names:
                skus = ", ".join(_skus(name))
                self.stdout.write(f"{state}: {name}" + (f" ({skus})" if skus else ""))
        for name in found.orphaned:
            # A younger one may belong to an upload that is still on its way into the database.
            deleting = (
                options["delete_orphans"] and default_storage.get_modified_time(name) < timezone.now() - ABANDONED
            )
            if deleting:
                default_storage.delete(name)
            self.stdout.write(f"orphaned: {name}" + (" (deleted)" if deleting else ""))
        summary = (
            f"Checked {found.checked} files: {len(found.missing)} missing, {len(found.altered)} altered, "
            f"{len(found.orphaned)} orphaned."
        )
        if found.missing or found.altered:
            raise CommandError(summary)
        self.stdout.write(summary)


def _skus(name: str) -> list[str]:
    sha256 = name.rpartition("/")[2].partition(".")[0]
    return list(Photo.objects.filter(sha256=sha256, original=name).values_list("product__sku", flat=True))
