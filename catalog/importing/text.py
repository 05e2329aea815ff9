"""Turns a text sheet's bytes into text. A code page is never guessed: detectors take "£12" for Polish."""

import re

from bs4 import UnicodeDammit

from catalog.importing.limits import Refusal
from catalog.models import ImportProfile

Encoding = ImportProfile.Encoding

NOT_WESTERN = re.compile(
    r"""
    # Another alphabet: Ïëèòêà
    [À-ÖØ-öø-ÿ]{3} | [À-Öà-ö][^\0-~]{3}
    # A sign inside a word: P³ytka
    | [A-Za-zÀ-ÿ][£¥¨©ª¯³¸¹º¼¾¿‚„ˆ][A-Za-zÀ-ÿ]
    # Letters, and pairs of them, that are far commoner in other code pages: Kýrmýzý, Oøech
    | [ŠšŽžŸÝýÐðÞþƒ] | [ìù][a-z] | [èÈ][aiouk] | \bÈe | ø[eíá] | õ(?!e) | ã[f-np-z] | [œŒ][cdl-nprw]
    """,
    re.VERBOSE,
)


def decode(name: str, content: bytes, code_page: str) -> str:
    """Read Unicode, or else the code page chosen. With none chosen, only Western European text is accepted."""
    expected = code_page or Encoding.WESTERN.value
    decoded = UnicodeDammit(content, user_encodings=["utf-8", expected])
    text, used = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    advice = "Choose its encoding (--encoding), or save it as XLSX or CSV UTF-8."
    unreadable = decoded.contains_replacement_characters or "\0" in text[:100_000].rstrip("\0")
    if unreadable or not used.startswith(("utf", expected)):
        raise Refusal(f"{name} is not text in Unicode or {expected}. {advice}")
    if used == expected and not code_page and (odd := NOT_WESTERN.search(text)):
        raise Refusal(f"{name} is not in Unicode, and does not look Western European: {_readings(odd)}. {advice}")
    return text


def _readings(odd: re.Match[str]) -> str:
    before, after = odd.string[max(odd.start() - 20, 0) : odd.start()], odd.string[odd.start() : odd.start() + 20]
    word = re.split(r'[\s,;|"]', before)[-1] + re.split(r'[\s,;|"]', after)[0]
    pages = (Encoding.CENTRAL, Encoding.CYRILLIC)
    others = " and ".join(f"“{word.encode(Encoding.WESTERN).decode(page, 'replace')}” in {page}" for page in pages)
    return f"“{word}” would be {others}"
