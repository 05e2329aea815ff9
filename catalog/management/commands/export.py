from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from catalog.exporting import WRITERS, ExportError
from catalog.models import Product


class Command(BaseCommand):
    help = "Write the catalogue and its stock to a sheet, in the columns that `import` reads."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.csv|.xlsx")

    def handle(self, *args: Any, **options: Any) -> None:
        path: Path = options["file"]
        if not (write := WRITERS.get(path.suffix[1:].lower())):
            raise CommandError("The file's name must end in .csv or .xlsx.")
        partial = path.with_name(f".{path.name}.partial")
        try:
            try:
                with partial.open("wb") as file:
                    write(Product.objects.all(), file)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
        except (OSError, ExportError) as error:
            raise CommandError(f"{path} cannot be written: {getattr(error, 'strerror', error)}") from error
        self.stdout.write(f"Wrote {Product.objects.count():,} products to {path}.")
