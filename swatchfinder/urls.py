from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("accounts.urls")),
    path("", include("search.urls")),
    path("admin/", admin.site.urls),
    path("pictures/", include("catalog.photos.urls")),
]
