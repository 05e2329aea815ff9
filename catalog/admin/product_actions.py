"""What can be done to many products at once."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize

from catalog.admin import recording
from catalog.admin.exports import EXPORT_ACTIONS
from catalog.admin.site import admin_page
from catalog.models import Design, Product


def _switch(name: str, field: str, value: bool, title: str, done: str) -> Any:
    @admin.action(description=title, permissions=["change"])
    def action(model_admin: admin.ModelAdmin, request: HttpRequest, products: QuerySet[Product]) -> None:
        count = recording.set_field(products, field, value, recording.editor(request))
        messages.success(request, f"{count:,} product{pluralize(count)} {done}.")

    action.__name__ = name
    return action


class DesignNameForm(forms.Form):
    design = forms.CharField(max_length=200, help_text="An existing design, or the name of a new one.")


def join_design(request: HttpRequest, products: QuerySet[Product], name: str) -> None:
    by = recording.editor(request)
    design = Design.objects.filter(name=name).first() or Design.objects.filter(name__iexact=name).first()
    if not design:
        recording.save(design := Design(name=name), by)
    count = recording.set_field(products, "design", design, by)
    messages.success(request, f"{count:,} product{pluralize(count)} put in the design {design}.")


@admin.action(description="Put in one design…", permissions=["change"])
def put_in_design(model_admin: Any, request: HttpRequest, products: QuerySet[Product]) -> HttpResponse | None:
    form = DesignNameForm(request.POST if "design" in request.POST else None)
    if form.is_valid():
        join_design(request, products, form.cleaned_data["design"])
        return None
    context = {"title": "Put in one design", "form": form, "count": products.count()}
    context["selected"] = request.POST.getlist("_selected_action")
    return admin_page(request, "catalog/product/put_in_design.html", context)


ACTIONS = [
    _switch("archive", "archived", True, "Archive", "archived"),
    _switch("restore", "archived", False, "Restore from the archive", "restored"),
    _switch("discontinue", "discontinued", True, "Mark as discontinued", "marked as discontinued"),
    _switch("make_current", "discontinued", False, "Mark as current", "marked as current"),
    put_in_design,
    *EXPORT_ACTIONS,
]
