from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash, views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import Group, User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from accounts import links, throttle
from accounts.forms import OwnPasswordForm, SignInForm, WarehouseForm
from accounts.models import Profile
from accounts.roles import MANAGERS, Role, set_role

sign_in = views.LoginView.as_view(template_name="accounts/login.html", authentication_form=SignInForm)
sign_out = login_not_required(views.LogoutView.as_view(next_page="login"))


@login_not_required
def admin_sign_in(request: HttpRequest) -> HttpResponse:
    """Stand in for the admin's own form, so that there is one way in and it is throttled."""
    if request.user.is_authenticated and not request.user.is_staff:
        raise PermissionDenied("Only managers can open this page.")
    return views.redirect_to_login(request.GET.get("next", reverse("admin:index")))


@sensitive_post_parameters()
def account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    profile = Profile.objects.filter(user=user).first() or Profile(user=user)
    warehouse_form = WarehouseForm(request.POST if "warehouse" in request.POST else None, instance=profile)
    password_form = OwnPasswordForm(request, user, request.POST if "old_password" in request.POST else None)
    if warehouse_form.is_valid():
        Profile.objects.update_or_create(user=user, defaults=warehouse_form.cleaned_data)
        messages.success(request, "Your warehouse is saved.")
        return redirect("account")
    if password_form.is_valid():
        password_form.save()
        update_session_auth_hash(request, user)
        messages.success(request, "Your password is changed.")
        return redirect("account")
    return render(request, "accounts/account.html", {"warehouse_form": warehouse_form, "password_form": password_form})


@login_not_required
@never_cache
@sensitive_post_parameters()
@transaction.atomic
def first_administrator(request: HttpRequest, token: str) -> HttpResponse:
    Group.objects.select_for_update().filter(name=MANAGERS).first()  # Two people with the link take turns.
    if not links.opens_first_account(token):
        return render(request, "accounts/spent_link.html", status=410)
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/first_administrator.html", {"form": form})
    user = form.save()
    set_role(user, Role.ADMINISTRATOR)
    login(request, user)
    return redirect(settings.LOGIN_REDIRECT_URL)


class ChoosePassword(views.PasswordResetConfirmView):
    template_name = "accounts/choose_password.html"
    token_generator = links.password_tokens
    post_reset_login = True
    success_url = settings.LOGIN_REDIRECT_URL

    def form_valid(self, form: Any) -> HttpResponse:
        throttle.forget_attempts(form.user.username)
        return super().form_valid(form)

    def render_to_response(self, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        if not context["validlink"]:
            return render(self.request, "accounts/spent_link.html", status=410)
        return super().render_to_response(context, **kwargs)
