"""Lets a benchmark call the product's own code without reaching a real catalogue."""

import os

import django
from django.apps import apps

from swatchfinder.cli import set_apart, throwaway_folder


def start_django() -> None:
    """On a data folder that is thrown away, unless this process is an installation's already."""
    if not apps.ready:
        set_apart(throwaway_folder())
        os.environ["DJANGO_SETTINGS_MODULE"] = "swatchfinder.settings"
        django.setup()
