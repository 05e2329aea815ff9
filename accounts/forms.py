from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.models import User
from django.http import HttpRequest

from accounts import throttle
from accounts.models import Profile


def find_user(username: str) -> User | None:
    """Find an account in any letter case, since phones capitalise what is typed."""
    return User.objects.filter(username=username).first() or User.objects.filter(username__iexact=username).first()


class SignInForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": "The username or password is wrong."}

    def clean_username(self) -> str:
        typed = self.cleaned_data["username"]
        return user.username if (user := find_user(typed)) else typed

    def clean(self) -> dict[str, Any]:
        if self.errors or not self.request:
            return self.cleaned_data
        throttle.count_attempt(self.request, self.cleaned_data["username"])
        cleaned = super().clean()
        throttle.forget_attempts(cleaned["username"])
        return cleaned


class OwnPasswordForm(PasswordChangeForm):
    """Throttled like signing in, or a phone left unlocked would allow endless guesses."""

    def __init__(self, request: HttpRequest, user: User, data: Any = None) -> None:
        super().__init__(user, data)
        self.request, self.username = request, user.username
        del self.fields["old_password"].widget.attrs["autofocus"]

    def clean_old_password(self) -> str:
        throttle.count_attempt(self.request, self.username)
        password = super().clean_old_password()
        throttle.forget_attempts(self.username)
        return password


class WarehouseForm(forms.ModelForm):
    class Meta:
        model = Profile
        fields = ["warehouse"]
        labels = {"warehouse": "My warehouse"}
