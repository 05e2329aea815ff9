from django.apps import AppConfig


class OperationsConfig(AppConfig):
    name = "operations"
    verbose_name = "System"

    def ready(self) -> None:
        from catalog.indexing.work import Urgency, register
        from operations.health import report_for_duty

        register(Urgency.UPLOADS, report_for_duty)
