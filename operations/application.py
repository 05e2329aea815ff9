from django.core.handlers.wsgi import WSGIHandler
from django.core.wsgi import get_wsgi_application
from threadpoolctl import threadpool_limits


def site_application() -> WSGIHandler:
    application = get_wsgi_application()
    # A request's matrices are small. On a busy machine, BLAS threads spend longer waiting for each other than working.
    threadpool_limits(1, user_api="blas")
    return application
