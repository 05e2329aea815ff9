from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from catalog.indexing.drain import drain
from catalog.indexing.methods import SURFACE, TITLES
from catalog.indexing.queue import queue_missing
from catalog.models import IndexJob, Snapshot


class Command(BaseCommand):
    help = "Compute missing features, retry failed photos and rebuild the index."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--method", action="append", choices=TITLES, help="may be repeated (default: surface)")

    def handle(self, *args: Any, **options: Any) -> None:
        methods = options["method"] or [SURFACE]
        if SURFACE in methods:
            queue_missing(SURFACE)
            Snapshot.objects.all().delete()
        drain(methods)
        failed = IndexJob.objects.filter(method__in=methods, failed=True).select_related("photo__product")
        for job in failed:
            self.stderr.write(f"{job.photo.product.sku}, {job.photo}: {job.error}")
        if failed:
            raise CommandError(f"{len(failed)} photos could not be indexed.")
