"""PostgreSQL, Redis and an S3 server, each empty, on a free port of the loopback address."""

import os
import shutil
import signal
import subprocess
import tempfile
import uuid
from pathlib import Path
from typing import Any

import boto3
import psycopg
import redis
from botocore.exceptions import BotoCoreError, ClientError

from benchmarks.rig.processes import LOOPBACK, Process, free_port


def program(name: str) -> str:
    """Debian keeps PostgreSQL's programs off the PATH."""
    found = shutil.which(name) or max(map(str, Path("/usr/lib/postgresql").glob(f"*/bin/{name}")), default=None)
    if not found:
        raise FileNotFoundError(f"{name} is not installed.")
    return found


class PostgreSQL(Process):
    stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave.

    def __init__(self, logs: Path) -> None:
        self.folder, port = tempfile.mkdtemp(prefix="swatchfinder-postgresql-"), free_port()
        owner: dict[str, Any] = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(self.folder, "nobody")
            owner["user"] = "nobody"
        create = [program("initdb"), "-D", self.folder, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(create, check=True, stdout=subprocess.DEVNULL, **owner)
        command = [program("postgres"), "-D", self.folder, "-h", LOOPBACK, "-p", port, "-k", ""]
        super().__init__(command, logs / "postgresql.log", port, **owner)
        self.url = f"postgresql://postgres@{LOOPBACK}:{port}"

    def __exit__(self, *exception: object) -> None:
        super().__exit__()
        shutil.rmtree(self.folder)

    def is_ready(self) -> bool:
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self) -> str:
        name = f"swatchfinder_{uuid.uuid4().hex}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self.url}/{name}"


class Redis(Process):
    def __init__(self, logs: Path) -> None:
        port = free_port()
        command = [program("redis-server"), "--bind", LOOPBACK, "--port", port, "--save", ""]
        super().__init__(command, logs / "redis.log", port, cwd=logs)
        self.url = f"redis://{LOOPBACK}:{port}/0"

    def flush(self) -> None:
        with redis.Redis.from_url(self.url) as client:
            client.flushall()


class S3(Process):
    """SeaweedFS, with one bucket."""

    BUCKET = "swatchfinder"
    stop_signal = signal.SIGKILL  # Its own way of stopping takes half a minute.

    def __init__(self, folder: Path) -> None:
        port, keys = free_port(), {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": uuid.uuid4().hex}
        parts = ["master.port", "volume.port", "filer.port"]
        ports = [f"-{name}={free_port()}" for name in [*parts, *(f"{part}.grpc" for part in [*parts, "s3.port"])]]
        command = [program("weed"), "server", f"-dir={folder}", f"-ip={LOOPBACK}", f"-ip.bind={LOOPBACK}", *ports]
        command += [
            "-s3",
            f"-s3.port={port}",
            "-s3.port.iceberg=0",
            "-master.volumeSizeLimitMB=64",
            "-master.telemetry=false",
        ]
        super().__init__(command, folder / "s3.log", port, cwd=folder, env=os.environ | keys)
        self.environment = keys | {
            "SWATCHFINDER_S3_BUCKET": self.BUCKET,
            "AWS_ENDPOINT_URL": f"http://{LOOPBACK}:{port}",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "NO_PROXY": LOOPBACK,
        }
        self.client = boto3.client(
            "s3",
            endpoint_url=self.environment["AWS_ENDPOINT_URL"],
            region_name=self.environment["AWS_DEFAULT_REGION"],
            **{name.lower(): value for name, value in keys.items()},
        )

    def is_ready(self) -> bool:
        if not super().is_ready():
            return False
        try:
            if not self.client.list_buckets()["Buckets"]:
                self.client.create_bucket(Bucket=self.BUCKET)
            self.client.put_object(Bucket=self.BUCKET, Key="probe", Body=bytes(4096))
            self.client.delete_object(Bucket=self.BUCKET, Key="probe")
        except (BotoCoreError, ClientError):
            return False
        return True
