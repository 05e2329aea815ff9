import csv
import errno
import io
import os
from decimal import Decimal

import openpyxl
import pytest
from django.core.management import CommandError, call_command

from catalog.admin import recording
from catalog.importing import batches, jobs, limits
from catalog.models import Change, Design, Import, IndexJob, Photo, Product, StockLine, Warehouse
from swatchfinder import demo
from swatchfinder.demo.stock import COLUMNS, sheet_rows
from tests.importing.sheets import load, picture, reasons, stock, zipped
from tests.people import person

pytestmark = pytest.mark.django_db

LOTS = "sku,kind,lot,bin,quantity\nA,tile,L1,X,1\nA,tile,L1,Y,2\nA,tile,L2,X,3\nB,tile,L3,Z,4\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("sku,name,lot,quantity,thickness_mm\n007,Crêpe,0042,12.5,10\n", "utf-8-sig"),
        ("Spring;;\r\n\r\nSKU ;NAME;Dye lot;Qty;Thickness (cm)\r\n007; Crêpe ;0042;12,5;1\r\nTotal;;;12,5", "cp1252"),
        ("sku\tname\tlot\tquantity\tthickness\r007\tCrêpe\t0042\t12.5 m\t10 mm", "utf-16"),
    ],
)
def test_spellings_of_a_sheet_give_one_result(tmp_path, text, encoding):
    load(tmp_path, text, encoding)
    assert Product.objects.values_list("name", "kind", "thickness_mm").get() == ("Crêpe", "tile", 10)
    assert stock() == [("007", "0042", "", 12.5)]


def test_a_dry_run_saves_nothing_and_a_second_run_changes_nothing(tmp_path):
    preview = load(tmp_path, LOTS, dry_run=True)
    assert not Product.objects.exists()
    assert load(tmp_path, LOTS).counts == preview.counts
    assert not load(tmp_path, LOTS).changes.exists()


def test_rows_match_on_lot_and_then_on_bin(tmp_path):
    load(tmp_path, LOTS)
    job = load(tmp_path, "sku,lot,bin,quantity\na,L1,Y,20\nA,L2,W,\nB,,,40\nA,L1,,9\nC,,,1\n")
    assert stock() == [("A", "L1", "X", 1), ("A", "L1", "Y", 20), ("A", "L2", "W", 3), ("B", "L3", "Z", 40)]
    assert [row.number for row in job.refused_rows] == [5, 6]


def test_another_shade_without_a_lot_is_a_new_line_unless_it_corrects_the_only_one(tmp_path):
    for row in ["A,tile,X,40", "A,tile,Y,40", "A,tile,Z,5"]:
        load(tmp_path, f"sku,kind,shade,quantity\n{row}\n")
    assert list(StockLine.objects.order_by("pk").values_list("shade", "quantity")) == [("Y", 40), ("Z", 5)]


def test_an_ambiguous_number_waits_for_a_format(tmp_path):
    text = 'sku,kind,quantity\nA,tile,"1,250"\n'
    assert "ambiguous" in reasons(load(tmp_path, text))
    assert not Product.objects.exists()
    load(tmp_path, text, numbers="point")
    assert stock() == [("A", "", "", 1250)]


def test_a_snapshot_zeroes_what_it_omits_unless_it_is_short(tmp_path):
    load(tmp_path, LOTS)
    load(tmp_path, "sku,warehouse,lot,quantity\nB,North,L9,7\n")
    assert "too short" in load(tmp_path, "sku,lot,bin,quantity\nA,L1,X,5\n", snapshot=True).error
    assert [line[3] for line in stock()] == [1, 2, 3, 4, 7]
    load(tmp_path, "sku,lot,bin,quantity\nA,L1,X,5\nA,L2,X,6\n", snapshot=True)
    assert [line[3] for line in stock()] == [5, 0, 6, 0, 7]


def test_a_blank_cell_in_a_snapshot_zeroes_nothing(tmp_path):
    load(tmp_path, LOTS)
    load(tmp_path, "sku,quantity\nA,\nB,5\n", snapshot=True, force=True)
    load(tmp_path, "sku,warehouse,lot,quantity\nA,North,L9,7\nA,,,\n", snapshot=True, force=True)
    assert [line[3] for line in stock()] == [1, 2, 3, 5, 7]


def test_a_stray_comma_does_not_shift_cells(tmp_path):
    job = load(tmp_path, "sku,kind,quantity,bin\nA,tile,12,5,\nB,tile,3,\n")
    assert "more cells" in reasons(job)
    load(tmp_path, "sku,kind,quantity,bin\nC,tile,1,X,\nD,tile,2,,\n")
    assert stock() == [("B", "", "", 3), ("C", "", "X", 1), ("D", "", "", 2)]


def test_a_pack_size_is_in_metres(tmp_path):
    job = load(tmp_path, "sku,pack size,price\nA,50 yd,12.50/m\nB,8 pcs,\n")
    assert Product.objects.values_list("pack_size", "price").get() == (Decimal("45.72"), Decimal("12.5"))
    assert job.refused_rows.get().sku == "B"


def test_headings_that_differ_in_a_symbol_are_corrected_apart(tmp_path):
    load(tmp_path, "sku,Price £,Price €\nA,10,12\n", columns={"Price €": "ignore"})
    assert Product.objects.get().price == 10


def test_no_tab_of_products_is_passed_over(tmp_path):
    book = openpyxl.Workbook()
    for tab, heading in [(book.active, "width"), (book.create_sheet("Tiles"), "thickness")]:
        tab.append(["sku", heading])
        tab.append([heading, 10])
    book.save(tmp_path / "range.xlsx")
    assert "several tabs" in jobs.import_path(tmp_path / "range.xlsx").error


def test_a_second_run_reports_a_photo_that_still_fails(tmp_path, monkeypatch):
    (folder := tmp_path / "in").mkdir()
    (folder / "A.jpg").write_bytes(picture(0))
    (folder / "B.psd").write_bytes(b"layers")
    assert "B.psd" in jobs.import_path(folder).reading["notes"][0]
    IndexJob.objects.update(failed=True)

    def fail_again(methods):
        assert IndexJob.objects.filter(failed=False, method="surface").update(failed=True, error="Unreadable.")

    monkeypatch.setattr("catalog.management.commands.import.drain", fail_again)
    with pytest.raises(CommandError, match="1 of the photos"):
        call_command("import", folder)


def test_an_interrupted_command_says_what_to_do_and_a_killed_one_can_be_reverted(tmp_path, monkeypatch, capsys):
    def first_batch_only(job, *args):
        if job.done:
            raise KeyboardInterrupt
        return batches.run_batch(job, *args)

    (sheet := tmp_path / "in.csv").write_text(LOTS)
    monkeypatch.setattr(batches, "ROWS", 1)
    monkeypatch.setattr(jobs, "run_batch", first_batch_only)
    with pytest.raises(CommandError, match="same command again"):
        call_command("import", sheet)
    assert Product.objects.get().sku == "A"
    Import.objects.update(state=Import.State.RUNNING)
    call_command("import", "--revert", Import.objects.get().pk)
    assert "was cut short" in capsys.readouterr().err
    assert not Product.objects.exists()


def test_photos_named_by_sku_make_products(tmp_path):
    for seed, name in enumerate(["A1.jpg", "A1_2.JPG", "A1_label.jpg", "T_1.jpg", "T_2.jpg"]):
        (tmp_path / name).write_bytes(picture(seed))
    jobs.import_path(tmp_path)
    found = sorted(Photo.objects.values_list("product__sku", "role"))
    assert found == [("A1", "label"), ("A1", "swatch"), ("A1", "swatch"), ("T_1", "swatch"), ("T_2", "swatch")]


def test_photos_that_no_cell_names_join_their_product_or_are_reported(tmp_path):
    (folder := tmp_path / "Spring tiles").mkdir()
    for seed, name in enumerate(["A.jpg", "A_label.jpg", "B.jpg", "3.jpg", "7.jpg", "logo.jpg"]):
        (folder / name).write_bytes(picture(seed))
    (folder / "sheet.csv").write_text("sku,name,image\nA,Ash,A.jpg\nB,Birch,\n3,Cedar,7.jpg\n")
    (folder / "notes.txt").write_bytes("Płytki".encode("cp1250"))
    job = jobs.import_path(folder)
    found = sorted(Photo.objects.values_list("product__sku", "filename"))
    assert found == [("3", "7.jpg"), ("A", "A.jpg"), ("A", "A_label.jpg"), ("B", "B.jpg")]
    assert job.reading["notes"] == [
        "Skipped, as no row names them: 3.jpg, logo.jpg.",
        "Skipped, as neither a sheet nor a photo: notes.txt.",
    ]
    assert job.counts["assumed tile"] == 3


@pytest.mark.parametrize(("held", "written"), [("000123", "123"), ("123", "000123"), ("0123", "123.0")])
def test_a_sku_that_differs_only_in_zeros_is_not_a_new_product_unless_both_are_listed(tmp_path, held, written):
    load(tmp_path, f"sku,kind,quantity\n{held},tile,5\n")
    job = load(tmp_path, f"sku,kind,quantity\n{written},tile,6\n", snapshot=True)
    assert f"The catalogue has {held}" in reasons(job)
    assert stock() == [(held, "", "", 5)]
    load(tmp_path, f"sku,kind\n{written},tile\n{held},tile\n")
    assert Product.objects.count() == 2


def test_the_codes_of_a_product_survive_losing_their_zeros(tmp_path):
    headings = "sku,kind,lot,bin,quantity,barcode,supplier_code,Ref\n"
    load(tmp_path, f"{headings}A,tile,0042,01,5,012345678905,007,08\n")
    job = load(tmp_path, f"{headings}A,tile,42,1,6,12345678905,7,8\n")
    assert [change.after for change in job.changes.all()] == [{"quantity": "6"}]
    load(tmp_path, "sku,lot,quantity\nA,0042,7\nA,42,8\n")
    assert stock() == [("A", "0042", "01", 7), ("A", "42", "", 8)]


def test_no_path_leaves_the_import(tmp_path):
    (outside := tmp_path / "secret.jpg").write_bytes(picture(0))
    (folder := tmp_path / "in").mkdir()
    (folder / "link.jpg").symlink_to(outside)
    job = load(folder, f"sku,image\nA,../secret.jpg\nB,{outside}\nC,link.jpg\n")
    assert reasons(job).count("outside the import") == 3
    assert not Product.objects.exists()


def test_a_folder_that_is_linked_or_unreadable_is_not_passed_over_in_silence(tmp_path, monkeypatch):
    def scan_all_but_locked(path, scan=os.scandir):
        if str(path).endswith("locked"):
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return scan(path)

    (folder := tmp_path / "in").mkdir()
    (folder / "A.jpg").write_bytes(picture(0))
    (folder / "more").symlink_to(tmp_path, target_is_directory=True)
    assert jobs.import_path(folder).reading["notes"] == ["Skipped, as neither a sheet nor a photo: more."]
    (folder / "locked").mkdir()
    monkeypatch.setattr(os, "scandir", scan_all_but_locked)
    assert "locked cannot be read (Permission denied)" in jobs.import_path(folder).error


def test_a_zip_past_the_unpacked_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10**6)
    (tmp_path / "big.zip").write_bytes(zipped({"A.jpg": bytes(2 * 10**6)}))
    assert "the limit is 1 MB" in jobs.import_path(tmp_path / "big.zip").error


def test_a_revert_keeps_later_edits(tmp_path):
    load(tmp_path, LOTS)
    job = load(tmp_path, "sku,name,design,lot,quantity,Note\nA,Ash,Wood,L2,30,x\nB,Birch,,L3,40,\nC,Cedar,,,5,\n")
    StockLine.objects.filter(lot="L3").update(quantity=41)
    jobs.revert_here(job)
    assert list(Product.objects.values_list("sku", "name", "extra")) == [("A", "", {}), ("B", "", {})]
    assert [line[3] for line in stock()] == [1, 2, 3, 41]
    assert [row.sku for row in job.conflicts] == ["B"]
    assert (job.state, Design.objects.count()) == (Import.State.REVERTED, 0)


def test_renaming_a_warehouse_or_a_design_is_no_conflict(tmp_path):
    load(tmp_path, "sku,kind,design\nA,tile,Wood\n")
    job = load(tmp_path, "sku,kind,design,warehouse,quantity\nA,tile,Stone,North,1\nB,tile,Stone,North,2\n")
    manager = person("manager")
    for row in [*Design.objects.all(), *Warehouse.objects.all()] * 2:
        row.name += "!"
        recording.save(row, manager)
    jobs.revert_here(job)
    assert not job.conflicts and not stock()
    assert list(Product.objects.values_list("sku", "design__name")) == [("A", "Wood!!")]


def test_the_command_fails_on_a_bad_row_and_its_failed_rows_can_be_imported(tmp_path):
    (sheet := tmp_path / "in.csv").write_text("Ref,kind,quantity\nA,tile,1\nB,tile,lots\n")
    failed = tmp_path / "failed.csv"
    with pytest.raises(CommandError, match="1 of the rows"):
        call_command("import", sheet, "--column", "Ref=sku", "--save-profile", "mill", "--failed-rows", failed)
    failed.write_bytes(failed.read_bytes().replace(b",lots,", b",2,"))
    call_command("import", failed, "--profile", "mill")
    assert stock() == [("A", "", "", 1), ("B", "", "", 2)]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_an_export_round_trips_without_formulas(tmp_path, name):
    load(tmp_path, LOTS)
    Product.objects.create(sku="007", name="=1+1", kind="tile", price=Decimal("1.125"), extra={"bin": "@x", "N": "'=y"})
    call_command("export", first := tmp_path / name)
    changes = Change.objects.count()
    call_command("import", first)
    assert Change.objects.count() == changes
    call_command("export", before := tmp_path / "before.csv")
    Product.objects.all().delete()
    call_command("import", first)
    call_command("export", after := tmp_path / "after.csv")
    assert before.read_bytes() == after.read_bytes()
    assert b",'=1+1," in after.read_bytes()
    if first.suffix == ".xlsx":
        assert not any(cell.data_type == "f" for row in openpyxl.load_workbook(first).active for cell in row)


def test_every_row_of_the_demo_is_accepted(tmp_path):
    rows = [row for product in demo.products() for row in sheet_rows(product)]
    writer = csv.DictWriter(text := io.StringIO(), COLUMNS)
    writer.writeheader()
    writer.writerows(rows)
    assert reasons(load(tmp_path, text.getvalue())) == ""
    assert StockLine.objects.count() == len(rows)
    assert not load(tmp_path, text.getvalue()).changes.exists()


def test_a_revert_removes_photos_and_keeps_a_product_that_was_added_to(tmp_path):
    for seed, name in enumerate(["A.jpg", "B.jpg"]):
        (tmp_path / name).write_bytes(picture(seed))
    job = jobs.import_path(tmp_path)
    Product.objects.get(sku="B").barcodes.create(code="123")
    jobs.revert_here(job)
    assert list(Photo.objects.values_list("product__sku", flat=True)) == ["B"]
    assert (Product.objects.get().sku, job.conflicts.get().sku) == ("B", "B")
