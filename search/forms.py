from typing import Any

from django import forms

from catalog.indexing.methods import TITLES, enabled_methods
from catalog.photos.forms import CropEdges
from retrieval.feedback import FEEDBACK
from search.errors import SearchError
from search.models import Mark
from search.ranking import Question


def checked(form: forms.Form) -> dict[str, Any]:
    """Return the form's values, or raise its first error as a `SearchError`."""
    if form.is_valid():
        return form.cleaned_data
    name, errors = next(iter(form.errors.items()))
    raise SearchError(f"{form[name].label}: {errors[0]}")


class ChoicesForm(forms.Form):
    """The question, and what lies under "Advanced". A field that is left out keeps its value."""

    question = forms.ChoiceField(choices=Question.choices, required=False)
    method = forms.ChoiceField(
        label="Compare by",
        choices=lambda: [(method, TITLES[method]) for method in enabled_methods()],
        required=False,
        error_messages={"invalid_choice": "That method has been switched off. Choose another under Advanced."},
    )
    feedback = forms.ChoiceField(
        label="When I refine", choices=[(name, method.title) for name, method in FEEDBACK.items()], required=False
    )


class WordsForm(forms.Form):
    q = forms.CharField(label="Words", max_length=200, required=False)


class CropForm(CropEdges):
    @classmethod
    def showing(cls, crop: str) -> "CropForm":
        return cls(initial=cls.edges_of(crop))

    def crop(self) -> str:
        checked(self)
        return self.cleaned_crop()


class MarkForm(forms.Form):
    NEEDS = {"grade": ["product", "grade"], "confirm": ["product"], "attach": ["sku"], "undo": ["mark"]}

    action = forms.ChoiceField(choices=Mark.Action.choices)
    product = forms.IntegerField(required=False)
    grade = forms.TypedChoiceField(choices=[(f"{grade:g}", "") for grade in Mark.GRADES], coerce=float, required=False)
    sku = forms.CharField(label="SKU", max_length=100, required=False)
    mark = forms.IntegerField(required=False)
    token = forms.UUIDField(required=False)
    overtaken = forms.BooleanField(required=False)

    def clean(self) -> None:
        for name in self.NEEDS.get(self.cleaned_data.get("action", ""), []):
            if not self.cleaned_data.get(name):
                self.add_error(name, "This is needed.")
