from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError

from catalog.models import Product
from operations.backups.archive import restore


class Command(BaseCommand):
    help = "Bring back a backup, into SQLite or PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="discard the products and users that are there")

    def handle(self, *args: Any, **options: Any) -> None:
        if not options["replace"] and (Product.objects.exists() or User.objects.exists()):
            raise CommandError("This installation has products or users. To discard them, add --replace.")
        try:
            restore(options["file"].expanduser())
        except OSError as error:
            raise CommandError(f"{error}. The database is unchanged.") from error
        self.stdout.write(f"Restored {Product.objects.count()} products and {User.objects.count()} users.")
