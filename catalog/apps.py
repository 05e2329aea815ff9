from functools import partial

from django.apps import AppConfig


class CatalogConfig(AppConfig):
    name = "catalog"
    verbose_name = "Catalogue"

    def ready(self) -> None:
        from catalog.indexing import calibration, jobs, publishing, queue
        from catalog.indexing.work import Urgency, register
        from catalog.models import IndexJob

        register(Urgency.UPLOADS, partial(jobs.run_batch, IndexJob.Priority.UPLOAD))
        register(Urgency.INDEXING, calibration.start_with_starter)
        register(Urgency.INDEXING, publishing.refresh_snapshot)
        register(Urgency.INDEXING, queue.backfill)
        register(Urgency.INDEXING, partial(jobs.run_batch, IndexJob.Priority.BULK))
        register(Urgency.CALIBRATION, partial(jobs.run_batch, IndexJob.Priority.CALIBRATION))
        register(Urgency.CALIBRATION, calibration.calibrate)
        register(Urgency.PUBLISHED_METHODS, partial(jobs.run_batch, IndexJob.Priority.PUBLISHED))
