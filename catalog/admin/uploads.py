"""Photos uploaded in the admin."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest

from catalog.admin.recording import editor
from catalog.models import Photo, Product
from catalog.photos.quality import weakness
from catalog.photos.services import add_photo
from retrieval.photos import PhotoError, check_size, decode


class CheckedUpload:
    """A file that has been decoded once, to learn whether it is refused or deserves a warning."""

    def __init__(self, file: UploadedFile) -> None:
        self.file, self.name, self.error, self.warning = file, file.name or "", "", ""
        try:
            check_size(file.size or 0)
            self.warning = weakness(decode(file.read()))
        except PhotoError as error:
            self.error = f"{self.name}: {error}"

    def add_to(self, product: Product, role: str, request: HttpRequest) -> Photo:
        self.file.seek(0)
        photo = add_photo(product, self.file.read(), self.name, role, editor(request))
        if self.warning and photo.role in Photo.SEARCHED_ROLES:
            messages.warning(request, f"The photo {self.name} {self.warning}")
        return photo


class PhotosInput(forms.FileInput):
    allow_multiple_selected = True


class PhotosField(forms.Field):
    """Takes `CheckedUpload`s, which the view makes before it opens a transaction."""

    widget = PhotosInput(attrs={"accept": "image/*,.heic,.heif"})

    def validate(self, value: Any) -> None:
        if errors := [upload.error for upload in value if upload.error]:
            raise forms.ValidationError(errors)
