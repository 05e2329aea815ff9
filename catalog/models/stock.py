from django.core.validators import MinValueValidator
from django.db import models
from django.db.models.functions import Upper
from django.utils import timezone

from catalog.models.products import Product


class Warehouse(models.Model):
    name = models.CharField(max_length=100, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def default(cls) -> "Warehouse":
        """Return the oldest warehouse, which holds the stock that names none."""
        return cls.objects.order_by("pk").first() or cls.objects.get_or_create(name="Main")[0]


class Unit(models.TextChoices):
    METRE = "m", "m"
    SQUARE_METRE = "m2", "m²"
    YARD = "yd", "yd"
    ROLL = "roll", "rolls"
    BOX = "box", "boxes"
    PIECE = "piece", "pieces"


class StockLine(models.Model):
    """How much of one lot lies in one bin."""

    product = models.ForeignKey(Product, on_delete=models.CASCADE, related_name="stock")
    warehouse = models.ForeignKey(Warehouse, on_delete=models.PROTECT, related_name="stock")
    lot = models.CharField(max_length=100, blank=True)
    shade = models.CharField(max_length=50, blank=True)
    calibre = models.CharField(max_length=50, blank=True)
    bin = models.CharField(max_length=100, blank=True)
    quantity = models.DecimalField(max_digits=14, decimal_places=3, default=0, validators=[MinValueValidator(0)])
    unit = models.CharField(max_length=10, choices=Unit, blank=True)
    counted_at = models.DateTimeField(default=timezone.now, help_text="When the quantity was last stated.")

    class Meta:
        indexes = [
            models.Index(fields=["lot"], name="stock_by_lot"),
            models.Index(Upper("lot"), name="stock_by_lot_in_any_case"),
            models.Index(fields=["bin"], name="stock_by_bin"),
        ]

    def __str__(self) -> str:
        return f"Lot {self.lot or '–'} in bin {self.bin or '–'}"
