"""Every setting comes from the environment; docs/deployment.md lists them."""

import os
from pathlib import Path

import environ

from swatchfinder.celery import app as celery_app  # noqa: F401 - shared tasks bind to the app once it exists
from swatchfinder.folders import data_folder, secret_key

env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# The wheel carries templates and static files inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DATA_FOLDER = data_folder()
DATA_FOLDER.mkdir(mode=0o700, parents=True, exist_ok=True)
THREADS = env.int("SWATCHFINDER_THREADS", default=min(os.cpu_count() or 1, 8))

SECRET_KEY = env.str("SWATCHFINDER_SECRET_KEY", default="") or secret_key(DATA_FOLDER)
DEBUG = env.bool("SWATCHFINDER_DEBUG", default=False)
ALLOWED_HOSTS = env.list("SWATCHFINDER_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])

INSTALLED_APPS = [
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
    "template_partials",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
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
            ]
        },
    }
]

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_FOLDER / "swatchfinder.sqlite3",
        "CONN_MAX_AGE": None,
        # Together these make concurrent writers wait their turn instead of failing.
        "OPTIONS": {"init_command": "PRAGMA journal_mode=WAL", "timeout": 30, "transaction_mode": "IMMEDIATE"},
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = DATA_FOLDER / "files"
STORAGES = {
    "default": {"BACKEND": "catalog.storage.AtomicFileStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_URL = "static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

LOGIN_URL = "/accounts/login/"
LOGIN_REDIRECT_URL = "/"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{check}Validator"}
    for check in ["UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword"]
]

TIME_ZONE = env.str("SWATCHFINDER_TIME_ZONE", default="UTC")
LANGUAGE_CODE = "en-gb"
USE_I18N = False

CELERY_BROKER_URL = "memory://"
CELERY_TASK_IGNORE_RESULT = True
