import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from catalog.importing import jobs
from catalog.models import Product
from catalog.photos.services import add_photo
from retrieval.photos import Crop
from tests.admin.pages import PRODUCTS, checks, page_of

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def phone(browser, live_server, manager):
    with browser.new_context(viewport={"width": 390, "height": 844}, base_url=live_server.url) as context:
        context.add_cookies([{"name": "sessionid", "value": manager.session.session_key, "url": live_server.url}])
        yield context.new_page()


def test_a_manager_photographs_one_product_and_reaches_the_next(phone, tweed):
    Product.objects.create(sku="TW-310", kind="fabric")
    phone.goto(f"{PRODUCTS}to-photograph/")
    phone.get_by_text("TW-204").click()
    phone.wait_for_load_state()
    phone.get_by_label("Take photo").set_input_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": checks()})
    expect(phone.get_by_role("heading", level=1)).to_have_text("TW-310")
    assert tweed.photos.count() == 1


def test_a_manager_drags_a_crop_and_adds_a_stock_line(phone, tweed):
    phone.goto(page_of(add_photo(tweed, checks())))
    box = phone.locator(".crop-area").bounding_box()
    phone.mouse.move(box["x"] + box["width"] * 0.75, box["y"] + box["height"] * 0.5)
    phone.mouse.down()
    phone.mouse.move(box["x"] + box["width"] * 0.25, box["y"] - 20)
    phone.mouse.up()
    phone.get_by_role("button", name="Save", exact=True).click()

    phone.get_by_text("Add another Stock line").click()
    phone.fill("[name=stock-1-lot]", "L2")
    phone.get_by_role("button", name="Save", exact=True).click()
    expect(phone.get_by_text("was changed successfully")).to_be_visible()
    assert Crop.parse(tweed.photos.get().crop) == pytest.approx((0.25, 0, 0.75, 0.5), abs=0.011)
    assert sorted(tweed.stock.values_list("lot", flat=True)) == ["L1", "L2"]


def test_the_main_pages_are_accessible_on_a_phone(phone, tweed, tmp_path):
    (tmp_path / "sheet.csv").write_text("sku,kind,quantity\nA,tile,1\nB,tile,lots\n")
    job = jobs.import_path(tmp_path / "sheet.csv")
    lists = ["product", "product/to-photograph", "stockline", "change", "import", "import/add", "likeness", "indexjob"]
    pages = ["/admin/", *(f"/admin/catalog/{name}/" for name in lists), "/admin/auth/user/", "/admin/auth/user/add/"]
    faults = []
    for url in [*pages, page_of(tweed), page_of(add_photo(tweed, checks())), page_of(job), "/accounts/login/"]:
        phone.goto(url)
        found = Axe().run(phone).response["violations"]
        serious = [one for one in found if one["impact"] in ("serious", "critical")]
        faults += [(url, one["id"], node["html"][:200]) for one in serious for node in one["nodes"][:3]]
    assert not faults, "\n".join(map(str, faults))


def test_filters_fold_away_on_a_phone_and_apply_when_chosen(phone, tweed):
    Product.objects.create(sku="TL-1", kind="tile")
    phone.goto(PRODUCTS)
    phone.get_by_text("Filters", exact=True).click()
    phone.get_by_label("By supplier").select_option("Northern Mill")
    expect(phone.locator("#result_list tbody tr")).to_have_count(1)
