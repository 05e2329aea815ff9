import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.utils import timezone
from pytest_django.asserts import assertContains

from accounts.roles import Role
from catalog.indexing.live import live_index
from catalog.indexing.vectors import BATCH, CONFIRMED_VIEWS
from catalog.models import Example, ModelVersion
from retrieval import surface
from retrieval.photos import decode
from search.models import Exclusion, SearchSession
from tests.learning.staff import confirm, first, last_listed, mark, search
from tests.people import person, signed_in
from tests.pictures import snapshot_of


def standing():
    examples = Example.objects.filter(withdrawn=False)
    return sorted(examples.values_list("question", "answers"))


def live():
    return ModelVersion.objects.get(live=True)


def test_an_answer_helps_the_very_next_search_is_never_sure_by_itself_and_can_be_undone(picker, products, stranger):
    photo = snapshot_of(stranger)
    round = search(picker, photo)
    unlikely = last_listed(round, products)
    for action, fields in [("confirm", {"product": unlikely.pk}), ("attach", {"sku": unlikely.sku})]:
        answer = mark(picker, round, action, **fields)
        again = search(picker, photo)
        assert (again.shown[0].product_id, again.verdict) == (unlikely.pk, "possible")
        assert again.shown[0].key == unlikely.photos.get().key
        mark(picker, round, "undo", mark=answer.pk)
        assert search(picker, photo).ranking == round.ranking

    for _ in range(CONFIRMED_VIEWS + 2):
        confirm(picker, photo, unlikely)
    assert sum(rows.confirmed.sum() for rows in live_index().index.batches(BATCH)) == CONFIRMED_VIEWS


def test_marks_teach_only_their_own_question_and_undone_ones_nothing(picker, products, stranger, work):
    photo = snapshot_of(stranger)
    exact = search(picker, photo)
    mark(picker, exact, "grade", product=exact.shown[-1].product_id, grade="1")
    substitutes = search(picker, photo, question="substitute")
    chosen = substitutes.shown[-1].product_id
    mark(picker, substitutes, "confirm", product=chosen)
    designs = search(picker, photo, question="design")
    regretted = mark(picker, designs, "grade", product=products[0].pk, grade="1")
    mark(picker, designs, "undo", mark=regretted.pk)
    mark(picker, designs, "grade", product=products[1].pk, grade="1")
    SearchSession.objects.exclude(teach_after=None).update(teach_after=timezone.now())
    work()

    assert standing() == [("design", products[1].pk), ("substitute", chosen)]
    assert search(picker, photo).ranking == exact.ranking

    mark(picker, designs, "confirm", product=products[1].pk)
    wrong = mark(picker, designs, "grade", product=products[2].pk, grade="-1")
    work()
    assert Example.objects.get(question="design", withdrawn=False).rejected == [wrong.photo_key]
    mark(picker, designs, "undo", mark=wrong.pk)
    assert Example.objects.get(question="design", withdrawn=False).rejected == []


def test_a_version_that_is_no_better_is_stored_but_not_used(picker, manager, catalogue, work):
    before, (source, product) = live(), next(iter(catalogue.items()))
    for _ in range(10):
        confirm(picker, product.photos.get().original.read(), product)
    work()

    tried = ModelVersion.objects.first()
    assert (live(), tried.state, tried.trials["exact"]["searches"]) == (before, "rejected", 10)
    assertContains(manager.get("/admin/learning/"), "No clear gain")
    assert manager.post(f"/admin/learning/versions/{tried.pk}/roll-back/").status_code == 404
    assert first(picker, snapshot_of(source)) == product.pk


def test_a_better_version_goes_live_survives_refits_and_can_be_rolled_back(
    picker, manager, products, stranger, work, monkeypatch
):
    untaught, photo = live(), snapshot_of(stranger)
    taught = last_listed(search(picker, photo), products)
    for seed in range(10):
        confirm(picker, snapshot_of(stranger, seed % 3), taught)
    work()
    learned = live()
    assert (learned.origin, len(learned.lessons), learned.trials["exact"]["passed"]) == ("learning", 10, True)
    assertContains(manager.get("/admin/learning/"), "10 answers to “This exact product”")

    call_command("reindex")
    assert (live(), first(picker, photo)) == (learned, taught.pk)

    spare = next(product for product in products if product != taught)
    spare.archived = True
    spare.save()
    work()
    assert (live().origin, live().lessons) == ("calibration", learned.lessons)

    monkeypatch.setattr(surface, "VERSION", "next")
    work()
    assert ("next" in live().extractor, live().lessons, first(picker, photo)) == (True, learned.lessons, taught.pk)

    manager.post(f"/admin/learning/versions/{untaught.pk}/roll-back/")
    work()
    assert (live().origin, live().lessons) == ("rollback", [])
    assert first(picker, photo) != taught.pk
    manager.post("/admin/learning/relearn/")
    work()
    assert live().lessons == []
    manager.post(f"/admin/learning/versions/{learned.pk}/roll-back/")
    work()
    assert (live().lessons, first(picker, photo)) == (learned.lessons, taught.pk)

    manager.post("/admin/learning/exclusions/people/", {"account": User.objects.get(username="picker").pk})
    work()
    assert live().lessons == []
    assert first(picker, photo) != taught.pk


def test_rolling_back_sets_confirmed_photos_aside_until_they_are_restored(picker, manager, products, stranger, work):
    photo = snapshot_of(stranger)
    untaught = search(picker, photo)
    taught = last_listed(untaught, products)
    session = confirm(picker, photo, taught).session_id
    assertContains(manager.get("/admin/learning/"), "Sets aside the 1 answer given since")

    manager.post(f"/admin/learning/versions/{live().pk}/roll-back/")
    assert search(picker, photo).ranking == untaught.ranking
    manager.post(f"/admin/learning/searches/{session}/exclude/")
    manager.post(f"/admin/learning/exclusions/{Exclusion.objects.get().pk}/lift/")
    work()
    assert first(picker, photo) != taught.pk

    later = mark(picker, search(picker, photo), "confirm", product=untaught.shown[-2].product_id)
    assert first(picker, photo) == later.product_id
    mark(picker, later.round, "undo", mark=later.pk)
    assertContains(manager.get("/admin/learning/"), "1 answer</strong> set aside")
    manager.post("/admin/learning/restore/")
    assert first(picker, photo) == taught.pk


def test_confirming_again_after_a_crop_teaches_the_crop(picker, products, stranger):
    whole = search(picker, snapshot_of(stranger))
    hasty = mark(picker, whole, "confirm", product=products[0].pk)
    mark(picker, whole, "undo", mark=hasty.pk)
    picker.post(f"{whole.get_absolute_url()}refine/", {"left": 0, "top": 0, "right": 50, "bottom": 100})
    mark(picker, whole.session.rounds.last(), "confirm", product=products[0].pk)
    cropped, uncropped = (decode(example.picture.read()).rgb for example in Example.objects.all())
    assert list(Example.objects.values_list("withdrawn", flat=True)) == [False, True]
    assert cropped.shape[1] / len(cropped) == pytest.approx(uncropped.shape[1] / len(uncropped) / 2, abs=0.01)


def test_an_excluded_search_stops_teaching_at_once_and_can_be_included_again(picker, manager, products, stranger, work):
    photo = snapshot_of(stranger)
    taught = last_listed(search(picker, photo), products)
    session = confirm(picker, photo, taught).session_id

    page = manager.post(f"/admin/learning/searches/{session}/exclude/", follow=True)
    assertContains(page, "manager excluded this search")
    assert first(picker, photo) != taught.pk
    work()
    assert standing() == []

    manager.post(f"/admin/learning/exclusions/{Exclusion.objects.get().pk}/lift/")
    work()
    assert first(picker, photo) == taught.pk


def test_an_exclusion_follows_a_person_through_renaming_and_deletion_and_spares_a_namesake(
    picker, manager, products, stranger, work
):
    photo, user = snapshot_of(stranger), User.objects.get(username="picker")
    confirm(picker, photo, products[0])
    manager.post("/admin/learning/exclusions/people/", {"account": user.pk})
    User.objects.filter(pk=user.pk).update(username="renamed")
    confirm(picker, photo, products[1])
    user.delete()
    confirm(signed_in(person(Role.STAFF, "picker")), photo, products[2])
    work()
    assert standing() == [("exact", products[2].pk)]

    assertContains(manager.get("/admin/learning/exclusions/"), "All marks by renamed (deleted)")
    manager.post(f"/admin/learning/exclusions/{Exclusion.objects.get().pk}/lift/")
    work()
    assert standing() == [("exact", product.pk) for product in products[:3]]
