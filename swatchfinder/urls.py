from django.conf import settings
from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("accounts.urls")),
    path("", include("search.urls")),
    path("admin/learning/", include("search.admin.urls")),
    path("admin/", admin.site.urls),
    path("pictures/", include("catalog.photos.urls")),
]
if settings.DEMO:
    urlpatterns.append(path("demo/", include("swatchfinder.demo.screen")))
