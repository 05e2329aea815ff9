"""The `swatchfinder` command, which is also `manage.py`."""

import os
import sys

import django
from django.core.management import execute_from_command_line, get_commands

from retrieval.surface import ModelUnavailable
from swatchfinder.folders import demo_folder


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["serve"] and "--demo" in arguments:
        os.environ["SWATCHFINDER_DATA"] = str(demo_folder())
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "swatchfinder.settings")
    django.setup()
    if _uses_the_data_folder(arguments):
        from operations.setup import set_up

        set_up()
    try:
        execute_from_command_line(["swatchfinder", *arguments])
    except ModelUnavailable as error:
        sys.exit(str(error))


def _uses_the_data_folder(arguments: list[str]) -> bool:
    if not arguments or {"-h", "--help"} & set(arguments):
        return False
    return get_commands().get(arguments[0]) in {"accounts", "catalog", "operations", "search"}
