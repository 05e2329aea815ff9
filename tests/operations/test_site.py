from datetime import timedelta
from types import SimpleNamespace

import ifaddr
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.utils import timezone

from catalog.models import IndexJob
from operations import chores
from operations.addresses import reachable_names
from operations.site import Site
from tests.operations.stock import add_plain_product


def test_the_warehouse_network_comes_before_virtual_ones(monkeypatch):
    adapters = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth1": "169.254.3.4", "wlan0": "192.0.2.7"}
    found = [SimpleNamespace(nice_name=name, ips=[ifaddr.IP(ip, 24, name)]) for name, ip in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    assert reachable_names("0.0.0.0")[:2] == ["192.0.2.7", "172.17.0.1"]


def test_a_site_for_phones_shows_a_code_and_accepts_its_own_address(db, client, settings, monkeypatch, capsys):
    settings.ALLOWED_HOSTS = ["localhost"]
    monkeypatch.setattr("operations.site._listen", lambda *_: SimpleNamespace(getsockname=lambda: ("", 8000)))
    Site("192.0.2.7", 8000).announce()

    printed = capsys.readouterr().out
    assert "http://192.0.2.7:8000/accounts/first/" in printed and "█" in printed
    assert client.get("/accounts/login/", HTTP_HOST="192.0.2.7:8000").status_code == 200
    assert client.get("/accounts/login/", HTTP_HOST="192.0.2.8:8000").status_code == 400


def test_the_status_page_shows_the_queue_and_its_failures(admin_client):
    add_plain_product("WAITING")
    IndexJob.objects.filter(photo__product=add_plain_product("BROKEN")).update(failed=True, error="It is <torn>.")

    page = admin_client.get("/admin/operations/chore/").text

    assert '<th scope="row">Standard</th><td>1</td><td>1</td>' in page
    assert "BROKEN" in page and "It is &lt;torn&gt;." in page
    assert "No worker has been seen" in page


def test_expired_sign_ins_are_cleared(transactional_db):
    for key, days in [("expired", -1), ("current", 1)]:
        Session.objects.create(session_key=key, expire_date=timezone.now() + timedelta(days=days))
    chores.do_due_chores()
    assert Session.objects.get().session_key == "current"


def test_every_model_change_has_its_migration(db):
    call_command("makemigrations", check=True, dry_run=True)
