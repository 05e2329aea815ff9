import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from catalog.importing import batches, jobs, uploads
from catalog.indexing.drain import drain
from catalog.models import Import, ImportProfile, Product
from search.models import Mark, Round
from swatchfinder import demo
from tests.importing.sheets import picture, stock, zipped
from tests.people import person, signed_in, submit
from tests.pictures import snapshot_of, swatch

UPLOAD = "/admin/catalog/import/add/"


def work():
    while jobs.take_step():
        pass


@pytest.fixture
def page(browser, live_server):
    session = signed_in(person("manager")).session.session_key
    with browser.new_context(viewport={"width": 390, "height": 844}, base_url=live_server.url) as context:
        context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        yield context.new_page()


def preview(page, files):
    page.goto(UPLOAD)
    page.get_by_label("Choose files").set_input_files(
        [{"name": name, "mimeType": "application/octet-stream", "buffer": content} for name, content in files.items()]
    )
    page.get_by_role("button", name="Upload and preview").click()
    page.get_by_role("heading", name="Checking").wait_for()
    work()
    page.get_by_role("heading", name="Ready to import").wait_for()


def test_a_zip_goes_from_upload_through_preview_to_a_search(page, monkeypatch):
    monkeypatch.setattr(uploads, "PART_BYTES", 50_000)
    sources = demo.products(3)
    sheet = "sku,kind,image,quantity\n" + "".join(f"{one.sku},{one.kind},{one.sku}.jpg,5\n" for one in sources)
    files = {"sheet.csv": sheet + "BAD,tile,,lots\n"} | {f"{one.sku}.jpg": swatch(one) for one in sources}
    preview(page, {"range.zip": zipped(files)})
    expect(page.locator(".counts")).to_contain_text("3 products created")
    assert not Product.objects.exists()
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("heading", name="Importing").wait_for()
    work()
    page.get_by_role("heading", name="Imported").wait_for()
    drain()
    page.goto("/")
    photo = {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": snapshot_of(sources[1])}
    page.get_by_label("Choose photo").set_input_files(photo)
    expect(page.get_by_role("main").get_by_role("heading", level=2).first).to_contain_text(
        sources[1].sku, timeout=30_000
    )


def test_more_photos_than_one_request_may_hold(page):
    preview(page, {f"P{number}.jpg": picture(number) for number in range(105)})
    expect(page.locator(".counts")).to_contain_text("105 products created")


@pytest.mark.parametrize("way", ["chosen", "dropped"])
def test_a_folder_keeps_its_paths(page, tmp_path, way):
    (tmp_path / "range/images").mkdir(parents=True)
    (tmp_path / "range/sheet.csv").write_text("sku,kind,image\nA,tile,images/front.jpg\n")
    (tmp_path / "range/images/front.jpg").write_bytes(picture(0))
    page.goto(UPLOAD)
    if way == "chosen":
        page.get_by_label("Choose a folder").set_input_files(tmp_path / "range")
    else:
        devtools, zone = page.context.new_cdp_session(page), page.locator(".drop").bounding_box()
        data = {"items": [], "files": [str(tmp_path / "range")], "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            devtools.send(
                "Input.dispatchDragEvent", {"type": step, "x": zone["x"] + 9, "y": zone["y"] + 9, "data": data}
            )
    expect(page.get_by_role("status")).to_have_text("2 files are chosen.")
    page.get_by_role("button", name="Upload and preview").click()
    page.get_by_role("heading", name="Checking").wait_for()
    work()
    assert Import.objects.get().counts["photos added"] == 1


def test_a_revert_archives_what_a_search_marked_and_leaves_the_search_readable(db, tmp_path):
    sources = demo.products(2)
    (folder := tmp_path / "photos").mkdir()
    for source in sources:
        (folder / f"{source.sku}.jpg").write_bytes(swatch(source))
    job = jobs.import_path(folder)
    drain()
    client = signed_in(person("manager"))
    client.post("/", {"photo": SimpleUploadedFile("photo.jpg", snapshot_of(sources[0]))})
    shown, marked = Round.objects.get(), Product.objects.get(sku=sources[0].sku)
    client.post(reverse("mark", args=[shown.session_id, 1]), {"action": "grade", "grade": "1", "product": marked.pk})
    jobs.revert_here(job)
    assert list(Product.objects.values_list("sku", "archived")) == [(marked.sku, True)]
    assert Mark.objects.get().product == marked
    for url in (shown.get_absolute_url(), reverse("replay", args=[shown.session_id])):
        assert client.get(url).status_code == 200
    assert client.post(reverse("refine", args=[shown.session_id, 1]), follow=True).status_code == 200


def test_a_manager_corrects_a_column_and_the_import_resumes_after_a_crash(db, monkeypatch):
    client = signed_in(person("manager"))
    sheet = SimpleUploadedFile("mill.csv", b"Ref,kind,quantity\nA,tile,1\nB,tile,2\nC,tile,=x\n")
    url = client.post(UPLOAD, {"files": sheet}).url
    work()
    assert "no SKU column" in client.get(url).text
    submit(client, url, column_0="sku", save_as="Mill")
    work()
    job = Import.objects.get()
    assert ImportProfile.objects.get().columns["Ref"] == "sku"
    assert "'=x" in client.get(reverse("admin:catalog_import_refused", args=[job.pk])).text
    client.post(reverse("admin:catalog_import_act", args=[job.pk]), {"do": "start"})
    monkeypatch.setattr(batches, "ROWS", 1)
    monkeypatch.setattr(jobs, "STEP_SECONDS", 0)
    jobs.take_step()
    with monkeypatch.context() as crash, pytest.raises(ZeroDivisionError):
        crash.setattr(batches, "save_progress", lambda *args, **values: 1 / 0)
        jobs.take_step()
    assert stock() == [("A", "", "", 1)]
    work()
    assert stock() == [("A", "", "", 1), ("B", "", "", 2)]
    assert "2 products created" in client.get(reverse("admin:catalog_import_changelist")).text
    assert b"A,,tile" in client.get(reverse("admin:catalog_import_export", args=["csv"])).getvalue()


def test_a_manager_chooses_the_encoding_and_keeps_the_profile(db):
    client, profile = signed_in(person("manager")), ImportProfile.objects.create(name="Mill", columns={"Kod": "sku"})
    sheet = SimpleUploadedFile("mill.csv", "Kod,name\nA,Лён\n".encode("cp1251"))
    url = client.post(UPLOAD, {"files": sheet, "profile": profile.pk}).url
    work()
    assert "is read as windows-1252. If its letters are wrong" in client.get(url).text
    submit(client, url, encoding="windows-1251")
    work()
    assert "New fabric Лён." in client.get(url).text
    assert "Would give: 1 product created" in client.get(reverse("admin:catalog_import_changelist")).text


def test_two_files_of_one_name_are_refused(db):
    files = [SimpleUploadedFile("A.jpg", picture(seed)) for seed in (0, 1)]
    assert "Two files are named A.jpg" in signed_in(person("manager")).post(UPLOAD, {"files": files}).text
    assert not Import.objects.exists()


def test_staff_cannot_import(db):
    signed_in(person("staff")).post(UPLOAD, {"announced": "x"})
    assert not Import.objects.exists()
