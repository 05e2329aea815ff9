import pytest

from catalog.models import Product, StockLine, Warehouse
from tests.people import person, signed_in


@pytest.fixture
def manager(db):
    return signed_in(person("manager"))


@pytest.fixture
def tweed(db):
    product = Product.objects.create(sku="TW-204", name="Écru tweed", kind="fabric", supplier="Northern Mill")
    StockLine.objects.create(product=product, warehouse=Warehouse.default(), lot="L1", bin="A-01", quantity=40)
    return product
