"""The files of an import. Nothing is unpacked to disk, and a name only ever selects among these files."""

import os
import posixpath
import re
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from catalog.importing import limits, uploads
from catalog.importing.limits import Refusal, RowError
from catalog.models import Import
from retrieval.photos import SUFFIXES

CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^./]|~\$|(thumbs\.db|desktop\.ini)$)", re.IGNORECASE)
ABSOLUTE = re.compile(r"/|[a-z][a-z+]*:/", re.IGNORECASE)
PICTURE_FOLDERS = ("images", "photos", "pictures")
ZIP_ENCRYPTED, ZIP_UTF8 = 0x1, 0x800


@dataclass(frozen=True)
class Entry:
    name: str
    """The path inside the import, with forward slashes."""
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def suffix(self) -> str:
        return posixpath.splitext(self.name)[1].lower()

    def read(self) -> bytes:
        try:
            with self.open() as file:
                return file.read(self.size)
        except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise RowError(f"The file cannot be read ({getattr(error, 'strerror', None) or error}).") from error


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class Files:
    """A folder, a ZIP or an upload."""

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self._by_stem: dict[str, list[Entry]] = defaultdict(list)

    def add(self, entry: Entry) -> None:
        if CLUTTER.search(entry.name) or entry.name in self.entries:
            return
        self.entries[entry.name] = entry
        limits.check_count("files", len(self.entries), limits.MAX_FILES)
        name = _fold(posixpath.basename(entry.name))
        self._by_stem[name].append(entry)
        if entry.suffix in SUFFIXES:
            self._by_stem[posixpath.splitext(name)[0]].append(entry)

    def offered(self) -> list[Entry]:
        """The files that were handed over for import, in order of name."""
        return [self.entries[name] for name in sorted(self.entries)]

    def find(self, written: str, folder: str = "") -> Entry:
        """Find the picture that a sheet in `folder` names, whatever its letter case, with or without its suffix."""
        name = written.replace("\\", "/")
        path = posixpath.normpath(posixpath.join(folder, name))
        if path.split("/")[0] == "..":
            raise RowError(f"The picture “{written}” lies outside the import.")
        self._look_in(posixpath.dirname(path))
        if path in self.entries:
            return self.entries[path]
        namesakes = self._by_stem.get(_fold(posixpath.basename(path)), [])
        # A browser drops the folders of chosen files, so a picture beside the sheet answers to a longer path too.
        for place in (posixpath.dirname(path), folder):
            if found := [entry for entry in namesakes if _fold(posixpath.dirname(entry.name)) == _fold(place)]:
                break
        found = found or (namesakes if "/" not in name else [])
        if len(found) > 1:
            raise RowError(f"“{written}” could be {found[0].name} or {found[1].name}. Give the exact path.")
        if not found and ABSOLUTE.match(name):
            raise RowError(f"The picture “{written}” lies outside the import. Put the file beside the sheet.")
        if not found:
            raise RowError(f"The picture “{written}” is not among the imported files.")
        return found[0]

    def _look_in(self, folder: str) -> None:
        """Every file is listed already."""


class BesideSheet(Files):
    """A sheet named on its own. It may lie in a huge folder, so only the places that it mentions are listed."""

    def __init__(self, sheet: Path) -> None:
        super().__init__()
        self._root, self._listed = sheet.parent.resolve(), set[str]()
        self._sheet = _local(sheet)

    def offered(self) -> list[Entry]:
        return [self._sheet]

    def find(self, written: str, folder: str = "") -> Entry:
        return super().find(written.removeprefix(f"{self._root}{os.sep}"), folder)

    def _look_in(self, folder: str) -> None:
        if folder in self._listed:
            return
        self._listed.add(folder)
        wanted = {"", *PICTURE_FOLDERS, _fold(folder)}
        for entry in _walk(self._root, lambda name: any(f"{path}/".startswith(f"{_fold(name)}/") for path in wanted)):
            self.add(entry)


@contextmanager
def open_files(job: Import) -> Iterator[Files]:
    files, path = Files(), Path(job.path)
    with ExitStack() as stack:
        if not job.path:
            given = [Entry(file.name, file.size, partial(uploads.open_upload, file)) for file in job.files.all()]
        elif path.is_dir():
            given = []
            for entry in _walk(path.resolve()):
                files.add(entry)
        elif not path.is_file():
            raise Refusal(f"There is no file or folder at {path}.")
        elif path.suffix.lower() in {".zip", *SUFFIXES}:
            given = [_local(path)]
        else:
            files, given = BesideSheet(path), []
        for entry in given:
            for member in _unzip(entry, stack) if entry.suffix == ".zip" else [entry]:
                if member.name in files.entries:
                    raise Refusal(f"Two files are named {member.name}. Remove or rename one.")
                files.add(member)
        yield files


def _local(path: Path) -> Entry:
    return Entry(path.name, path.stat().st_size, lambda: path.open("rb"))


def _walk(root: Path, enter: Callable[[str], bool] = bool) -> Iterator[Entry]:
    for folder, folders, names in os.walk(root, onerror=_refuse_folder):
        inside = Path(folder).relative_to(root)
        folders[:] = [name for name in folders if name[0] != "." and enter((inside / name).as_posix())]
        # A link to a folder is not followed. It is listed like a file, so that the report names it as skipped.
        for name in [*names, *(name for name in folders if Path(folder, name).is_symlink())]:
            if (path := Path(folder, name)).is_file() or path.is_dir():
                readable = os.fsencode((inside / name).as_posix()).decode(errors="replace")
                yield Entry(readable, path.stat().st_size, partial(_open_inside, root, path))


def _refuse_folder(error: OSError) -> None:
    raise Refusal(f"The folder {error.filename} cannot be read ({error.strerror}).") from error


def _open_inside(root: Path, path: Path) -> IO[bytes]:
    if not (target := path.resolve()).is_relative_to(root):
        raise RowError("The file is a link to a place outside the import.")
    return target.open("rb")


def _unzip(entry: Entry, stack: ExitStack) -> Iterator[Entry]:
    limits.check_bytes(entry.name, entry.size, limits.MAX_UPLOAD_BYTES)
    try:
        archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(entry.open())))
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise Refusal(f"{entry.name} is damaged, incomplete or not a ZIP.") from error
    members = [member for member in archive.infolist() if not member.is_dir()]
    limits.check_bytes(f"Unpacked, {entry.name}", sum(each.file_size for each in members), limits.MAX_UNPACKED_BYTES)
    for member in members:
        name = posixpath.normpath(_member_name(member).replace("\\", "/"))
        if ABSOLUTE.match(name) or name.split("/")[0] == "..":
            raise Refusal(f"{entry.name} holds a path that leads outside it: {name}")
        if member.flag_bits & ZIP_ENCRYPTED:
            raise Refusal(f"{entry.name} has a password. Save it without one.")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal(f"{entry.name} is not compressed with Deflate. Unpack it and import the folder.")
        yield Entry(name, member.file_size, partial(archive.open, member))


def _member_name(member: zipfile.ZipInfo) -> str:
    """A name that is not marked as UTF-8 is UTF-8 all the same from macOS, and code page 850 from Windows."""
    if member.flag_bits & ZIP_UTF8 or member.filename != member.orig_filename:
        return member.filename
    raw = member.filename.encode("cp437")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp850")
