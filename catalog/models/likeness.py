from itertools import takewhile

from django.db import models

from catalog.models.photos import Photo
from catalog.models.products import Product


class Likeness(models.Model):
    """Two products that look alike, for a manager to review. `first` has the lower id."""

    class Kind(models.TextChoices):
        DUPLICATE = "duplicate"
        COLOURWAY = "colourway"

    first = models.ForeignKey(Product, on_delete=models.CASCADE, related_name="+")
    second = models.ForeignKey(Product, on_delete=models.CASCADE, related_name="+")
    first_photo = models.ForeignKey(Photo, null=True, on_delete=models.SET_NULL, related_name="+")
    second_photo = models.ForeignKey(Photo, null=True, on_delete=models.SET_NULL, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    score = models.FloatField()
    settled = models.BooleanField(default=False, help_text="A settled pair is never offered again.")

    class Meta:
        verbose_name_plural = "likenesses"
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_likeness_a_pair")]
        indexes = [
            models.Index(
                fields=["kind", "-score", "id"], name="likenesses_to_review", condition=models.Q(settled=False)
            )
        ]

    def __str__(self) -> str:
        return f"Products {self.first_id} and {self.second_id}"

    @property
    def sides(self) -> list[tuple[Product, Photo | None]]:
        return [(self.first, self.first_photo), (self.second, self.second_photo)]

    @property
    def suggested_design(self) -> str:
        """The design of either product or, failing that, the words that their names start with."""
        if design := self.first.design or self.second.design:
            return design.name
        pairs = zip(self.first.name.split(), self.second.name.split(), strict=False)
        shared = " ".join(word for word, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        return shared or self.first.name or self.first.sku


class Compared(models.Model):
    """A photo that has been compared with the rest of the catalogue, as it then was."""

    photo = models.OneToOneField(Photo, primary_key=True, on_delete=models.CASCADE, related_name="+")
    key = models.CharField(max_length=32)
    product_id = models.BigIntegerField()

    def __str__(self) -> str:
        return f"Photo {self.photo_id}"
