"""Products that cost next to nothing to make."""

import zlib

import numpy as np

from catalog.models import Product
from catalog.photos.services import add_photo
from retrieval.photos import encode_jpeg


def noise(seed):
    """A small JPEG that is different for every seed."""
    return encode_jpeg(np.random.default_rng(zlib.crc32(seed.encode())).integers(0, 256, (128, 128, 3), np.uint8))


def add_plain_product(sku, **fields):
    product = Product.objects.create(sku=sku, kind="tile", **fields)
    add_photo(product, noise(sku), f"{sku}.jpg")
    return product
