from celery import shared_task

from catalog.indexing.work import take_step, wake_worker


@shared_task
def work() -> None:
    if take_step():
        wake_worker()
