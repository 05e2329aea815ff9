from functools import partial

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CatalogConfig(AppConfig):
    name = "catalog"
    verbose_name = "Catalogue"

    def ready(self) -> None:
        from catalog import likeness, text_index
        from catalog.importing import jobs as imports
        from catalog.indexing import calibration, jobs, publishing, queue
        from catalog.indexing.work import Urgency, register
        from catalog.learning import versions
        from catalog.models import IndexJob
        from catalog.photos import quality

        post_migrate.connect(text_index.install, sender=self)
        register(Urgency.UPLOADS, partial(jobs.run_batch, IndexJob.Priority.UPLOAD))
        register(Urgency.IMPORTS, imports.take_step)
        register(Urgency.HOUSEKEEPING, imports.tidy_up)
        register(Urgency.INDEXING, calibration.start_with_starter, lengthy=True)
        register(Urgency.INDEXING, publishing.refresh_snapshot, lengthy=True)
        register(Urgency.INDEXING, queue.backfill)
        register(Urgency.INDEXING, partial(jobs.run_batch, IndexJob.Priority.BULK))
        register(Urgency.CALIBRATION, partial(jobs.run_batch, IndexJob.Priority.CALIBRATION))
        register(Urgency.CALIBRATION, calibration.calibrate, lengthy=True)
        register(Urgency.HOUSEKEEPING, likeness.compare_photos)
        register(Urgency.HOUSEKEEPING, quality.judge_photos)
        register(Urgency.LEARNING, versions.learn, lengthy=True)
        register(Urgency.PUBLISHED_METHODS, partial(jobs.run_batch, IndexJob.Priority.PUBLISHED))
