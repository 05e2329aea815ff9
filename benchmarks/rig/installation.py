"""One installation of Swatchfinder in a folder, configured as a user would: by the environment."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import psycopg

from benchmarks.rig.processes import LOOPBACK, Process, free_port, wait_until

ROOT = Path(__file__).resolve().parents[2]
PASSWORD = "a password for the rig"
INHERITED = ("SWATCHFINDER_CACHE", "SWATCHFINDER_MODEL")

ADD_USERS = """
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from accounts.roles import set_role
password = make_password({password!r})
for name in {names!r}:
    set_role(User.objects.create(username=name, password=password), name.partition("-")[0])
"""
ONLY_SURFACE = """
from catalog.indexing.queue import switch
from retrieval.descriptors import DESCRIPTORS
for method in DESCRIPTORS:
    switch(method, False)
"""


class Installation:
    def __init__(self, folder: Path, data: Path | None = None, **environment: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.data = folder, data or folder / "data"
        own = ("SWATCHFINDER_", "DATABASE_URL", "REDIS_URL", "DJANGO_", "AWS_")
        inherited = {name: value for name, value in os.environ.items() if name in INHERITED or not name.startswith(own)}
        self.environment = inherited | {"SWATCHFINDER_DATA": str(self.data)} | environment

    def run(self, *arguments: object, module: str = "swatchfinder") -> str:
        """Run a command to its end, and return what it printed."""
        command = [sys.executable, "-m", module, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, cwd=ROOT, capture_output=True, text=True, timeout=900)
        if done.returncode:
            raise RuntimeError(f"{' '.join(command[2:4])} failed:\n{done.stdout[-2000:]}{done.stderr[-4000:]}")
        return done.stdout

    def process(self, name: str, *arguments: object, port: int | None = None, module: str = "swatchfinder") -> Process:
        command = [sys.executable, "-m", module, *arguments]
        return Process(command, self.folder / f"{name}.log", port, env=self.environment, cwd=ROOT)

    def site(self, name: str, *arguments: object) -> Process:
        """Return a `serve` or `web` process on a port of its own."""
        port = free_port()
        return self.process(name, *arguments, "--port", port, port=port)

    def prepare(self, users: list[str], published_methods: bool = False) -> None:
        """Set the database up, with users whose names begin with their role."""
        script = ADD_USERS.format(password=PASSWORD, names=users) + ("" if published_methods else ONLY_SURFACE)
        self.run("shell", "--no-imports", "-c", f"from operations.setup import set_up\nset_up()\n{script}")

    def call(self, function: str, *arguments: object) -> Any:
        """Call a function, named with its module, inside the installation. Arguments and result travel as JSON."""
        module, _, name = function.rpartition(".")
        result = f"module.{name}(*json.loads({json.dumps(arguments)!r}))"
        script = f"import json, {module} as module\nprint(json.dumps({result}))"
        return json.loads(self.run("shell", "--no-imports", "-c", script).splitlines()[-1])

    def query(self, sql: str) -> list[Any]:
        """Read the database behind the product's back."""
        if url := self.environment.get("DATABASE_URL"):
            with psycopg.connect(url) as server:
                return server.execute(sql).fetchall()
        with closing(sqlite3.connect(self.data / "swatchfinder.sqlite3", timeout=30)) as file:
            return file.execute(sql).fetchall()

    def count(self, rows: str) -> int:
        return self.query(f"SELECT count(*) FROM {rows}")[0][0]

    def ranking(self, round_path: str) -> list[tuple[str, float]]:
        """Return the SKUs and scores of a round, as they were shown."""
        session, number = round_path.strip("/").split("/")[1:3]
        where = f"session_id = '{session.replace('-', '')}' AND number = {int(number)}"
        [(ranking,)] = self.query(f"SELECT CAST(ranking AS text) FROM search_round WHERE {where}")
        return [(sku, score) for _, sku, _, _, score in json.loads(ranking)]

    def busy_imports(self) -> int:
        return self.count("catalog_import WHERE state IN ('checking', 'running')")

    def waiting_photos(self, method: str = "surface") -> int:
        return self.count(f"catalog_indexjob WHERE method = '{method}' AND NOT failed")

    def is_fitting(self) -> bool:
        return bool(self.count("catalog_lease WHERE name = 'model' AND holder IS NOT NULL"))

    def wait_for_indexing(self, seconds: float = 300) -> None:
        wait_until(lambda: not self.busy_imports() and not self.waiting_photos(), "indexing to end", seconds, 0.5)


def address(site: Process) -> str:
    return f"http://{LOOPBACK}:{site.port}"
