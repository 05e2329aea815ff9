import pytest
from django.core.management import call_command

from catalog.importing import jobs
from catalog.models import Product, StockLine, Warehouse
from tests.admin.pages import act


@pytest.mark.parametrize(
    "address",
    ["change/?product=", "change/?source=", "product/?design=", "stockline/?warehouse__id__exact=", "import/?user="],
)
def test_a_number_too_large_for_the_database_is_no_server_error(manager, tweed, address):
    assert manager.get(f"/admin/catalog/{address}{'9' * 30}", follow=True).status_code == 200


def test_the_staff_list_cannot_be_filtered_by_password(manager):
    assert manager.get("/admin/auth/user/?password__startswith=p").status_code == 400
    assert manager.get("/admin/auth/user/?is_active__exact=1").status_code == 200


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_chosen_products_are_exported_with_their_lots_and_extras(manager, tweed, tmp_path, suffix):
    Product.objects.update(extra={"Origin": "Italy", "Qty": "007", "Care": "Dry clean;\nno bleach"})
    StockLine.objects.create(product=tweed, warehouse=Warehouse.objects.create(name="North"), lot="02", quantity=1.25)
    tweed.barcodes.create(code="0012345678905")
    call_command("export", before := tmp_path / "before.csv")
    Product.objects.create(sku="NOT-CHOSEN", kind="tile")
    (sheet := tmp_path / f"chosen.{suffix}").write_bytes(act(manager, f"export_{suffix}", tweed).getvalue())
    assert not jobs.import_path(sheet).changes.exists()
    Product.objects.all().delete()
    jobs.import_path(sheet)
    call_command("export", after := tmp_path / "after.csv")
    assert after.read_bytes() == before.read_bytes()
