"""The product's own settings, in a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

# Tests must never reach a real installation that the environment names.
for name in ["REDIS_URL", *(name for name in os.environ if name.startswith("SWATCHFINDER_"))]:
    if name not in ("SWATCHFINDER_CACHE", "SWATCHFINDER_MODEL"):
        os.environ.pop(name, None)
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["SWATCHFINDER_DATA"] = tempfile.mkdtemp(prefix="swatchfinder-tests-")
atexit.register(shutil.rmtree, os.environ["SWATCHFINDER_DATA"], ignore_errors=True)
# Playwright keeps an event loop in the thread from which tests use the database.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from swatchfinder.settings import *  # noqa: E402, F403
from swatchfinder.settings import DATA_FOLDER, DATABASES  # noqa: E402

del os.environ["DATABASE_URL"]  # A command that a test starts has a database of its own.
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that the live server's threads lock as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": DATA_FOLDER / "tests.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
