from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from operations.backups.archive import back_up


class Command(BaseCommand):
    help = "Write the database and the stored files to one ZIP, also while the site runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"].expanduser()
        if path.is_dir():
            raise CommandError(f"{path} is a folder. Name a file, such as {path / 'swatchfinder.zip'}.")
        try:
            damaged = back_up(path)
        except OSError as error:
            raise CommandError(f"The backup could not be written: {error}") from error
        self.stdout.write(f"Wrote {path}.")
        if damaged:
            raise CommandError(
                "These files are missing or altered in the storage, and so in it:\n" + "\n".join(damaged)
            )
