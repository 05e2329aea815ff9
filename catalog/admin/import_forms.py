from dataclasses import replace
from typing import Any

from django import forms

from catalog.importing.columns import TARGETS
from catalog.importing.options import Options
from catalog.models import Import, ImportProfile, Kind


class _OptionsForm(forms.Form):
    kind = forms.ChoiceField(
        label="Kind of new products", required=False, choices=[("", "As the files say"), *Kind.choices]
    )
    snapshot = forms.BooleanField(
        label="Stock snapshot", required=False, help_text="Zeroes the lines it omits, in the warehouses it names."
    )


class UploadForm(_OptionsForm):
    profile = forms.ModelChoiceField(ImportProfile.objects.all(), required=False, empty_label="None")

    def options(self) -> Options:
        given = self.cleaned_data
        profile = given["profile"] or ImportProfile()
        return replace(Options.of_profile(profile), kind=given["kind"], snapshot=given["snapshot"])


class ReadingForm(_OptionsForm):
    """Corrects how an upload is read."""

    force = forms.BooleanField(label="Accept a short snapshot", required=False)
    numbers = forms.ChoiceField(
        label="Number format", required=False, choices=[("", "From the sheet"), *ImportProfile.Numbers.choices]
    )
    encoding = forms.ChoiceField(required=False, choices=[("", "Unicode or Western"), *ImportProfile.Encoding.choices])
    save_as = forms.CharField(label="Save as profile", required=False, max_length=100)

    def __init__(self, job: Import, data: Any = None) -> None:
        super().__init__(data, initial=job.options)
        self.before = Options(**job.options)
        self.headings: list[str] = job.reading.get("headings", [])
        samples = dict(enumerate(job.reading.get("samples", [])))
        if not self.before.snapshot:
            del self.fields["force"]
        for place, target in enumerate(job.reading.get("targets", [])):
            if heading := self.headings[place]:
                self.fields[f"column_{place}"] = forms.ChoiceField(
                    label=heading, choices=TARGETS.items(), initial=target
                )
                self.fields[f"column_{place}"].help_text = samples.get(place, "")

    def options(self) -> Options:
        given = self.cleaned_data
        columns = {heading: given[f"column_{place}"] for place, heading in enumerate(self.headings) if heading}
        chosen = {name: given[name] for name in ("numbers", "encoding", "kind", "snapshot")}
        # A sheet that was refused unread has no headings yet, and keeps its profile's matching.
        return Options(columns or self.before.columns, force=given.get("force", False), **chosen)
