"""The descriptors of the published systems. A new one is a module here and a line in `DESCRIPTORS`."""

from dataclasses import dataclass

from retrieval.descriptors.base import Descriptor
from retrieval.descriptors.crocd import Crocd
from retrieval.descriptors.gabor import Gabor
from retrieval.descriptors.nsct import Nsct
from retrieval.descriptors.tile_layout import TileLayout
from retrieval.descriptors.wavelet import Wavelet


@dataclass(frozen=True)
class DescriptorMethod:
    title: str
    """What staff read."""
    descriptor: Descriptor


DESCRIPTORS: dict[str, DescriptorMethod] = {
    "nsct": DescriptorMethod("Fabric pattern, ignoring the weave", Nsct()),
    "tile-layout": DescriptorMethod("Tile centre and border", TileLayout()),
    "wavelet": DescriptorMethod("Grain in all directions, with colour", Wavelet()),
    "wavelet-cwt": DescriptorMethod("Slanting grain", Wavelet(transforms=("cwt",), mean_colour=False)),
    "wavelet-rcwf": DescriptorMethod("Straight grain, with colour", Wavelet(transforms=("rcwf",))),
    "crocd": DescriptorMethod("Colour patches and their direction", Crocd()),
    "rcd": DescriptorMethod("Colour patches", Crocd(orientations=False)),
    "ocd": DescriptorMethod("Direction of colour", Crocd(regions=False)),
    "gabor": DescriptorMethod("Texture, ignoring colour", Gabor()),
}
