import re
import signal
import socket
import sqlite3
import sys
from contextlib import closing
from importlib.metadata import version

import pytest
import requests

from benchmarks.rig.goods import delivery
from benchmarks.rig.installation import Installation, address
from benchmarks.rig.processes import wait_until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="These tests send POSIX signals.")


def get(url, **options):
    with requests.Session() as browser:
        browser.trust_env = False
        return browser.get(url, **options)


def test_serve_offers_a_first_account_resumes_pending_work_and_stops_cleanly(tmp_path):
    installation = Installation(tmp_path)
    (tmp_path / "delivery.zip").write_bytes(delivery(["A"]))
    installation.run("import", tmp_path / "delivery.zip", "--no-wait")
    assert installation.waiting_photos() == 1

    with installation.site("serve", "serve") as server:
        link = wait_until(lambda: re.search(r"http://\S+/accounts/first/\S+", server.output()), "the link")[0]
        assert get(link).status_code == 200
        installation.wait_for_indexing()
        assert get(f"{address(server)}/health/").json() == {"database": True, "worker": True}
        assert get(address(server), headers={"Host": "elsewhere.invalid"}).status_code == 400
        assert server.stop(signal.SIGINT) == 0

    assert installation.count("catalog_features WHERE extractor LIKE 'surface:%'") == 1
    assert "download" not in server.output().lower()
    assert "Invalid HTTP_HOST" in server.output()
    assert server.output().endswith("Stopped.\n")


def test_serve_names_a_port_in_use_and_a_missing_model(tmp_path):
    empty = {name: str(tmp_path / name) for name in ("SWATCHFINDER_CACHE", "HF_HUB_CACHE")}
    offline = Installation(tmp_path, SWATCHFINDER_MODEL="", HF_HUB_OFFLINE="1", **empty)
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(RuntimeError, match=r"Port \d+ is in use"):
        offline.run("serve", "--port", taken.getsockname()[1])
    with pytest.raises(RuntimeError, match="set SWATCHFINDER_MODEL") as refusal:
        offline.run("serve", "--port", 0)
    assert "Traceback" not in str(refusal.value)


def test_the_command_gives_its_own_version(tmp_path):
    assert Installation(tmp_path).run("--version") == f"swatchfinder {version('swatchfinder')}\n"


def test_sqlite_is_copied_before_it_is_upgraded(tmp_path):
    installation = Installation(tmp_path)
    installation.prepare(["manager"])
    assert not (installation.data / "before-upgrade").exists()
    installation.run("migrate", "sessions", "zero")

    installation.run("verify")

    [copy] = (installation.data / "before-upgrade").iterdir()
    with closing(sqlite3.connect(copy)) as old:
        assert old.execute("SELECT username FROM auth_user").fetchall() == [("manager",)]
        assert not old.execute("SELECT * FROM sqlite_master WHERE name = 'django_session'").fetchall()
    assert installation.count("django_session") == 0
