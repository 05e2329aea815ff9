from dataclasses import dataclass, field

from catalog.models import ImportProfile


@dataclass(frozen=True)
class Options:
    """What a manager can decide about an import."""

    columns: dict[str, str] = field(default_factory=dict)
    """Corrections to the matching: a heading, and the field that it holds."""
    numbers: str = ""
    """The decimal mark, "point" or "comma". Blank lets the sheet's own numbers settle it."""
    kind: str = ""
    """For new products whose rows give none."""
    snapshot: bool = False
    force: bool = False
    """Accept a snapshot that looks too short."""
    encoding: str = ""
    """The code page of a text sheet that is not in Unicode."""

    @classmethod
    def of_profile(cls, profile: ImportProfile) -> "Options":
        return cls(profile.columns, profile.numbers, encoding=profile.encoding)

    def save_profile(self, name: str) -> None:
        saved = {"columns": self.columns, "numbers": self.numbers, "encoding": self.encoding}
        ImportProfile.objects.update_or_create(name=name, defaults=saved)
