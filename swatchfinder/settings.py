"""Every setting comes from the environment; docs/deployment.md lists them."""

import os
import ssl
from pathlib import Path
from typing import Any

import environ

from swatchfinder.celery import app as celery_app  # noqa: F401 - shared tasks bind to the app once it exists
from swatchfinder.folders import data_folder, secret_key

env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# The wheel carries templates and static files inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DATA_FOLDER = data_folder()
DATA_FOLDER.mkdir(mode=0o700, parents=True, exist_ok=True)
TEMPORARY_FOLDER = DATA_FOLDER / "temporary"
TEMPORARY_FOLDER.mkdir(exist_ok=True)
LEASE_SECONDS = env.int("SWATCHFINDER_LEASE_SECONDS", default=30)
THREADS = env.int("SWATCHFINDER_THREADS", default=min(os.cpu_count() or 1, 8))
PUBLISHED_METHOD_PHOTOS = env.int("SWATCHFINDER_PUBLISHED_METHOD_PHOTOS", default=20_000)

SECRET_KEY = env.str("SWATCHFINDER_SECRET_KEY", default="") or secret_key(DATA_FOLDER)
DEBUG = env.bool("SWATCHFINDER_DEBUG", default=False)
ALLOWED_HOSTS = env.list("SWATCHFINDER_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])

# A proxy in front provides HTTPS, and says so in a header.
HTTPS = env.bool("SWATCHFINDER_HTTPS", default=False)
if HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

DEMO = env.bool("SWATCHFINDER_DEMO", default=False)
if DEMO:
    # Browsers share cookies between the ports of a host, where the user's own catalogue may be running too.
    SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "demo-sessionid", "demo-csrftoken"

INSTALLED_APPS = [
    "swatchfinder",
    "operations",
    "search",
    "accounts",
    "catalog",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
]
MIDDLEWARE = [
    "operations.middleware.health_endpoint",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "operations.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "accounts.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "swatchfinder.urls"
WSGI_APPLICATION = "swatchfinder.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "swatchfinder.demo.screen.samples",
            ]
        },
    }
]

SQLITE = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_FOLDER / "swatchfinder.sqlite3"}
DATABASE: dict[str, Any] = env.db_url("DATABASE_URL") if env.str("DATABASE_URL", default="") else SQLITE
DATABASE_OPTIONS = (
    # Together these make concurrent writers wait their turn instead of failing.
    {"init_command": "PRAGMA journal_mode=WAL", "timeout": 30, "transaction_mode": "IMMEDIATE"}
    if DATABASE["ENGINE"] == SQLITE["ENGINE"]
    # PostgreSQL would spend seconds compiling queries that run in milliseconds, where it overrates a subquery.
    else {"connect_timeout": 5, "options": "-c jit=off"}
)
DATABASES = {
    "default": DATABASE
    | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True, "OPTIONS": DATABASE_OPTIONS | DATABASE.get("OPTIONS", {})}
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = Path(env.str("SWATCHFINDER_FILES", default="") or DATA_FOLDER / "files").expanduser()
STORAGES: dict[str, dict[str, object]] = {
    "default": {"BACKEND": "catalog.storage.AtomicFileStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := env.str("SWATCHFINDER_S3_BUCKET", default=""):
    # The address, region and keys come from the usual AWS_ variables. A large download spills to disk.
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {"bucket_name": bucket, "max_memory_size": 2**25},
    }
MAX_UPLOAD_BYTES = env.int("SWATCHFINDER_MAX_UPLOAD_GB", default=20) * 2**30
QUERY_PHOTO_DAYS = env.int("SWATCHFINDER_QUERY_PHOTO_DAYS", default=90)

BACKUP_FOLDER = Path(backups).expanduser() if (backups := env.str("SWATCHFINDER_BACKUPS", default="")) else None
BACKUP_HOURS = env.float("SWATCHFINDER_BACKUP_HOURS", default=24)
BACKUPS_KEPT = env.int("SWATCHFINDER_BACKUPS_KEPT", default=7)

STATIC_URL = "static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

# A product's page in the admin has some twenty fields for each of up to a hundred stock lines.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

LOGIN_URL = "/accounts/login/"
LOGIN_REDIRECT_URL = "/"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{check}Validator"}
    for check in ["UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword"]
]

TIME_ZONE = env.str("SWATCHFINDER_TIME_ZONE", default="UTC")
LANGUAGE_CODE = "en-gb"
USE_I18N = False

REDIS_URL = env.str("REDIS_URL", default="")
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, float] = (
    {"socket_connect_timeout": 1, "socket_timeout": 5, "socket_keepalive": True, "max_retries": 0}
    if REDIS_URL
    else {"polling_interval": 0.1}
)
if REDIS_URL.startswith("rediss:") and "ssl_" not in REDIS_URL:
    # Celery would otherwise accept any certificate.
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_DEFAULT_QUEUE = "swatchfinder"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_ACKS_LATE = True
CELERY_TASK_REJECT_ON_WORKER_LOST = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "{asctime} {levelname} {name}[{process}] {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["console"], "level": env.str("SWATCHFINDER_LOG_LEVEL", default="WARNING").upper()},
    "loggers": {
        "django": {"handlers": [], "level": "NOTSET"},
        # These report every mistyped address, every request that waits for a thread, and every task.
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        "celery.app.trace": {"level": "WARNING"},
        "celery.worker.strategy": {"level": "WARNING"},
    },
}
