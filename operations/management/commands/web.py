from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from catalog.indexing.methods import network
from operations.site import Site, add_address_arguments, leave


class Command(BaseCommand):
    help = "Run the site alone, beside `worker` and `scheduler`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        site = Site(options["host"], options["port"])
        network()  # Without the model, stop before offering an address.
        site.announce()
        site.run()
        leave()
