"""One catalogue, saved in the ways that people really save it."""

import csv
import io
from decimal import Decimal

import openpyxl
import pytest
from django.core.management import call_command

from catalog.importing import jobs, reports
from catalog.models import Barcode, Product, StockLine
from tests.importing.sheets import load, picture, stock, zipped

pytestmark = pytest.mark.django_db

HEADINGS = ["sku", "name", "kind", "image", "bin", "lot", "quantity", "thickness_mm"]
ROWS = [
    ["000123", "Crêpe, à carreaux", "fabric", "crêpe-lã.jpg", "A-01", "L1", 12.5, ""],
    ["1E5", "=Ochre grid", "tile", "ochre.jpg", "B-01", "0042", 0, 10],
]
PICTURES = {"crêpe-lã.jpg": picture(0), "ochre.jpg": picture(1)}


def text(rows=(HEADINGS, *ROWS), **dialect):
    csv.writer(file := io.StringIO(), **dialect).writerows(rows)
    return file.getvalue()


def workbook():
    book = openpyxl.Workbook()
    for row in [HEADINGS, *ROWS]:
        book.active.append(row)
    book.active["B3"].data_type = "s"
    book.save(file := io.BytesIO())
    return file.getvalue()


def in_code_page_850():
    """Python writes no such ZIP, so a name of the same length is swapped afterwards."""
    archive = zipped({"sheet.csv": text(), "crEpe-lA.jpg": picture(0), "ochre.jpg": picture(1)})
    return archive.replace(b"crEpe-lA.jpg", "crêpe-lã.jpg".encode("cp850"))


SHOUTED = [f" {heading.upper().replace('_', ' ')}" for heading in HEADINGS]
SHEETS = {
    "clean.csv": text().encode(),
    "bom.csv": text().encode("utf-8-sig"),
    "semicolon.csv": text(delimiter=";").replace("12.5", "12,5").encode(),
    "unicode.txt": text(delimiter="\t").encode("utf-16"),
    "windows.CSV": text().encode("cp1252"),
    "titled.csv": text([["Spring range"], [], SHOUTED, ROWS[0], [""] * 8, ROWS[1]]).encode(),
    "units.csv": text(lineterminator="\r").replace(",10", ",10 mm").replace("12.5", "12.5m").encode(),
    "pasted.csv": text().replace(", à ", ",\xa0à\xa0").encode(),
    "units-row.csv": text([[*HEADINGS[:7], "Thickness"], [""] * 7 + ["(cm)"], ROWS[0], [*ROWS[1][:7], 1]]).encode(),
    "spacer.csv": text([[row[0], "", *row[1:]] for row in (HEADINGS, *ROWS)]).encode(),
    "repeated.csv": text([HEADINGS, ROWS[0], SHOUTED, ROWS[1]]).encode(),
    "book.xlsx": workbook(),
}
CLUTTER = {"__MACOSX/range/._sheet.csv": b"\0\5", "range/.DS_Store": b"\0", "range/Thumbs.db": b"\0"}
ZIPS = {
    "mac": zipped(CLUTTER | {f"range/{name}": data for name, data in (PICTURES | {"sheet.csv": text()}).items()}),
    "upper-case": zipped({"SHEET.CSV": text()} | {name.replace("jpg", "JPG"): data for name, data in PICTURES.items()}),
    "code-page-850": in_code_page_850(),
}


def assert_catalogue(job):
    assert (job.error, [note for note in reports.notes(job) if "windows-1252" not in note]) == ("", [])
    assert list(Product.objects.values_list("sku", "name", "kind", "thickness_mm", "extra")) == [
        ("000123", "Crêpe, à carreaux", "fabric", None, {}),
        ("1E5", "=Ochre grid", "tile", Decimal(10), {}),
    ]
    assert stock() == [("000123", "L1", "A-01", 12.5), ("1E5", "0042", "B-01", 0)]
    assert [product.photos.get().original.read() for product in Product.objects.all()] == list(PICTURES.values())


@pytest.mark.parametrize("name", SHEETS)
def test_a_folder_with_a_sheet(tmp_path, name):
    (folder := tmp_path / "range").mkdir()
    for filename, content in (PICTURES | {name: SHEETS[name]}).items():
        (folder / filename).write_bytes(content)
    assert_catalogue(jobs.import_path(folder))


@pytest.mark.parametrize("name", ZIPS)
def test_a_zip(tmp_path, name):
    (tmp_path / "range.zip").write_bytes(ZIPS[name])
    assert_catalogue(jobs.import_path(tmp_path / "range.zip"))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["Œil™", "Coração 60×60 m² Ø 20", "Crème brûlée ¾ größer", "£5 – €6"])
def test_a_short_sheet_keeps_its_symbols(tmp_path, name, encoding):
    load(tmp_path, f"sku,name\nA,{name}\n", encoding)
    assert Product.objects.get().name == name


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Płytka", "windows-1250"),
        ("Лён", "windows-1251"),
        ("Γκρι", "windows-1253"),
        ("Kırmızı", "windows-1254"),
        ("大理石", "gb18030"),
        ("Crêpe", "mac-roman"),
        ("Grün", "cp850"),
    ],
)
def test_another_code_page_is_named_as_the_cause_and_read_once_chosen(tmp_path, name, encoding):
    sheet = f"sku,name\nA,{name}\n"
    job = load(tmp_path, sheet, encoding)
    assert "hoose its encoding" in (job.error or reports.notes(job)[0])
    call_command("import", tmp_path / "sheet.csv", encoding=encoding, save_profile="mill")
    call_command("import", tmp_path / "sheet.csv", profile="mill")
    assert Product.objects.get().name == name


@pytest.mark.parametrize("written", ['"5,012,345,678,900"', "5 012345 678900", "5012345678900.0"])
def test_a_barcode_formatted_as_a_number(tmp_path, written):
    load(tmp_path, f"sku,kind,barcode\nA,tile,{written}\n")
    assert Barcode.objects.get().code == "5012345678900"


def test_a_merged_cell_holds_for_each_of_its_rows_but_a_quantity_counts_once(tmp_path):
    book = openpyxl.Workbook()
    for row in [["sku", "kind", "warehouse", "lot", "bin", "quantity"], ["A", "tile", "North", "L1", "X", 5]]:
        book.active.append(row)
    book.active["E3"] = "Y"
    for column in "ABCDF":
        book.active.merge_cells(f"{column}2:{column}4")
    book.save(tmp_path / "stock.xlsx")
    assert reports.notes(jobs.import_path(tmp_path / "stock.xlsx")) == ["New warehouses: North."]
    assert stock() == [("A", "L1", "X", 5), ("A", "L1", "Y", 0)]
    assert StockLine.objects.filter(warehouse__name="North").count() == 2


def test_a_column_without_a_heading_is_kept_and_can_be_matched(tmp_path):
    sheet = "sku,,,kind\nA,,,tile\nB,,7,tile\n"
    assert reports.notes(load(tmp_path, sheet)) == ["Kept as extra attributes: Column C."]
    assert Product.objects.get(sku="B").extra == {"Column C": "7"}
    load(tmp_path, sheet, columns={"Column C": "quantity"})
    assert stock() == [("B", "", "", 7)]


@pytest.mark.parametrize("second", ["sku,thickness\nB,10", "sku,thickness,kind\nB,10,tile"])
def test_a_second_table_is_neither_passed_over_nor_read_under_the_first_headings(tmp_path, second):
    assert "second table, from row 4" in load(tmp_path, f"sku,width\nA,140\n\n{second}\n").error
    assert not Product.objects.exists()


def test_blank_cells_change_nothing(tmp_path):
    (tmp_path / "range.zip").write_bytes(ZIPS["mac"])
    jobs.import_path(tmp_path / "range.zip")
    job = load(tmp_path, text([HEADINGS, ["000123", "", "", "", "C-09", "", "", ""]]))
    assert [change.after for change in job.changes.all()] == [{"bin": "C-09"}]
