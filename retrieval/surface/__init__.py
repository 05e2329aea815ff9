"""The default method: statistics of a pretrained network's tokens, calibrated to the catalogue.

network = load_network(threads)
specimens = [Specimen(product, describe(network, rgb), describe_views(network, rgb)) for ...]
model = fit(specimens, starter_specimens(network))
vectors = model.embed(features, ["exact"])["exact"]  # unit rows, compared by cosine
"""

from retrieval.surface.calibration import Specimen, fit
from retrieval.surface.features import VERSION, describe
from retrieval.surface.model import QUESTION_PARTS, SurfaceModel
from retrieval.surface.network import Network, load_network
from retrieval.surface.starter import starter_model, starter_specimens
from retrieval.surface.views import VIEWS_VERSION, describe_views
from retrieval.surface.weights import ModelUnavailable

__all__ = [
    "QUESTION_PARTS",
    "VERSION",
    "VIEWS_VERSION",
    "ModelUnavailable",
    "Network",
    "Specimen",
    "SurfaceModel",
    "describe",
    "describe_views",
    "fit",
    "load_network",
    "starter_model",
    "starter_specimens",
]
