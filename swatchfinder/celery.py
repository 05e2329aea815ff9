from celery import Celery, signals

app = Celery("swatchfinder")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# Otherwise every thread but this one would get an app of its own, with Celery's default broker.
app.set_default()


@signals.setup_logging.connect
def keep_django_logging(**_: object) -> None:
    """Celery leaves logging alone once this signal has a receiver."""
