from datetime import timedelta

from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from catalog.learning.lessons import read_lessons
from catalog.models import Example, Features, Product
from retrieval import surface
from search.models import Mark, Round, SearchSession, Turn
from tests.learning.staff import first, search
from tests.pictures import snapshot_of


def ask(client):
    return client.get("/training/").context["turn"]


def answer(client, turn, choice):
    assert client.post("/training/", {"turn": turn.pk, "choice": choice}).status_code == 302


def standing():
    return list(Example.objects.filter(withdrawn=False).values_list("question", "answers"))


def test_a_pair_teaches_its_own_question_and_undo_asks_again(picker, manager, catalogue, monkeypatch):
    turn = ask(picker)
    other = turn.shown[0].product_id
    assert (turn.question, ask(picker)) == ("design", turn)
    answer(manager, turn, other)
    answer(picker, turn, "a product")
    assert not Mark.objects.exists()

    answer(picker, turn, other)
    answer(picker, turn, "no")
    mark = Mark.objects.get()
    assert (mark.user_name, mark.grade, mark.round.question) == ("picker", 1, "design")
    assert mark.round.model_version
    assert standing() == [("design", other)]
    assertNotContains(picker.get("/searches/"), turn.product.sku)
    assertContains(manager.get(f"/audit/{mark.round.session_id}/"), "in training")

    with monkeypatch.context() as change:
        current = Features.objects.filter(extractor=f"surface:{surface.VERSION}")
        Features.objects.bulk_create(Features(key=row.key, extractor="surface:next", data=row.data) for row in current)
        change.setattr(surface, "VERSION", "next")
        assert [lesson.question for lesson in read_lessons(Example.objects.all())] == ["design"]

    following = ask(picker)
    answer(picker, following, "no")
    assert following.product == turn.product
    assert Example.objects.get(withdrawn=False).rejected == [following.shown[0].key]

    ask(picker)
    picker.post("/training/", {"undo": turn.pk})
    assert (ask(picker), standing(), Mark.objects.count()) == (turn, [], 3)
    answer(picker, turn, "no")
    assert standing() == []


def test_nothing_is_put_to_one_person_twice_and_no_pair_becomes_one_product(picker, manager, catalogue):
    items = []
    while turn := ask(picker):
        items.append(turn.item)
        assert len(items) == len(set(items))
        answer(picker, turn, "skip" if len(items) == 1 else turn.shown[0].product_id)
    assert len(items) == 15 + 2 * 3  # Every pair for design, and those of one kind as substitutes.
    assert {question for question, _ in standing()} == {"design", "substitute"}
    assert Product.objects.count() == 6
    assert ask(manager).item == items[0]
    assert manager.get("/admin/learning/quality/").context["whole"].searches == 0


def test_the_closest_call_among_unfinished_searches_comes_first(picker, manager, catalogue, stranger):
    photo = snapshot_of(stranger)
    close, clear = search(picker, photo), search(picker, photo)
    close.ranking[1][4], clear.ranking[0][4] = close.ranking[0][4], 2
    for round in (close, clear):
        Round.objects.filter(pk=round.pk).update(verdict="possible", ranking=round.ranking)
    assert ask(manager).question != "exact", "A colleague may still be working on it."
    Turn.objects.all().delete()
    Round.objects.update(created_at=timezone.now() - timedelta(hours=1))

    turn, stale = ask(manager), ask(picker)
    assert turn.round == stale.round == close
    chosen = turn.shown[3].product_id
    answer(manager, turn, chosen)
    answer(picker, stale, stale.shown[0].product_id)
    assert standing() == [("exact", chosen)]
    assert manager.get("/admin/learning/quality/").context["whole"].hits == []

    answer(manager, ask(manager), "no")
    assert [mark.grade for mark in clear.marks.all()] == [-1] * 4
    assert SearchSession.objects.get(pk=clear.session_id).outcome == "open"
    assert ask(picker).shown == clear.shown[4:]
    assert first(picker, photo) == chosen
