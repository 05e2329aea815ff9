import os

import pytest
from django.urls import include, path

from catalog.indexing.jobs import run_batch
from catalog.models import IndexJob, Product
from search.models import Round
from swatchfinder import cli, demo, urls
from swatchfinder.demo import files, loading

urlpatterns = [*urls.urlpatterns, path("demo/", include("swatchfinder.demo.screen"))]


@pytest.mark.urls(__name__)
def test_a_sample_on_the_search_page_finds_its_product(admin_client, settings, tmp_path, monkeypatch):
    assert "sample" not in admin_client.get("/").text
    settings.DEMO, settings.DATA_FOLDER = True, tmp_path
    tartan, terrazzo = demo.SAMPLES[:2]
    monkeypatch.setattr(files, "products", lambda count: [tartan, terrazzo])
    monkeypatch.setattr(files, "SAMPLES", [terrazzo])
    assert "being woven" in admin_client.get("/").text

    loading.load_demo()
    run_batch(IndexJob.Priority.BULK)

    assert 'formaction="/demo/samples/0/"' in admin_client.get("/").text
    admin_client.post("/demo/samples/0/")
    assert Round.objects.get().shown[0].sku == terrazzo.sku
    assert admin_client.get("/demo/samples/1/").status_code == 404

    Product.objects.get(sku=tartan.sku).delete()
    loading.load_demo()
    assert Product.objects.count() == 1


def test_the_demo_keeps_away_from_the_real_catalogue(monkeypatch, tmp_path):
    real = {"SWATCHFINDER_DATA": str(tmp_path / "stock"), "DATABASE_URL": "postgresql:///stock"}
    monkeypatch.setattr(os, "environ", real)
    cli.set_apart(str(cli.demo_folder()))
    assert real == {"SWATCHFINDER_DATA": str(tmp_path / "stock-demo")}
