"""What staff do on the search screen, through its URLs."""

from django.core.files.uploadedfile import SimpleUploadedFile

from search.models import Mark, Round


def search(client, photo, **fields):
    _, _, session, number, _ = client.post("/", {"photo": SimpleUploadedFile("a.jpg", photo), **fields}).url.split("/")
    return Round.objects.get(session=session, number=number)


def mark(client, round, action, **fields):
    assert client.post(f"{round.get_absolute_url()}mark/", {"action": action, **fields}).status_code == 302
    return Mark.objects.last()


def confirm(client, photo, product):
    round = search(client, photo)
    mark(client, round, "confirm", product=product.pk)
    return round


def first(client, photo):
    return search(client, photo).shown[0].product_id


def last_listed(round, products):
    return next(product for product in products if product.pk == round.shown[-1].product_id)
