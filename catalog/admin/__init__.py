"""The catalogue in the admin. Importing a module registers its pages."""

from catalog.admin import changes, designs, imports, indexing, likeness, photos, products, site, stock  # noqa: F401
