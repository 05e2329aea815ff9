"""Works out the product and the role of photos that are named by SKU."""

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from catalog.importing.columns import key
from catalog.importing.files import Entry
from catalog.importing.lookups import existing_skus
from catalog.importing.values import CHOICES

ROLE = re.compile(r"(.+?)[_ -]+(swatch|close[-_ ]?up|detail|scene|room|label)(?:[_ -]?\d{1,2})?", re.IGNORECASE)
COPY = re.compile(r"(.+?) ?\(\d{1,2}\)")
NUMBERED = re.compile(r"(.+)_\d{1,2}")


@dataclass(frozen=True)
class NamedPhoto:
    name: str
    sku: str
    role: str
    kind: str
    """Given by a folder called "fabrics" or "tiles"."""
    known: bool
    """Whether the sheet or the catalogue has the SKU."""
    fault: str


def name_photos(entries: Sequence[Entry], in_sheet: Container[str]) -> Iterator[NamedPhoto]:
    paths = [PurePosixPath(unicodedata.normalize("NFC", entry.name)) for entry in entries]
    guesses = {sku for path in paths for sku in (path.stem.strip(), *_shortened(path.stem), path.parent.name)}
    known = existing_skus(guesses) | {sku.upper() for sku in guesses if sku.upper() in in_sheet}
    stems = {path.stem.strip().upper() for path in paths}
    folders: dict[str, set[PurePosixPath]] = {}
    for path in paths:
        folders.setdefault(path.stem.upper(), set()).add(path.parent)
    for entry, path in zip(entries, paths, strict=True):
        sku, role = _sku_and_role(path, known, stems)
        kinds = [CHOICES["kind"][key(part)] for part in path.parent.parts if key(part) in CHOICES["kind"]]
        clash = sku.upper() not in known and len(folders[path.stem.upper()]) > 1
        fault = "Photos in several folders have this name, and no product has it as its SKU." if clash else ""
        yield NamedPhoto(entry.name, sku, role, kinds[-1] if kinds else "", sku.upper() in known, fault)


def _shortened(stem: str) -> list[str]:
    return [match[1] for pattern in (ROLE, COPY, NUMBERED) if (match := pattern.fullmatch(stem.strip()))]


def _sku_and_role(path: PurePosixPath, known: set[str], stems: set[str]) -> tuple[str, str]:
    stem = path.stem.strip()
    if stem.upper() in known:
        return stem, ""
    if match := ROLE.fullmatch(stem):
        return match[1], CHOICES["role"][key(match[2])]
    if match := COPY.fullmatch(stem):
        return match[1], ""
    # TILE_1 and TILE_2 may well be two products, so a number counts only after a SKU that is known or has a photo.
    if (match := NUMBERED.fullmatch(stem)) and (match[1].upper() in known or match[1].upper() in stems):
        return match[1], ""
    if path.parent.name.upper() in known:
        return path.parent.name, CHOICES["role"].get(key(stem), "")
    return stem, ""
