"""Validates the Compose file and runs its commands, health checks and proxy directly, without a container engine."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import requests

from benchmarks.rig.installation import PASSWORD, ROOT, Installation
from benchmarks.rig.processes import LOOPBACK, Process, free_port, wait_until
from benchmarks.rig.services import PostgreSQL, Redis, program

pytestmark = pytest.mark.services

SECRETS = {
    "POSTGRES_PASSWORD": "0123456789abcdef",
    "SWATCHFINDER_SECRET_KEY": "0123456789abcdef" * 4,
    "SWATCHFINDER_HOSTS": "localhost",
}


def compose_config(folder, values):
    docker = shutil.copytree(ROOT / "docker", folder / "docker")
    (docker / ".env").write_text("".join(f"{name}={value}\n" for name, value in values.items()))
    command = [program("docker-compose"), "config", "--format", "json"]
    return subprocess.run(command, cwd=docker, env={"HOME": str(folder)}, capture_output=True, text=True)


@pytest.mark.parametrize("secret", SECRETS)
def test_nothing_secret_has_a_default(tmp_path, secret):
    refused = compose_config(tmp_path, {name: value for name, value in SECRETS.items() if name != secret})
    assert refused.returncode and secret in refused.stderr


def proxy(folder, web_port):
    """The project's Caddyfile, moved to free ports of the loopback address."""
    port = free_port()
    options = f"admin off\ndefault_bind {LOOPBACK}\nhttp_port {free_port()}\nhttps_port {port}"
    text = (ROOT / "docker/Caddyfile").read_text().replace("admin off", options)
    (folder / "Caddyfile").write_text(text.replace("web 8000", f"localhost {web_port}"))
    environment = {"SWATCHFINDER_HOSTS": "localhost", "HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    return Process([program("caddy"), "run"], folder / "proxy.log", port, cwd=folder, env=environment)


def test_the_services_start_turn_healthy_and_sign_in_over_https(tmp_path):
    services = json.loads(compose_config(tmp_path, SECRETS).stdout)["services"]
    assert all("healthcheck" in service for service in services.values())
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    port = free_port()

    def here(words):
        return [word.replace("8000", str(port)).replace("0.0.0.0", LOOPBACK).replace("$$", "$") for word in words]

    with ExitStack() as stack:
        postgresql, redis = stack.enter_context(PostgreSQL(tmp_path)), stack.enter_context(Redis(tmp_path))
        local = {
            "DATABASE_URL": postgresql.new_database(),
            "REDIS_URL": redis.url,
            "SWATCHFINDER_FILES": str(tmp_path / "files"),
            "SWATCHFINDER_BACKUPS": str(tmp_path / "backups"),
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        }
        for name in ("web", "worker", "scheduler"):
            container = Installation(tmp_path / name, **services[name]["environment"] | local)
            command, (kind, *check) = here(services[name]["command"]), here(services[name]["healthcheck"]["test"])
            stack.enter_context(Process(command, tmp_path / f"{name}.log", env=container.environment))
            options = {"shell": kind == "CMD-SHELL", "env": container.environment, "capture_output": True}
            wait_until(lambda: not subprocess.run(check, **options).returncode, f"{name}'s health", every=1)  # noqa: B023
        container.prepare(["staff"])
        assert "no issues" in container.run("check", "--deploy", "--fail-level", "WARNING")
        wait_until(lambda: list(tmp_path.glob("backups/*.zip")), "the first backup")

        site = f"https://localhost:{stack.enter_context(proxy(tmp_path, port)).port}"
        wait_until(lambda: list(tmp_path.glob("caddy/certificates/**/*.crt")), "a certificate")
        browser = requests.Session()
        browser.trust_env, browser.verify = False, str(tmp_path / "caddy/pki/authorities/local/root.crt")
        form = browser.get(f"{site}/accounts/login/")
        fields = {"username": "staff", "password": PASSWORD, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        home = browser.post(form.url, fields, headers={"Origin": site})

    assert (home.status_code, home.url) == (200, f"{site}/")
    assert "max-age" in home.headers["Strict-Transport-Security"]
    assert all(cookie.secure for cookie in browser.cookies)
