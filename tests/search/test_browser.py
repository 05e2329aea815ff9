import base64
import io

import pytest
from django.contrib.auth.models import Permission
from PIL import ExifTags, Image
from playwright.sync_api import expect

from catalog.models import Product
from search import marks
from search.models import Mark, Round, SearchSession
from search.sessions import new_session, start_from_words
from tests.people import PASSWORD
from tests.screens import assert_accessible

pytestmark = pytest.mark.django_db(transaction=True)

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
DESK = {"viewport": {"width": 1440, "height": 900}}
expect.set_options(timeout=20_000)


@pytest.fixture
def visit(browser, live_server, picker):
    contexts = []

    def open_page(**options):
        contexts.append(browser.new_context(reduced_motion="reduce", **options))
        page = contexts[-1].new_page()
        page.goto(live_server.url)
        sign_in(page)
        page.wait_for_url(f"{live_server.url}/")
        return page

    yield open_page
    for context in contexts:
        context.close()


def sign_in(page):
    page.fill("[name=username]", "picker")
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")


def choose(page, photo):
    page.set_input_files(".choose input", {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": photo})


def button(page, name, rank=None):
    return page.locator(f"#result-{rank}" if rank else "body").get_by_role("button", name=name)


@pytest.mark.parametrize("device", [PHONE, DESK], ids=["phone", "desk"])
def test_the_whole_loop_with_back_and_reload(visit, catalogue, photo, device):
    page, right = visit(**device), next(iter(catalogue.values()))
    assert_accessible(page)
    choose(page, photo)
    expect(page.locator("#result-1")).to_contain_text(right.sku)
    expect(page.locator("#result-1")).to_be_in_viewport(ratio=1)

    button(page, "Closer", 1).click()
    button(page, "Wrong", 2).click()
    button(page, "Refine").click()
    expect(page.locator(".card")).to_have_count(5)
    assert_accessible(page)
    page.reload()
    expect(page.locator(".card")).to_have_count(5)
    page.go_back()
    expect(button(page, "Wrong", 2)).to_have_attribute("aria-pressed", "true")
    button(page, "Undo").click()
    expect(button(page, "Wrong", 2)).to_have_attribute("aria-pressed", "false")

    page.get_by_role("link", name="Crop").click()
    frame = page.locator(".crop-area img")
    expect(frame).to_have_js_property("complete", True)
    page.locator('[data-edges="left top"]').drag_to(frame, target_position={"x": 40, "y": 40}, force=True)
    button(page, "Search this part").click()
    page.wait_for_url("**/3/")
    assert Round.objects.get(number=3).crop

    page.locator("#result-1 .pictures").click()
    page.locator(".pane").first.click()
    expect(page.locator(".pane.zoomed")).to_have_count(2)
    assert_accessible(page)
    page.locator("#sheet .confirm").click()
    page.locator(".ending").get_by_text("Print label").click()
    expect(page.locator(".label")).to_contain_text("Lot L1")
    assert SearchSession.objects.get().ending.product == right


def test_the_loop_without_javascript(visit, photo):
    page = visit(java_script_enabled=False, **PHONE)
    choose(page, photo)
    button(page, "Search with this photo").click()
    button(page, "Wrong", 2).click()
    button(page, "Refine").click()
    expect(page.locator(".card")).to_have_count(5)
    page.locator("#result-1 .pictures").click()
    button(page, "This is it").click()
    expect(page.get_by_role("heading", name="Found", exact=True)).to_be_visible()


def test_marks_survive_a_dropped_connection_and_an_expired_login(visit, photo):
    page = visit(**DESK)
    choose(page, photo)
    expect(page.locator(".card")).to_have_count(6)
    page.context.set_offline(True)
    button(page, "Wrong", 2).dblclick()
    expect(page.get_by_role("alert")).to_contain_text("kept on this device")
    page.context.clear_cookies(name="sessionid")
    page.context.set_offline(False)
    sign_in(page)
    expect(page.locator("#refine .count")).to_have_text("1")
    assert Mark.objects.get().rank == 2


def test_a_mark_that_the_server_fails_on_blocks_no_other_and_is_saved_in_the_end(visit, photo, monkeypatch):
    page, grade = visit(**PHONE), marks.grade

    def failing_on_wrong(round, user, product, value, token):
        if value < 0:
            raise RuntimeError
        return grade(round, user, product, value, token)

    monkeypatch.setattr(marks, "grade", failing_on_wrong)
    choose(page, photo)
    button(page, "Wrong", 2).click()
    expect(page.get_by_role("alert")).to_contain_text("could not save a mark")
    button(page, "OK").click()
    button(page, "Wrong", 3).click()
    button(page, "OK").click()
    button(page, "Closer", 3).click()
    expect(button(page, "Undo")).to_be_enabled()
    button(page, "Refine").click()
    expect(page.locator(".applied")).to_contain_text("Round 2, from 1 mark")

    monkeypatch.undo()
    expect(page.locator("html")).to_have_js_property("ownerDocument.defaultView.localStorage.length", 0)
    standing = marks.standing_marks(SearchSession.objects.get(), "exact")
    assert [(mark.rank, mark.grade) for mark in standing] == [(3, 1), (2, -1)]
    assert Mark.objects.get(rank=3, grade=-1).undone_by


def test_keys_a_scanner_and_a_pasted_photo(visit, catalogue, photo):
    page, last = visit(**DESK), list(catalogue.values())[-1]
    page.evaluate(
        """(encoded) => {
            const clipboardData = new DataTransfer();
            clipboardData.items.add(new File([Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0))], "photo"));
            document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
        base64.b64encode(photo).decode(),
    )
    expect(page.locator(".card")).to_have_count(6)
    page.keyboard.type("jx")
    expect(page.locator("#refine .count")).to_have_text("1")
    page.keyboard.type(f"{last.sku}\n")
    expect(page.get_by_role("heading", name="Exact match")).to_be_visible()
    expect(page.locator(".card")).to_contain_text(last.sku)
    assert Mark.objects.count() == 1


def test_a_large_photo_is_shrunk_upright_and_a_bad_one_is_explained(visit, photo):
    page = visit(**PHONE)
    choose(page, b"words")
    expect(page.get_by_role("alert")).to_contain_text("not an image")

    exif, large = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    Image.open(io.BytesIO(photo)).resize((3200, 2400)).save(large, "JPEG", quality=98, exif=exif)
    choose(page, large.getvalue())
    expect(page.locator(".card")).to_have_count(6)
    with SearchSession.objects.get().photo.open() as file, Image.open(file) as kept:
        assert (kept.size, dict(kept.getexif())) == ((1440, 1920), {})


def test_a_tab_left_open_while_signing_in_again_still_saves_its_mark(visit):
    Product.objects.create(sku="A-1", kind="tile")
    page = visit(**DESK)
    page.fill("[name=q]", "A-1")
    page.keyboard.press("Enter")
    expect(page.locator(".card")).to_have_count(1)
    page.context.clear_cookies()
    other = page.context.new_page()
    other.goto(page.url)
    sign_in(other)
    expect(other.locator(".card")).to_have_count(1)
    button(page, "None of these").click()
    page.get_by_label("The right SKU").fill("a-1")
    button(page, "Attach").click()
    expect(page.get_by_role("heading", name="Named")).to_be_visible()
    assert [mark.action for mark in Mark.objects.all()] == ["none", "attach"]


def test_a_cell_pasted_from_a_spreadsheet_into_a_field_is_text(visit):
    page = visit(**DESK)
    pasted_as_text = page.locator("[name=q]").evaluate(
        """(field) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", "A-1");
            clipboardData.items.add(new File(["a picture of the cell"], "image.png"));
            return field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
        }"""
    )
    assert pasted_as_text


@pytest.mark.parametrize("device", [PHONE, DESK], ids=["phone", "desk"])
def test_the_other_screens_are_accessible(visit, live_server, picker, device):
    picker.user_permissions.add(Permission.objects.get(codename="view_searchsession"))
    product = Product.objects.create(sku="A-1", name="Slate", kind="tile")
    round = start_from_words(new_session(picker), "slate")
    marks.reject_all(round, picker)
    page, results, about = visit(**device), round.get_absolute_url(), f"/products/{product.pk}/"
    for path in (results, f"{results}filters/", about, f"{about}label/", "/audit/", f"/audit/{round.session_id}/"):
        page.goto(live_server.url + path)
        assert_accessible(page)


def test_a_label_prints_on_one_small_sticker(visit, live_server):
    product = Product.objects.create(sku="FB-101-01", name="A very long name for a fabric " * 3, kind="fabric")
    page = visit(**DESK)
    page.goto(f"{live_server.url}/products/{product.pk}/label/")
    assert page.pdf(width="62mm", height="29mm").count(b"/Type /Page\n") == 1
