"""The catalogue in the admin. Importing a module registers its pages."""

from catalog.admin import site  # noqa: F401
