from catalog.models.history import Change
from catalog.models.imports import Import, ImportFile, ImportProfile, ImportRow
from catalog.models.indexing import Features, IndexJob, Lease, MethodSwitch, Snapshot
from catalog.models.likeness import Compared, Likeness
from catalog.models.photos import Photo
from catalog.models.products import Barcode, Design, Kind, Product
from catalog.models.revisions import Revision, Touch
from catalog.models.stock import StockLine, Unit, Warehouse
from catalog.models.versions import Example, ModelVersion

__all__ = [
    "Barcode",
    "Change",
    "Compared",
    "Design",
    "Example",
    "Features",
    "Import",
    "ImportFile",
    "ImportProfile",
    "ImportRow",
    "IndexJob",
    "Kind",
    "Lease",
    "Likeness",
    "MethodSwitch",
    "ModelVersion",
    "Photo",
    "Product",
    "Revision",
    "Snapshot",
    "StockLine",
    "Touch",
    "Unit",
    "Warehouse",
]
