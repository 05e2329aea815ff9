import os

from operations.application import site_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "swatchfinder.settings")
application = site_application()
