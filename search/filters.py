"""Narrows the catalogue before ranking. A round stores its filters as the text of this form."""

from decimal import Decimal
from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet

from catalog.extras import having_extra
from catalog.facets import facets
from catalog.models import Kind, Product, StockLine, Unit, Warehouse
from search.stock import lots_holding
from search.words import containing, matching

Filters = dict[str, str]

CONTAINED = ("colour", "supplier", "composition", "fire_rating", "material", "finish")
LOOKUPS = {
    "kind": "kind",
    "pattern": "pattern",
    "size": "size__iexact",
    "pei": "pei__iexact",
    "slip_rating": "slip_rating__iexact",
    "most_price": "price__lte",
    "least_width": "width_cm__gte",
    "least_weight": "weight_gsm__gte",
    "least_rubs": "rub_count__gte",
}
SUGGESTED = (*CONTAINED, "size", "pei", "slip_rating")
SUGGESTION_SAMPLE = 5000
GROUPS = {
    "Stock": ("least", "unit", "warehouse", "in_stock"),
    "Product": ("kind", "colour", "supplier", "most_price", "words"),
    "Fabric": ("pattern", "composition", "least_width", "least_weight", "least_rubs", "fire_rating"),
    "Tile": ("size", "material", "finish", "slip_rating", "pei"),
    "Extra attribute": ("extra_name", "extra_value"),
}


def _text(label: str) -> forms.CharField:
    return forms.CharField(label=label, required=False, max_length=200)


def _amount(label: str) -> forms.DecimalField:
    return forms.DecimalField(label=label, required=False, min_value=0, max_digits=12, decimal_places=3)


def _choice(label: str, choices: list[Any], blank: str = "Any") -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices=[("", blank), *choices])


class FilterForm(forms.Form):
    least = _amount("From one lot, at least")
    unit = _choice("Counted in", [(unit, unit.label) for unit in (Unit.ROLL, Unit.BOX, Unit.PIECE)], "m (tiles: m²)")
    warehouse = forms.ModelChoiceField(
        Warehouse.objects.all(), to_field_name="name", label="In stock at", required=False, empty_label="Anywhere"
    )
    in_stock = forms.BooleanField(label="In stock only", required=False)
    kind = _choice("Kind", Kind.choices)
    colour = _text("Colour")
    supplier = _text("Supplier")
    most_price = _amount("Price, at most")
    words = _text("With the words")
    pattern = _choice("Pattern", Product.Pattern.choices)
    composition = _text("Composition")
    least_width = _amount("Width (cm), at least")
    least_weight = _amount("g/m², at least")
    least_rubs = forms.IntegerField(label="Rub count, at least", required=False, min_value=0, max_value=10**8)
    fire_rating = _text("Fire rating")
    size = _text("Size")
    material = _text("Material")
    finish = _text("Finish")
    slip_rating = _text("Slip rating")
    pei = _text("PEI")
    extra_name = _text("Attribute")
    extra_value = _text("Value")

    def clean(self) -> None:
        name = self.cleaned_data.get("extra_name")
        if self.cleaned_data.get("extra_value") and not name:
            self.add_error("extra_name", "Say which attribute should have that value.")
        elif name:
            known = {known.casefold(): known for known in facets().extras}
            self.cleaned_data["extra_name"] = known.get(name.casefold(), name)

    def filters(self) -> Filters:
        """Return what was filled in. The warehouse goes by name, so that the record outlives it."""
        filled = {name: str(value) for name, value in self.cleaned_data.items() if value}
        return {name: value for name, value in filled.items() if name != "unit" or "least" in filled}

    def groups(self) -> dict[str, list[forms.BoundField]]:
        for name in (*SUGGESTED, "extra_name", "extra_value"):
            self.fields[name].widget.attrs["list"] = f"suggested-{name}"
        return {title: [self[name] for name in names] for title, names in GROUPS.items()}


def products_passing(filters: Filters) -> QuerySet[Product] | None:
    if not filters:
        return None
    products = matching(filters["words"]) if "words" in filters else Product.objects.all()
    products = products.filter(
        *(containing([name], filters[name]) for name in CONTAINED if name in filters),
        *_stock_conditions(filters),
        **{lookup: filters[name] for name, lookup in LOOKUPS.items() if name in filters},
    )
    if name := filters.get("extra_name"):
        products = products.filter(having_extra(name, filters.get("extra_value", "")))
    return products


def _stock_conditions(filters: Filters) -> list[Exists]:
    place = Q(product=OuterRef("pk"))
    if "warehouse" in filters:
        place &= Q(warehouse__name=filters["warehouse"])
    if "least" in filters:
        return [Exists(lots_holding(place, Decimal(filters["least"]), filters.get("unit", "")))]
    if filters.keys() & {"warehouse", "in_stock"}:
        return [Exists(StockLine.objects.filter(place, quantity__gt=0))]
    return []


def describe_filters(filters: Filters) -> list[str]:
    """Return a short phrase for each filter."""
    phrases = []
    for name, value in filters.items():
        if name == "least":
            unit = dict(Unit.choices).get(filters.get("unit", ""), "m or m²")
            phrases.append(f"At least {value} {unit} from one lot")
        elif name == "extra_name":
            phrases.append(f"{value}: {filters.get('extra_value', 'any')}")
        elif name not in ("unit", "extra_value"):
            label = str(FilterForm.base_fields[name].label) if name in FilterForm.base_fields else name
            phrases.append(label if name == "in_stock" else f"{label}: {value}")
    return phrases


def suggestions() -> dict[str, list[str]]:
    """Return values to offer while typing, from the newest products."""
    rows = list(Product.objects.order_by("-pk").values(*SUGGESTED)[:SUGGESTION_SAMPLE])
    extras = facets().extras
    values: dict[str, set[Any]] = {name: {row[name] for row in rows} - {""} for name in SUGGESTED}
    values |= {"extra_name": set(extras), "extra_value": set().union(*extras.values())}
    return {name: sorted(found)[:200] for name, found in values.items()}
