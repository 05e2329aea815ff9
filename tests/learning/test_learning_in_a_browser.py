from django.conf import settings
from playwright.sync_api import expect

from catalog.models import ModelVersion
from retrieval.surface import Trial
from search.models import Mark, Round
from tests.learning.staff import confirm, search
from tests.pictures import snapshot_of
from tests.screens import assert_accessible


def test_training_by_keys_and_the_managers_pages_on_a_phone(browser, live_server, manager, catalogue, products):
    photo = snapshot_of(next(iter(catalogue)))
    session = confirm(manager, photo, products[1]).session_id
    search(manager, photo)
    Round.objects.update(verdict="possible")
    trials = {"exact": Trial(12, 80, 81, 97, 90, False)._asdict()}
    ModelVersion.objects.create(origin="learning", state="rejected", trials=trials)
    with browser.new_context(viewport={"width": 390, "height": 844}) as context:
        name = settings.SESSION_COOKIE_NAME
        context.add_cookies([{"name": name, "value": manager.cookies[name].value, "url": live_server.url}])
        page = context.new_page()
        page.goto(f"{live_server.url}/training/")
        assert_accessible(page)
        for key, heading, answered in [("1", "Same design?", 1), ("u", "Which product", 0), ("s", "Same design?", 0)]:
            with page.expect_navigation():
                page.keyboard.press(key)
            expect(page.locator("h1")).to_contain_text(heading)
            expect(page.locator(".tally")).to_contain_text(f"{answered} answered today")
        assert_accessible(page)
        with page.expect_navigation():
            page.get_by_role("button", name="Yes").click()
        assert list(Mark.objects.values_list("action", flat=True)) == ["confirm", "confirm", "undo", "grade"]

        for path in ["", "quality/", "exclusions/", "photos/", f"searches/{session}/erase/"]:
            assert page.goto(f"{live_server.url}/admin/learning/{path}").ok
            assert_accessible(page)
