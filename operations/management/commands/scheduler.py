import signal
from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand

from operations.chores import run_scheduler


class Command(BaseCommand):
    help = "Make scheduled backups and tidy up, beside `web` and `worker`."

    def handle(self, *args: Any, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            run_scheduler()
