"""Small files to import, and what the catalogue holds afterwards."""

import io
import zipfile

import numpy as np

from catalog.importing import jobs
from catalog.importing.options import Options
from catalog.models import StockLine
from retrieval.photos import encode_jpeg


def picture(seed):
    return encode_jpeg(np.random.default_rng(seed).integers(0, 255, (48, 48, 3), dtype=np.uint8))


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def load(folder, text, saved_as="utf-8", dry_run=False, **options):
    (folder / "sheet.csv").write_bytes(text.encode(saved_as))
    return jobs.import_path(folder / "sheet.csv", Options(**options), dry_run)


def stock():
    lines = StockLine.objects.order_by("pk")
    return [(line.product.sku, line.lot, line.bin, float(line.quantity)) for line in lines]


def reasons(job):
    return " ".join(row.message for row in job.refused_rows)
