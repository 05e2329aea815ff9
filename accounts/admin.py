"""Managers add and deactivate staff. Only an administrator sets roles, or touches a manager's account."""

from typing import Any

import segno
from django import forms
from django.apps import apps
from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin  # noqa: F401 - registers the pages that are replaced below
from django.contrib.auth.models import Group, User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from accounts.links import password_path
from accounts.models import Profile, own_warehouse
from accounts.roles import Role, role_of, set_role
from catalog.admin.home import Section, add_entry
from catalog.admin.lists import LongListAdmin
from catalog.admin.recording import editor
from catalog.admin.site import admin_page
from catalog.models import Warehouse

admin.site.unregister([User, Group])
apps.get_app_config("auth").verbose_name = "People"


class PersonForm(forms.ModelForm):
    role = forms.ChoiceField(
        choices=Role.choices,
        help_text="Staff search and mark. Managers also edit, import and audit. Administrators also set roles.",
    )
    warehouse = forms.ModelChoiceField(Warehouse.objects.all(), required=False, help_text="Its stock is listed first.")

    class Meta:
        help_texts = {"is_active": "Untick to sign this person out and keep them out. Their history stays."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update(role=role_of(self.instance), warehouse=own_warehouse(self.instance))

    def clean_username(self) -> str:
        username = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=username).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("Someone already has this username.")
        return username


@admin.register(User)
class PersonAdmin(LongListAdmin):
    form = PersonForm
    list_display = ["username", "name", "role_name", "is_active", "last_login"]
    list_filter = ["is_active"]
    ordering = ["username"]
    sortable_by = ["username", "last_login"]
    search_fields = ["username", "first_name", "last_name"]
    fields = ["username", "first_name", "last_name", "role", "warehouse", "is_active"]
    actions = ["deactivate"]

    def name(self, person: User) -> str:
        return person.get_full_name()

    @admin.display(description="Role")
    def role_name(self, person: User) -> str:
        return role_of(person).label

    @admin.action(description="Deactivate", permissions=["change"])
    def deactivate(self, request: HttpRequest, people: QuerySet[User]) -> None:
        for person in people:
            if person == request.user or not self.has_change_permission(request, person):
                messages.error(request, f"You cannot deactivate {person}.")
                continue
            User.objects.filter(pk=person.pk).update(is_active=False)
            self.log_change(request, person, "Deactivated.")
            messages.success(request, f"{person} can no longer sign in.")

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Any other filter typed into the address could read a password's hash, a letter at a time."""
        return lookup == "is_active__exact"

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        within_reach = obj is None or role_of(obj) == Role.STAFF or editor(request).is_superuser
        return within_reach and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """People are deactivated instead, so that their searches and changes keep their name."""
        return False

    def get_fields(self, request: HttpRequest, obj: User | None = None) -> Any:
        editable = self.has_change_permission(request, obj)
        return self.fields if editable else ["username", "name", "role_name", "is_active"]

    def get_form(self, request: HttpRequest, obj: User | None = None, change: bool = False, **kwargs: Any) -> Any:
        # Nobody demotes or deactivates themselves, so an administrator always remains.
        locked = {"role", "is_active"} if obj == request.user else set() if editor(request).is_superuser else {"role"}

        class Form(super().get_form(request, obj, change, **kwargs)):  # type: ignore[misc]
            def __init__(self, *args: Any, **kwargs: Any) -> None:
                super().__init__(*args, **kwargs)
                for name in locked & set(self.fields):
                    self.fields[name].disabled = True

        return Form

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if not change:
            obj.set_unusable_password()
        obj.save()
        if not change or "role" in form.changed_data:
            set_role(obj, form.cleaned_data["role"])
        Profile.objects.update_or_create(user=obj, defaults={"warehouse": form.cleaned_data["warehouse"]})

    def response_add(self, request: HttpRequest, obj: User, post_url_continue: str | None = None) -> HttpResponse:
        return self.password_link(request, obj.pk)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.password_link))
        return [path("<int:pk>/password-link/", view, name="auth_user_password_link"), *super().get_urls()]

    def password_link(self, request: HttpRequest, pk: int) -> HttpResponse:
        person = get_object_or_404(User, pk=pk)
        if not self.has_change_permission(request, person):
            raise PermissionDenied
        self.log_change(request, person, "Made a password link.")
        link = request.build_absolute_uri(password_path(person))
        code = segno.make(link).svg_inline(scale=4, light="#fff", title="The link as a QR code")
        context = {"title": f"Password link for {person}", "person": person, "link": link, "code": code}
        return admin_page(request, "auth/user/password_link.html", context)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Staff"})


add_entry(
    Section.PEOPLE,
    "Staff",
    "admin:auth_user_changelist",
    "Add people, deactivate them, or give a password link.",
    "auth.view_user",
)
