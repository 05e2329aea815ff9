"""The default method: statistics of a pretrained network's tokens, calibrated to the catalogue.

network = load_network(threads)
specimens = [Specimen(product, describe(network, rgb), describe_views(network, rgb)) for ...]
model = fit(Sample.of(specimens, lambda: starter_specimens(network)))
vectors = model.exact(features)  # unit rows, compared by cosine
"""

from retrieval.surface.calibration import fit
from retrieval.surface.features import VERSION, describe
from retrieval.surface.lessons import Lesson
from retrieval.surface.model import MODEL_VERSION, SurfaceModel
from retrieval.surface.network import Network, load_network
from retrieval.surface.specimens import Sample, Specimen
from retrieval.surface.starter import starter_model, starter_specimens
from retrieval.surface.validation import Trial, try_lessons
from retrieval.surface.views import VIEWS_VERSION, describe_views
from retrieval.surface.weights import ModelUnavailable

__all__ = [
    "MODEL_VERSION",
    "VERSION",
    "VIEWS_VERSION",
    "Lesson",
    "ModelUnavailable",
    "Network",
    "Sample",
    "Specimen",
    "SurfaceModel",
    "Trial",
    "describe",
    "describe_views",
    "fit",
    "load_network",
    "starter_model",
    "starter_specimens",
    "try_lessons",
]
