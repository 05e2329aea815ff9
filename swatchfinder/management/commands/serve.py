from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from catalog.indexing.methods import network
from operations.chores import run_scheduler
from operations.site import Site, add_address_arguments, in_background, leave, say
from operations.workers import embedded_worker
from swatchfinder.demo.loading import load_demo, samples_folder


class Command(BaseCommand):
    help = "Run the site and its background work on this machine."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.allow_abbrev = False  # `swatchfinder.cli` must recognise --demo before the settings load.
        parser.add_argument("--demo", action="store_true", help="serve a generated catalogue, in a folder of its own")
        add_address_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        site = Site(options["host"], options["port"])
        network()  # Without the model, stop before offering an address.
        say(f"Data folder: {settings.DATA_FOLDER}")
        if settings.DEMO:
            say(f"Sample photos to search with: {samples_folder()}")
            in_background(load_demo)
        site.announce()
        say("Press Ctrl-C to stop.")
        in_background(run_scheduler)
        with suppress(KeyboardInterrupt), embedded_worker():
            site.run()
        leave()
