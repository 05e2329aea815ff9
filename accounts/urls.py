from django.urls import path
from django.views.generic import RedirectView

from accounts import views

urlpatterns = [
    path("accounts/", views.account, name="account"),
    path("accounts/login/", views.sign_in, name="login"),
    path("accounts/logout/", views.sign_out, name="logout"),
    path("accounts/first/<token>/", views.first_administrator, name="first-administrator"),
    path("accounts/password/<uidb64>/<token>/", views.ChoosePassword.as_view(), name="choose-password"),
    # These come before the admin's own forms, which are not throttled.
    path("admin/login/", views.admin_sign_in),
    path("admin/password_change/", RedirectView.as_view(pattern_name="account")),
]
