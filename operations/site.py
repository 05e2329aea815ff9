"""Runs the site on waitress."""

import errno
import logging
import os
import signal
import socket
import sys
import tempfile
import threading
from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any, NoReturn

import segno
from django.conf import settings
from django.core.management import CommandError
from django.db import connections
from waitress.server import create_server

from accounts.links import first_administrator_path
from catalog.facets import facets
from catalog.indexing.live import live_index
from operations.addresses import EVERYWHERE, is_local, reachable_names
from operations.application import site_application

log = logging.getLogger(__name__)

REQUEST_THREADS = 8
BEHIND_A_PROXY: dict[str, Any] = {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        nargs="?",
        default="127.0.0.1",
        const=EVERYWHERE,
        help="the address to listen on (default: this machine only); by itself, every address, so phones can connect",
    )
    parser.add_argument("--port", type=int, default=8000, help="default: 8000")


class Site:
    """Takes its port at once, so that a clash shows before any slow preparation."""

    def __init__(self, host: str, port: int) -> None:
        self.host, self.socket = host, _listen(host, port)
        names = reachable_names(host)
        self.addresses = [f"http://{name}:{self.socket.getsockname()[1]}" for name in names]
        if settings.HTTPS:
            self.addresses = [f"https://{settings.ALLOWED_HOSTS[0]}"]
        else:
            settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *names]

    def announce(self) -> None:
        say(f"Swatchfinder is at {self.addresses[0]}/")
        if not is_local(self.host) and not settings.HTTPS:
            say(f"Also at {', '.join(self.addresses[1:])}\nScan this with a phone on the same network:")
            segno.make_qr(self.addresses[0]).terminal(compact=(sys.stdout.encoding or "").lower() == "utf-8")
            sys.stdout.flush()
        if path := first_administrator_path():
            say(f"Open this link to create the first administrator. It works once:\n  {self.addresses[0]}{path}")

    def run(self) -> None:
        """Answer requests until Ctrl-C or SIGTERM."""
        # The system's temporary folder is often held in memory, and too small for a supplier's ZIP.
        tempfile.tempdir = str(settings.TEMPORARY_FOLDER)
        in_background(warm_up)
        # A shell starts background jobs with SIGINT ignored, and Python would leave it so.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.default_int_handler)
        create_server(
            site_application(),
            sockets=[self.socket],
            threads=REQUEST_THREADS,
            connection_limit=500,
            max_request_body_size=settings.MAX_UPLOAD_BYTES,
            recv_bytes=2**18,
            ident="Swatchfinder",
            **(BEHIND_A_PROXY if settings.HTTPS else {}),
        ).run()


def warm_up() -> None:
    live_index()
    say("Photo search is ready.")
    facets()


def leave() -> NoReturn:
    """Skip the interpreter's shutdown, which aborts if a background thread is inside the image model."""
    say("Stopped.")
    os._exit(0)


def say(text: str) -> None:
    print(text, flush=True)


def in_background(task: Callable[[], object]) -> None:
    def run() -> None:
        try:
            task()
        except Exception:
            log.exception("%s failed.", task.__name__)
        finally:
            connections.close_all()

    threading.Thread(target=run, name=task.__name__, daemon=True).start()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            message = f"Port {port} is in use. Stop what runs there, or choose another with --port {port + 1}."
        else:
            message = f"Cannot listen on {host}, port {port}: {error}"
        raise CommandError(message) from error
