from decimal import Decimal

import pytest

from catalog.models import Product, StockLine, Warehouse
from search.filters import FilterForm, products_passing
from search.stock import lots_of

pytestmark = pytest.mark.django_db


def stocked(*lines, **fields):
    product = Product.objects.create(**{"sku": "A", "kind": "fabric"} | fields)
    for line in lines:
        StockLine.objects.create(product=product, **{"warehouse": Warehouse.default(), "lot": "1", "unit": "m"} | line)
    return product


def passes(**fields):
    form = FilterForm(fields)
    assert form.is_valid()
    return products_passing(form.filters()).exists()


@pytest.mark.parametrize(
    ("fields", "first", "second", "largest"),
    [
        ({}, {"quantity": "0.7"}, {"quantity": "0.1", "bin": "B"}, "0.8"),
        ({}, {"quantity": 6}, {"quantity": 5, "lot": "2"}, "6"),
        ({}, {"quantity": 6}, {"quantity": 5, "shade": "B"}, "6"),
        ({}, {"quantity": 6}, {"quantity": 5, "calibre": "2"}, "6"),
        ({}, {"quantity": 6, "lot": ""}, {"quantity": 5, "lot": ""}, "6"),
        ({}, {"quantity": 6}, {"quantity": 5, "unit": "roll"}, "6"),
        ({}, {"quantity": 6}, {"quantity": 10, "unit": "yd"}, "15.144"),
        ({"pack_size": 25}, {"quantity": 6}, {"quantity": 2, "unit": "roll"}, "56"),
        ({"kind": "tile", "pack_size": "1.44"}, {"quantity": 1, "unit": "m2"}, {"quantity": 5, "unit": "box"}, "8.2"),
    ],
)
def test_the_card_and_the_filter_agree_on_the_largest_lot(fields, first, second, largest):
    product = stocked(first, second, **fields)
    assert lots_of([product.pk], None)[product.pk][0].amount == Decimal(largest)
    assert passes(least=largest)
    assert not passes(least=Decimal(largest) + Decimal("0.01"))


def test_ones_own_warehouse_comes_first_and_can_be_the_only_one_counted():
    Warehouse.default()
    north = Warehouse.objects.create(name="North")
    product = stocked({"quantity": 90}, {"quantity": 5, "lot": "2", "warehouse": north})
    assert [lot.name for lot in lots_of([product.pk], north)[product.pk]] == ["2", "1"]
    assert passes(least=5, warehouse="North") and not passes(least=6, warehouse="North")


@pytest.mark.parametrize("name", ["Wash care", "Qualité", "2024"])
def test_extra_attributes_filter_in_any_letter_case(name):
    stocked(extra={name: "Dry clean"})
    assert passes(extra_name=name.upper(), extra_value="dry clean")
    assert not passes(extra_name=name, extra_value="machine")
