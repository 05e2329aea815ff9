"""Keeps a search, or all of one person's marks, out of learning, and lets them back in."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from catalog.learning.examples import set_withdrawn
from catalog.learning.versions import ask_to_relearn
from catalog.models import Example
from search.models import Exclusion, Mark, SearchSession
from search.teaching import teach_again

BATCH = 500


@transaction.atomic
def exclude(by: User, session: SearchSession | None = None, account: int | None = None, name: str = "") -> None:
    """The examples are withdrawn here, so no fit can see them. A worker reinstates what colleagues' marks uphold."""
    defaults = {"user": by, "excluded_user": name}
    exclusion, _ = Exclusion.objects.get_or_create(session=session, account=account, defaults=defaults)
    sessions = _sessions(exclusion)
    teach_again(sessions)
    sources = [str(pk) for pk in sessions.values_list("pk", flat=True)]
    for start in range(0, len(sources), BATCH):
        set_withdrawn(Example.objects.filter(source__in=sources[start : start + BATCH]))
    ask_to_relearn()


@transaction.atomic
def include_again(exclusion: Exclusion) -> None:
    teach_again(_sessions(exclusion))
    exclusion.delete()
    ask_to_relearn()


def _sessions(exclusion: Exclusion) -> QuerySet[SearchSession]:
    if exclusion.session_id:
        return SearchSession.objects.filter(pk=exclusion.session_id)
    return SearchSession.objects.filter(pk__in=Mark.objects.filter(account=exclusion.account).values("round__session"))
