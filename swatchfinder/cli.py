"""The `swatchfinder` command, which is also `manage.py`."""

import atexit
import io
import os
import shutil
import sys
import tempfile
from importlib.metadata import version

import django
from django.core.management import CommandError, execute_from_command_line, get_commands, load_command_class
from django.db import OperationalError

from retrieval.surface import ModelUnavailable
from swatchfinder.folders import demo_folder

OWN_APPS = {"swatchfinder", "operations", "search", "accounts", "catalog"}
LEADING_COMMANDS = ["serve", "import", "export", "search", "evaluate", "backup", "restore", "verify", "reindex"]
# The demo and `evaluate` must never reach the real catalogue's database, queue, files or backups.
OF_THE_REAL_CATALOGUE = [
    "DATABASE_URL",
    "REDIS_URL",
    "SWATCHFINDER_FILES",
    "SWATCHFINDER_S3_BUCKET",
    "SWATCHFINDER_BACKUPS",
]


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Redirected on Windows, it would fail on most alphabets.
    arguments = sys.argv[1:]
    if arguments in (["--version"], ["version"]):
        print(f"swatchfinder {version('swatchfinder')}")
        return
    if arguments[:1] == ["serve"] and "--demo" in arguments:
        set_apart(str(demo_folder()))
        os.environ["SWATCHFINDER_DEMO"] = "true"
    elif arguments[:1] == ["evaluate"]:
        set_apart(throwaway_folder())
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "swatchfinder.settings")
    django.setup()
    if arguments in ([], ["-h"], ["--help"]):
        print(_overview())
        return
    try:
        if _uses_the_data_folder(arguments):
            from operations.setup import set_up

            set_up()
        execute_from_command_line(["swatchfinder", *arguments])
    except (ModelUnavailable, CommandError) as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(f"The database cannot be used: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def throwaway_folder() -> str:
    atexit.register(shutil.rmtree, folder := tempfile.mkdtemp(prefix="swatchfinder-"), ignore_errors=True)
    return folder


def set_apart(folder: str) -> None:
    os.environ["SWATCHFINDER_DATA"] = folder
    for name in OF_THE_REAL_CATALOGUE:
        os.environ.pop(name, None)


def _uses_the_data_folder(arguments: list[str]) -> bool:
    if {"-h", "--help"} & set(arguments):
        return False
    return get_commands().get(arguments[0]) in {*OWN_APPS, "django.contrib.auth"}


def _overview() -> str:
    own = {name: app for name, app in get_commands().items() if app in OWN_APPS}
    names = [name for name in dict.fromkeys([*LEADING_COMMANDS, *sorted(own)]) if name in own]
    return "\n".join(
        [
            "usage: swatchfinder COMMAND [options]\n",
            "Find a fabric or tile in the warehouse from a photo. To try it: swatchfinder serve --demo\n",
            *(f"  {name:<21} {load_command_class(own[name], name).help}" for name in names),
            "\n`swatchfinder COMMAND --help` explains a command. `swatchfinder help` lists Django's as well.",
        ]
    )
