"""The descriptors of the published systems. A new one is a module here and a line in `DESCRIPTORS`."""

from dataclasses import dataclass

from retrieval.descriptors.base import Descriptor
from retrieval.descriptors.crocd import Crocd


@dataclass(frozen=True)
class DescriptorMethod:
    title: str
    """What staff read."""
    descriptor: Descriptor


DESCRIPTORS: dict[str, DescriptorMethod] = {
    "crocd": DescriptorMethod("Colour patches and their direction", Crocd()),
    "rcd": DescriptorMethod("Colour patches", Crocd(orientations=False)),
    "ocd": DescriptorMethod("Direction of colour", Crocd(regions=False)),
}
