import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from operations.workers import run_worker


class Command(BaseCommand):
    help = "Index photos, run imports and calibrate. Start as many as you like, on any machine."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--processes", type=int, default=1, help="each with SWATCHFINDER_THREADS (default: 1)")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["processes"] > 1 and not settings.REDIS_URL:
            raise CommandError("--processes needs REDIS_URL. Without Redis, start the command several times.")
        sys.exit(run_worker(options["processes"]))
