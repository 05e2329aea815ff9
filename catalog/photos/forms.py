from django import forms

from retrieval.photos import Crop


class CropEdges(forms.Form):
    """The edges, in per cent from the left and the top. `cropping.html` shows them with a frame to drag."""

    left = forms.FloatField(min_value=0, max_value=100)
    top = forms.FloatField(min_value=0, max_value=100)
    right = forms.FloatField(min_value=0, max_value=100)
    bottom = forms.FloatField(min_value=0, max_value=100)

    @staticmethod
    def edges_of(crop: str) -> dict[str, str]:
        return {edge: f"{100 * share:g}" for edge, share in Crop.parse(crop)._asdict().items()}

    def edge_fields(self) -> list[forms.BoundField]:
        return [self[edge] for edge in Crop._fields]

    def cleaned_crop(self) -> str:
        """Raises `PhotoError` if the edges cross."""
        return str(Crop.parse(",".join(str(self.cleaned_data[edge] / 100) for edge in Crop._fields)))
