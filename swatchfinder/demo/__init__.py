"""A generated catalogue of fabrics and tiles, with stock and sample photos. The same on every run."""

from .catalogue import PRODUCTS, DemoProduct, products, render
from .files import SAMPLES, write_catalogue, write_samples
from .phone import photograph

__all__ = ["PRODUCTS", "SAMPLES", "DemoProduct", "photograph", "products", "render", "write_catalogue", "write_samples"]
