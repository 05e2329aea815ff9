"""Reads a suite: a sheet of `file,group,role`, in which pictures of one group are relevant to each other."""

from dataclasses import dataclass, replace
from pathlib import Path

from catalog.importing import columns
from catalog.importing.cells import as_text
from catalog.importing.files import Entry
from catalog.importing.limits import Refusal
from catalog.importing.options import Options
from catalog.importing.sheets import read_sheet
from catalog.models import Kind

ROLES = {"catalogue": (True, False), "catalog": (True, False), "query": (False, True), "both": (True, True)}
# Tells the sheet reader which headings mark the heading row.
HEADINGS = {"group": "sku", "file": "image"}


@dataclass(frozen=True)
class Item:
    path: Path
    group: str
    kind: str
    in_catalogue: bool
    is_query: bool


def read_suite(path: Path) -> list[Item]:
    """Raises `Refusal`."""
    if not path.is_file():
        raise Refusal(f"There is no file {path}.")
    sheet = read_sheet(Entry(path.name, path.stat().st_size, lambda: path.open("rb")), Options(HEADINGS))
    names = [columns.key(heading) for heading in sheet.headings]
    if missing := {"file", "group"} - set(names):
        raise Refusal(f"{path.name} has no column named {' or '.join(sorted(missing))}.")
    items = [
        _item(f"{path.name}, row {number}", path.parent, dict(zip(names, map(as_text, cells), strict=False)))
        for number, cells in sheet.rows
    ]
    if not any(item.in_catalogue for item in items) or not any(item.is_query for item in items):
        raise Refusal(f"{path.name} needs at least one catalogue picture and one query.")
    return _each_once(items)


def _each_once(items: list[Item]) -> list[Item]:
    """A file on two rows is one picture with both roles, or it would be found as its own answer."""
    merged: dict[tuple[Path, str], Item] = {}
    for item in items:
        first = merged.get((item.path, item.group), item)
        merged[item.path, item.group] = replace(
            first, in_catalogue=first.in_catalogue or item.in_catalogue, is_query=first.is_query or item.is_query
        )
    return list(merged.values())


def _item(place: str, folder: Path, row: dict[str, str]) -> Item:
    role, kind = (row.get("role") or "both").lower(), (row.get("kind") or Kind.FABRIC).lower()
    if not row.get("file") or not row.get("group"):
        raise Refusal(f"{place}: the file or the group is blank.")
    if role not in ROLES:
        raise Refusal(f"{place}: the role is “{role}”, and must be catalogue, query or both.")
    if kind not in Kind.values:
        raise Refusal(f"{place}: the kind is “{kind}”, and must be {' or '.join(Kind.values)}.")
    if not (path := folder / row["file"].replace("\\", "/")).is_file():
        raise Refusal(f"{place}: there is no file {path}.")
    return Item(path, row["group"].casefold(), kind, *ROLES[role])
