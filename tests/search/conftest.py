import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from search.models import Round
from tests.people import PASSWORD
from tests.pictures import snapshot_of


@pytest.fixture
def picker(db, client):
    """A member of staff, signed in to `client`."""
    user = User.objects.create_user("picker", password=PASSWORD)
    client.force_login(user)
    return user


@pytest.fixture
def photo(catalogue):
    """A phone photo of the catalogue's first product."""
    return snapshot_of(next(iter(catalogue)))


@pytest.fixture
def search(client, picker):
    """Send the first page's form, and return the round that it leads to."""

    def send(photo=None, **fields):
        if photo:
            fields["photo"] = SimpleUploadedFile("photo.jpg", photo)
        _, _, session, number, _ = client.post("/", fields).url.split("/")
        return Round.objects.get(session=session, number=number)

    return send
