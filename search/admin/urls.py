from django.contrib import admin
from django.urls import path

from search.admin import exclusions, photos, quality, versions
from search.views.common import View

PAGES: list[tuple[str, View, str]] = [
    ("", versions.versions, "versions"),
    ("relearn/", versions.relearn, "relearn"),
    ("restore/", versions.restore, "restore"),
    ("versions/<int:pk>/roll-back/", versions.roll_back, "roll-back"),
    ("quality/", quality.quality, "quality"),
    ("exclusions/", exclusions.exclusions, "exclusions"),
    ("exclusions/people/", exclusions.exclude_person, "exclude-person"),
    ("exclusions/<int:pk>/lift/", exclusions.lift, "include"),
    ("searches/<uuid:session_id>/exclude/", exclusions.exclude_session, "exclude-session"),
    ("searches/<uuid:session_id>/erase/", photos.erase, "erase"),
    ("photos/", photos.photos, "photos"),
    ("photos/<int:pk>.jpg", photos.picture, "picture"),
    ("photos/<int:pk>/promote/", photos.promote, "promote"),
]

app_name = "learning"
urlpatterns = [path(route, admin.site.admin_view(view), name=name) for route, view, name in PAGES]
