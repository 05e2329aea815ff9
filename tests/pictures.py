"""Generated products and photos for tests."""

import functools

from catalog.indexing.drain import drain
from catalog.indexing.methods import SURFACE, VIEWS, extractor
from catalog.models import Features, Product, StockLine, Warehouse
from catalog.photos.services import add_photo
from retrieval.photos import decode, encode_jpeg
from swatchfinder import demo


@functools.cache
def swatch(product):
    """The catalogue picture of a demo product, as a JPEG."""
    return encode_jpeg(demo.render(product), 92)


@functools.cache
def snapshot_of(product, seed=0):
    """A phone photo of a demo product, as a JPEG."""
    return encode_jpeg(demo.photograph(product, seed))


def add_product(source, **fields):
    """Save a demo product with its picture and a stock line. It is not indexed yet."""
    product = Product.objects.create(**{"sku": source.sku, "name": source.name, "kind": source.kind} | fields)
    StockLine.objects.create(
        product=product, warehouse=Warehouse.default(), lot="L1", bin="A-01", quantity=40, unit="m"
    )
    add_photo(product, swatch(source), f"{source.sku}.jpg")
    return product


def fill_catalogue(sources):
    """Save, index and calibrate demo products. The network sees each picture once in a test run."""
    products = [add_product(source) for source in sources]
    Features.objects.bulk_create(
        Features(key=product.photos.get().key, extractor=extractor(method).name, data=_features(source, method))
        for source, product in zip(sources, products, strict=True)
        for method in (SURFACE, VIEWS)
    )
    drain()
    return products


@functools.cache
def _features(source, method):
    return extractor(method).pack(extractor(method).compute(decode(swatch(source)).rgb))
