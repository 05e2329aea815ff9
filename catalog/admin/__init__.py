"""The catalogue in the admin. Importing a module registers its pages."""
