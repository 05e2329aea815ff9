"""The admin's first page, arranged by what a manager comes to do. Any admin module can `add_entry`."""

from dataclasses import dataclass
from enum import Enum

from django.contrib.auth.models import User


class Section(Enum):
    CATALOGUE = "Find and edit"
    LOAD = "Add to the catalogue"
    TIDY = "Keep it right"
    PEOPLE = "People and what they did"
    SYSTEM = "Behind the search"


@dataclass(frozen=True)
class Entry:
    section: Section
    title: str
    url_name: str
    text: str
    permission: str
    first: bool


_entries: list[Entry] = []


def add_entry(
    section: Section, title: str, url_name: str, text: str, permission: str = "", first: bool = False
) -> None:
    """Link a page from the first page, for those who hold the permission. `text` is one short sentence."""
    _entries.append(Entry(section, title, url_name, text, permission, first))


def sections(user: User) -> dict[str, list[Entry]]:
    allowed = [entry for entry in _entries if not entry.permission or user.has_perm(entry.permission)]
    allowed.sort(key=lambda entry: not entry.first)
    grouped = {section.value: [entry for entry in allowed if entry.section is section] for section in Section}
    return {title: entries for title, entries in grouped.items() if entries}
