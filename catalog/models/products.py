from django.core.validators import MinValueValidator
from django.db import models
from django.db.models.functions import Upper

from catalog.models.revisions import Indexed, IndexedQuerySet


class Kind(models.TextChoices):
    FABRIC = "fabric"
    TILE = "tile"


class Design(models.Model):
    """A pattern that comes in one or more colourways, each of which is a product."""

    name = models.CharField(max_length=200, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


def _measure(name: str, help_text: str = "") -> models.DecimalField:
    return models.DecimalField(
        name,
        max_digits=12,
        decimal_places=3,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text=help_text,
    )


class ProductQuerySet(IndexedQuerySet["Product"]):
    pass


class Product(Indexed):
    class Pattern(models.TextChoices):
        LATTICE = "lattice"
        STRIPE = "stripe"
        JACQUARD = "jacquard"
        PRINTED = "printed"
        PLAIN = "plain"

    class ShadeVariation(models.TextChoices):
        V1 = "V1", "V1"
        V2 = "V2", "V2"
        V3 = "V3", "V3"
        V4 = "V4", "V4"

    FABRIC_FIELDS = (
        "composition",
        "width_cm",
        "weight_gsm",
        "pattern",
        "repeat_vertical_cm",
        "repeat_horizontal_cm",
        "rub_count",
        "fire_rating",
    )
    TILE_FIELDS = (
        "size",
        "thickness_mm",
        "material",
        "finish",
        "edge",
        "pei",
        "slip_rating",
        "shade_variation",
        "grade",
    )

    product_key = "id"
    indexed_fields = frozenset({"kind", "archived"})

    sku = models.CharField("SKU", max_length=100, unique=True)
    name = models.CharField(max_length=200, blank=True)
    kind = models.CharField(max_length=10, choices=Kind)
    design = models.ForeignKey(Design, null=True, blank=True, on_delete=models.SET_NULL, related_name="products")
    colour = models.CharField(max_length=100, blank=True)
    supplier = models.CharField(max_length=200, blank=True)
    supplier_code = models.CharField(max_length=100, blank=True)
    pack_size = _measure("pack size", "Metres on a roll, or square metres in a box.")
    price = _measure("price")
    discontinued = models.BooleanField(default=False, help_text="Still identified, but never offered as a substitute.")
    archived = models.BooleanField(default=False, help_text="Left out of every search.")

    composition = models.CharField(max_length=200, blank=True)
    width_cm = _measure("width (cm)")
    weight_gsm = _measure("weight (g/m²)")
    pattern = models.CharField(max_length=10, choices=Pattern, blank=True)
    repeat_vertical_cm = _measure("vertical repeat (cm)")
    repeat_horizontal_cm = _measure("horizontal repeat (cm)")
    rub_count = models.PositiveIntegerField(null=True, blank=True)
    fire_rating = models.CharField(max_length=100, blank=True)

    size = models.CharField(max_length=50, blank=True)
    thickness_mm = _measure("thickness (mm)")
    material = models.CharField(max_length=100, blank=True)
    finish = models.CharField(max_length=100, blank=True)
    edge = models.CharField(max_length=100, blank=True)
    pei = models.CharField("PEI", max_length=20, blank=True)
    slip_rating = models.CharField(max_length=50, blank=True)
    shade_variation = models.CharField(max_length=2, choices=ShadeVariation, blank=True)
    grade = models.CharField(max_length=50, blank=True)

    extra = models.JSONField("extra attributes", default=dict, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ProductQuerySet.as_manager()

    class Meta:
        ordering = ["sku"]
        indexes = [
            models.Index(fields=["name"], name="products_by_name"),
            models.Index(fields=["kind", "sku"], name="products_of_a_kind"),
            models.Index(fields=["supplier", "sku"], name="products_of_a_supplier"),
            models.Index(fields=["sku"], name="archived_products", condition=models.Q(archived=True)),
            models.Index(fields=["sku"], name="discontinued_products", condition=models.Q(discontinued=True)),
        ]
        constraints = [
            models.UniqueConstraint(
                Upper("sku"),
                name="sku_unique_in_any_case",
                violation_error_message="Another product has this SKU in different letter case.",
            )
        ]

    def __str__(self) -> str:
        return f"{self.sku} {self.name}".strip()


class Barcode(models.Model):
    product = models.ForeignKey(Product, on_delete=models.CASCADE, related_name="barcodes")
    code = models.CharField(max_length=100, unique=True)

    def __str__(self) -> str:
        return self.code
