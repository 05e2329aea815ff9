"""Deletes the photos of searches: when they expire, or when a manager erases one. The record of a search stays."""

from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import Q
from django.utils import timezone

from catalog.learning.examples import erase, forget_pictures
from catalog.models import Example
from search.models import QueryFeatures, SearchSession
from search.ranking import Question


def expire_photos() -> None:
    """Of an expired photo, only the crop of a standing "This is it" is left."""
    old = SearchSession.objects.filter(created_at__lt=timezone.now() - timedelta(days=settings.QUERY_PHOTO_DAYS))
    for session_id, name in list(old.exclude(photo="").values_list("pk", "photo")):
        _delete_photo(session_id, name)
    QueryFeatures.objects.filter(session__in=old).delete()

    # Examples are read first, so that the session of each is certain to be seen.
    unconfirmed = Example.objects.exclude(picture="").filter(Q(withdrawn=True) | ~Q(question=Question.EXACT))
    sources = dict(unconfirmed.values_list("pk", "source"))
    kept = set(map(str, SearchSession.objects.exclude(photo="").values_list("pk", flat=True)))
    for example, source in sources.items():
        if source not in kept:
            forget_pictures(unconfirmed.filter(pk=example))


def erase_photo(session: SearchSession) -> None:
    """Delete a search's photo, every crop of it, and all that was computed from them."""
    if session.photo:
        _delete_photo(session.pk, session.photo.name)
    session.features.all().delete()
    erase(Example.objects.filter(source=session.pk))


def _delete_photo(session_id: UUID, name: str) -> None:
    """The file goes first: were this cut short, the row would still lead the next try to it."""
    default_storage.delete(name)
    SearchSession.objects.filter(pk=session_id).update(photo="")
