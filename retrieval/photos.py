"""The one way from a picture file to pixels."""

import io
import struct
import warnings
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
import pillow_heif
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

MAX_BYTES = 200_000_000
MAX_PIXELS = 260_000_000
MIN_SIDE = 32
WORKING_SIDE = 512
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF")
SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".heic", ".heif", ".avif", ".tif", ".tiff", ".bmp", ".gif"}
)

pillow_heif.register_heif_opener()
# Pillow reads the size from the header, warns above this number and refuses above twice as many.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2
warnings.simplefilter("ignore", Image.DecompressionBombWarning)


class PhotoError(ValueError):
    """The file cannot be used as a photo. The message says why, in words for staff."""


class Crop(NamedTuple):
    """A part of the upright picture, in fractions of its width and height."""

    left: float = 0
    top: float = 0
    right: float = 1
    bottom: float = 1

    @classmethod
    def parse(cls, text: str) -> "Crop":
        """Read "left,top,right,bottom". Empty text is the whole picture."""
        try:
            left, top, right, bottom = (round(float(edge), 4) for edge in (text or "0,0,1,1").split(","))
        except ValueError:
            raise PhotoError("A crop is four numbers: left, top, right and bottom.") from None
        if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
            raise PhotoError("The crop must lie inside the picture.")
        return cls(left, top, right, bottom)

    def __str__(self) -> str:
        return "" if self == WHOLE else ",".join(f"{edge:g}" for edge in self)


WHOLE = Crop()


@dataclass(frozen=True)
class Picture:
    rgb: np.ndarray
    """(H, W, 3) uint8 sRGB: upright, cropped and shrunk."""
    width: int
    height: int
    """Of the cropped part, at the file's own resolution."""
    format: str


def decode(content: bytes, crop: Crop = WHOLE, side: int = WORKING_SIDE, slack: float = 1) -> Picture:
    """Decode a file, shrinking it until its short side is at most `side` and its long side at most four times that.

    A picture within `slack` times that size is not resampled.
    """
    if not content:
        raise PhotoError("The file is empty.")
    check_size(len(content))
    try:
        with Image.open(io.BytesIO(content), formats=FORMATS) as image:
            return _read(image, crop, side, slack)
    except PhotoError:
        raise
    except UnidentifiedImageError:
        raise PhotoError("The file is not an image. Use JPEG, PNG, HEIC, WebP, AVIF, TIFF, BMP or GIF.") from None
    except Image.DecompressionBombError:
        raise PhotoError(f"The picture is too large: the limit is {MAX_PIXELS // 10**6} megapixels.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise PhotoError("The picture is damaged or incomplete.") from error


def check_size(byte_count: int) -> None:
    """Refuse an oversized file. Callers that know the size call this before they read it."""
    if byte_count > MAX_BYTES:
        raise PhotoError(f"The file is too large: the limit is {MAX_BYTES // 10**6} MB.")


def shrunk(rgb: np.ndarray, side: int = WORKING_SIDE) -> np.ndarray:
    """Reduce a decoded picture until its short side is at most `side`."""
    scale = side / min(rgb.shape[:2])
    return cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) if scale < 1 else rgb


def encode_jpeg(rgb: np.ndarray, quality: int = 85) -> bytes:
    """Encode pixels alone, so that no position or other metadata travels with them."""
    buffer = io.BytesIO()
    Image.fromarray(rgb).save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()


def _read(image: Image.Image, crop: Crop, side: int, slack: float) -> Picture:
    file_format, file_width, profile = image.format or "", image.width, image.info.get("icc_profile")
    needed = int(side / min(crop.right - crop.left, crop.bottom - crop.top))
    image.draft(None, (needed, needed))
    reduction = file_width / image.width
    _turn_upright(image)
    image = _opaque_8_bit(image)

    box = (crop.left * image.width, crop.top * image.height, crop.right * image.width, crop.bottom * image.height)
    width, height = box[2] - box[0], box[3] - box[1]
    full_width, full_height = round(width * reduction), round(height * reduction)
    if min(full_width, full_height) < MIN_SIDE:
        raise PhotoError(
            f"The picture is too small: {full_width} × {full_height} pixels, where {MIN_SIDE} a side is the least."
        )
    scale = min(1, side / min(width, height), 4 * side / max(width, height))
    scale = scale if scale * slack < 1 else 1
    size = (max(MIN_SIDE, round(width * scale)), max(MIN_SIDE, round(height * scale)))
    image = image.resize(size, Image.Resampling.BICUBIC, box, reducing_gap=2)
    return Picture(np.asarray(_in_srgb(image, profile)), full_width, full_height, file_format)


def _turn_upright(image: Image.Image) -> None:
    image.load()
    # Pillow turns the pixels and then writes the tags again, which fails on the odd ones that some cameras leave.
    with suppress(AttributeError, SyntaxError, TypeError, ValueError, struct.error):
        ImageOps.exif_transpose(image, in_place=True)


def _opaque_8_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        image = image.crop(image.getbbox())
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    return image if image.mode in {"RGB", "CMYK", "L"} else image.convert("RGB")


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        try:
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
        except ImageCms.PyCMSError:
            pass  # Viewers too show a picture whose profile is unusable as if it had none.
    return image.convert("RGB")
