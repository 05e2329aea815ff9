import cv2
import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from retrieval.photos import encode_jpeg

PRODUCTS = "/admin/catalog/product/"


def page_of(row):
    return reverse(f"admin:catalog_{row._meta.model_name}_change", args=[row.pk])


def listed(client, url=PRODUCTS, **query):
    return [str(row) for row in client.get(url, query).context["cl"].result_list]


def act(client, action, *products, **more):
    return client.post(
        f"{PRODUCTS}?status=all",
        {"action": action, "_selected_action": [one.pk for one in products], **more},
        follow=True,
    )


def checks(side=320, blur=0):
    """A picture of checks, 32 pixels to a square."""
    squares = (np.indices((side, side)) // 32).sum(axis=0) % 2
    rgb = np.where(squares[..., None], (200, 60, 40), (240, 230, 210)).astype(np.uint8)
    return encode_jpeg(cv2.GaussianBlur(rgb, (0, 0), blur) if blur else rgb)


def upload(content, name="roll.jpg"):
    return SimpleUploadedFile(name, content)
