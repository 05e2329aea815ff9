"""One catalogue, saved in the ways that people really save it."""

import csv
import io
from decimal import Decimal

import openpyxl
import pytest

from catalog.importing import jobs, reports
from catalog.models import Product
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
    "book.xlsx": workbook(),
}
CLUTTER = {"__MACOSX/range/._sheet.csv": b"\0\5", "range/.DS_Store": b"\0", "range/Thumbs.db": b"\0"}
ZIPS = {
    "mac": zipped(CLUTTER | {f"range/{name}": data for name, data in (PICTURES | {"sheet.csv": text()}).items()}),
    "upper-case": zipped({"SHEET.CSV": text()} | {name.replace("jpg", "JPG"): data for name, data in PICTURES.items()}),
    "code-page-850": in_code_page_850(),
}


def assert_catalogue(job):
    assert (job.error, reports.notes(job)) == ("", [])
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
@pytest.mark.parametrize("name", ["Œil™", "ÀÉÎÕÜ×××", "£5 – €6"])
def test_a_short_sheet_keeps_its_symbols(tmp_path, name, encoding):
    load(tmp_path, f"sku,name\nA,{name}\n", encoding)
    assert Product.objects.get().name == name


def test_blank_cells_change_nothing(tmp_path):
    (tmp_path / "range.zip").write_bytes(ZIPS["mac"])
    jobs.import_path(tmp_path / "range.zip")
    job = load(tmp_path, text([HEADINGS, ["000123", "", "", "", "C-09", "", "", ""]]))
    assert [change.after for change in job.changes.all()] == [{"bin": "C-09"}]
