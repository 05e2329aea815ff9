from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path

from catalog.admin.home import Section, add_entry
from catalog.admin.lists import LongListAdmin, thumbnail
from catalog.admin.product_filters import matching
from catalog.admin.recording import ChangesOnlyForm, RecordedAdmin
from catalog.models import Photo, Product
from catalog.photos.forms import CropEdges
from catalog.photos.renditions import read_picture
from retrieval.photos import Crop, PhotoError, encode_jpeg


class PhotoForm(ChangesOnlyForm, CropEdges):
    def __init__(self, *args: Any, instance: Photo, **kwargs: Any) -> None:
        super().__init__(*args, instance=instance, initial=self.edges_of(instance.crop), **kwargs)

    def clean(self) -> dict[str, Any]:
        if "whole" in self.data or set(Crop._fields) & set(self.changed_data):
            self.instance.crop = self._usable_crop()
        return super().clean()

    def _usable_crop(self) -> str:
        if set(Crop._fields) & set(self.errors):
            raise forms.ValidationError("Each edge of the crop is a number from 0 to 100.")
        try:
            crop = "" if "whole" in self.data else self.cleaned_crop()
            read_picture(Photo(original=self.instance.original, crop=crop))
        except PhotoError as error:
            raise forms.ValidationError(str(error)) from error
        except FileNotFoundError as error:
            raise forms.ValidationError("The original file is missing. Upload the photo again.") from error
        return crop


@admin.register(Photo)
class PhotoAdmin(RecordedAdmin, LongListAdmin):
    form = PhotoForm
    list_display = ["picture", "product", "role", "pixels"]
    list_select_related = ["product"]
    list_filter = ["role"]
    ordering = ["-pk"]
    search_fields = ["product__sku"]
    fields = ["role", "product", "blurred", "pixels", "added_by", "added_at"]
    readonly_fields = ["pixels", "added_by", "added_at"]
    autocomplete_fields = ["product"]

    @admin.display(description="Photo")
    def picture(self, photo: Photo) -> str:
        return thumbnail(photo)

    def pixels(self, photo: Photo) -> str:
        return f"{photo.width} × {photo.height}"

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        products = matching(Product.objects.all(), search_term)
        return queryset.filter(product__in=products) if search_term else queryset, False

    def has_add_permission(self, request: HttpRequest) -> bool:
        """Photos are added on their product's page."""
        return False

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """A photo's jobs and likenesses go with it, and need no permission of their own."""
        return [f"{photo} of {photo.product}" for photo in objs], {"photos": len(objs)}, set(), []

    def response_post_save_change(self, request: HttpRequest, obj: Photo) -> Any:
        if "_changelist_filters" in request.GET:
            return super().response_post_save_change(request, obj)
        return redirect("admin:catalog_product_change", obj.product_id)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.uncropped)
        return [path("<int:pk>/uncropped.jpg", view, name="catalog_photo_uncropped"), *super().get_urls()]

    def uncropped(self, request: HttpRequest, pk: int) -> HttpResponse:
        """The whole picture to crop from, encoded afresh like every other that is served."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        try:
            picture = read_picture(Photo(original=get_object_or_404(Photo, pk=pk).original), side=900)
        except (PhotoError, FileNotFoundError) as error:
            raise Http404 from error
        return HttpResponse(encode_jpeg(picture.rgb), content_type="image/jpeg")


add_entry(
    Section.CATALOGUE,
    "Photos",
    "admin:catalog_photo_changelist",
    "The newest first: crop, move or remove.",
    "catalog.view_photo",
)
