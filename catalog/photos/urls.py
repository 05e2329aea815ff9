from django.urls import re_path

from catalog.photos import views

urlpatterns = [re_path(r"^(?P<size>thumbnail|large)/(?P<key>[0-9a-f]{32})\.jpg$", views.picture, name="picture")]
