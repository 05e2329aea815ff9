"""Production's parts, for real. `pytest -m services` runs these, and a program that is missing is a failure."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.rig.goods import delivery, picture
from benchmarks.rig.installation import Installation, address
from benchmarks.rig.people import Ledger, Person
from benchmarks.rig.processes import wait_until
from benchmarks.rig.services import S3, PostgreSQL, Redis

pytestmark = pytest.mark.services

SKUS = ["A", "B", "C"]


@pytest.fixture(scope="module")
def postgresql(tmp_path_factory):
    with PostgreSQL(tmp_path_factory.mktemp("postgresql")) as server:
        yield server


@pytest.fixture
def redis(tmp_path):
    with Redis(tmp_path) as server:
        yield server


@pytest.fixture
def s3(tmp_path_factory):
    with S3(tmp_path_factory.mktemp("s3")) as server:
        yield server


def best_match(installation, sku):
    (photo := installation.folder / "photo.jpg").write_bytes(picture(sku))
    return json.loads(installation.run("search", photo, "--json"))["results"][0]["sku"]


def test_machines_that_start_at_once_migrate_one_after_the_other(postgresql, tmp_path):
    url = postgresql.new_database()
    machines = [Installation(tmp_path / name, DATABASE_URL=url) for name in "abc"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda machine: machine.run("verify"), machines))
    assert machines[0].count("auth_group") == 2


def test_machines_that_share_only_postgresql_redis_and_s3_work_as_one(postgresql, redis, s3, tmp_path):
    shared = s3.environment | {"DATABASE_URL": postgresql.new_database(), "REDIS_URL": redis.url}
    front, back = (Installation(tmp_path / name, SWATCHFINDER_THREADS="1", **shared) for name in ("front", "back"))
    front.prepare(["manager"])
    with front.site("web", "web") as web, back.process("worker", "worker", "--processes", 2) as worker:
        manager = Person("manager", [address(web)], Ledger())
        manager.import_zip(delivery(SKUS, without_pictures=["D"]))
        front.wait_for_indexing()
        assert len(worker.family()) >= 3
        assert front.ranking(manager.search(picture("B")))[0][0] == "B"

        redis.stop()
        [(product,)] = front.query("SELECT id FROM catalog_product WHERE sku = 'D'")
        manager.upload(product, "D")
        assert front.ranking(manager.search(picture("C")))[0][0] == "C"
        redis.start()
        front.wait_for_indexing()
        wait_until(lambda: front.count("catalog_snapshot"), "a snapshot")
        assert front.ranking(manager.search(picture("D")))[0][0] == "D"
        assert not manager.ledger.errors
        assert worker.stop() == 0

    assert not (front.data / "files").exists() and not (back.data / "files").exists()
    assert "0 missing, 0 altered" in back.run("verify")
    back.run("backup", tmp_path / "backup.zip")
    laptop = Installation(tmp_path / "laptop")
    laptop.run("restore", tmp_path / "backup.zip")
    assert best_match(laptop, "D") == "D"

    [(original,)] = front.query("SELECT original FROM catalog_photo WHERE filename = 'A.jpg'")
    s3.client.delete_object(Bucket=s3.BUCKET, Key=original)
    with pytest.raises(RuntimeError, match="1 missing"):
        front.run("verify")
    front.run("restore", tmp_path / "backup.zip", "--replace")
    assert "0 missing, 0 altered" in front.run("verify")


def test_a_backup_of_sqlite_restores_into_postgresql(postgresql, tmp_path):
    laptop = Installation(tmp_path / "laptop")
    laptop.prepare(["manager"])
    (tmp_path / "delivery.zip").write_bytes(delivery(SKUS))
    laptop.run("import", tmp_path / "delivery.zip")
    laptop.run("backup", tmp_path / "backup.zip")

    server = Installation(tmp_path / "server", DATABASE_URL=postgresql.new_database())
    server.run("restore", tmp_path / "backup.zip")

    for rows in ("sku FROM catalog_product", "password FROM auth_user", "data FROM catalog_modelversion"):
        assert server.query(f"SELECT id, {rows} ORDER BY id") == laptop.query(f"SELECT id, {rows} ORDER BY id") != []
    assert best_match(server, "B") == "B"
    (tmp_path / "more.zip").write_bytes(delivery(["D"]))
    server.run("import", tmp_path / "more.zip", "--no-wait")
    assert server.count("catalog_product") == 4
