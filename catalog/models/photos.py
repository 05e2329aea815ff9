from django.conf import settings
from django.db import models
from django.urls import reverse

from catalog.models.products import Product
from catalog.models.revisions import Indexed, IndexedQuerySet


class PhotoQuerySet(IndexedQuerySet["Photo"]):
    def searchable(self) -> "PhotoQuerySet":
        """Keep the photos that belong in the index."""
        return self.filter(role__in=Photo.SEARCHED_ROLES, product__archived=False)


class Photo(Indexed):
    """A catalogue picture. Add and change them through `catalog.photos.services`."""

    class Role(models.TextChoices):
        SWATCH = "swatch", "Flat swatch"
        CLOSE_UP = "close-up", "Close-up"
        SCENE = "scene", "Room scene"
        LABEL = "label", "Label"

    SEARCHED_ROLES = (Role.SWATCH, Role.CLOSE_UP)

    product_key = "product_id"
    indexed_fields = frozenset({"product", "role", "key"})

    product = models.ForeignKey(Product, on_delete=models.CASCADE, related_name="photos")
    role = models.CharField(
        max_length=10, choices=Role, default=Role.SWATCH, help_text="Room scenes and labels are not searched."
    )
    original = models.FileField(editable=False, help_text="The file as it was uploaded, named by its content.")
    filename = models.CharField(max_length=255, blank=True, editable=False)
    sha256 = models.CharField(max_length=64, db_index=True, editable=False)
    crop = models.CharField(max_length=40, blank=True)
    key = models.CharField(max_length=32, db_index=True, editable=False, help_text="Names the content and the crop.")
    width = models.PositiveIntegerField(editable=False)
    height = models.PositiveIntegerField(editable=False)
    blurred = models.BooleanField(
        null=True, blank=True, help_text="Judged in the background. Choose No if the material itself is soft."
    )
    added_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, editable=False, on_delete=models.SET_NULL, related_name="+"
    )
    added_at = models.DateTimeField(auto_now_add=True)

    objects = PhotoQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["id"], name="photos_to_judge", condition=models.Q(blurred=None))]

    def __str__(self) -> str:
        return self.filename or f"Photo {self.pk}"

    @property
    def thumbnail_url(self) -> str:
        return reverse("picture", args=["thumbnail", self.key])

    @property
    def large_url(self) -> str:
        return reverse("picture", args=["large", self.key])
