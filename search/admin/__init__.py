"""The managers' pages about learning."""

from catalog.admin.home import Section, add_entry

add_entry(
    Section.SYSTEM,
    "Search quality",
    "learning:quality",
    "How often the first result is right, and what gets confused.",
    "search.view_searchsession",
    first=True,
)
add_entry(
    Section.SYSTEM,
    "Learning",
    "learning:versions",
    "What searches have taught. Roll back, exclude or relearn.",
    "catalog.view_modelversion",
    first=True,
)
add_entry(
    Section.TIDY,
    "Confirmed photos",
    "learning:photos",
    "Promote them to the catalogue, or erase them.",
    "catalog.view_example",
)
