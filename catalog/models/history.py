from django.conf import settings
from django.db import models
from django.utils import timezone

from catalog.models.imports import Import
from catalog.models.products import Product


class Change(models.Model):
    """Who changed what and when. It outlives the user and the product. Write it through `catalog.history`."""

    class Action(models.TextChoices):
        CREATED = "created"
        CHANGED = "changed"
        DELETED = "deleted"

    COUNTED_AT = "counted_at"
    """An import keeps the age of a quantity in `before`, for a revert to restore."""

    at = models.DateTimeField("when", default=timezone.now)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    username = models.CharField("who", max_length=150, blank=True, help_text="Blank for a command.")
    source = models.ForeignKey(
        Import, null=True, on_delete=models.SET_NULL, related_name="changes", verbose_name="import"
    )
    product = models.ForeignKey(Product, null=True, on_delete=models.SET_NULL, related_name="changes")
    sku = models.CharField("SKU", max_length=100, blank=True)
    model = models.CharField(max_length=30, help_text="Such as product, stockline, photo or barcode.")
    object_id = models.BigIntegerField()
    label = models.CharField("what", max_length=300)
    action = models.CharField(max_length=10, choices=Action)
    before = models.JSONField(default=dict, help_text="The fields that changed, as they were.")
    after = models.JSONField(default=dict)

    class Meta:
        ordering = ["-pk"]
        indexes = [
            models.Index(fields=["model", "id"], name="changes_by_subject"),
            models.Index(fields=["source", "product"], name="changes_of_an_import"),
        ]

    def __str__(self) -> str:
        return f"{self.label} {self.action}"

    @property
    def differences(self) -> list[tuple[str, object, object]]:
        """Each field's name with its value before and after, for display."""
        names = [name for name in self.before | self.after if name != self.COUNTED_AT]
        return [(name.replace("_", " "), self.before.get(name, ""), self.after.get(name, "")) for name in names]
