import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image, ImageCms

from retrieval.photos import Crop, PhotoError, decode, encode_jpeg

ROWS, COLUMNS = np.indices((120, 160))
PICTURE = np.dstack([40 + COLUMNS, 60 + ROWS, np.where((ROWS < 40) & (COLUMNS < 80), 200, 90)]).astype(np.uint8)
IMAGE = Image.fromarray(PICTURE)


def saved(image, format, **options):
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()


def turned(orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return saved(IMAGE.transpose(stored), "JPEG", exif=exif, quality=95)


def turned_with_a_tag_of_the_wrong_type():
    tags = struct.pack(">HHIHH", 0x0112, 3, 1, 6, 0) + struct.pack(">HHI4s", 0x0128, 2, 3, b"in")
    exif = b"Exif\0\0MM\0*" + struct.pack(">IH", 8, 2) + tags + bytes(4)
    return saved(IMAGE.transpose(Image.Transpose.ROTATE_90), "JPEG", exif=exif, quality=95)


def with_transparent_margin():
    canvas = Image.new("RGBA", (200, 160))
    canvas.paste(IMAGE, (20, 20))
    return saved(canvas, "PNG")


def with_red_and_green_swapped_by_its_profile():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"\1XYZ").replace(b"gXYZ", b"rXYZ").replace(b"\1XYZ", b"gXYZ")
    return saved(Image.fromarray(PICTURE[..., [1, 0, 2]]), "PNG", icc_profile=swapped)


def png_claiming(width, height):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b"")


SPELLINGS = {
    **{name: lambda name=name: saved(IMAGE, name) for name in ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "BMP", "GIF"]},
    "upside down": lambda: turned(3, Image.Transpose.ROTATE_180),
    "on its left": lambda: turned(6, Image.Transpose.ROTATE_90),
    "on its right": lambda: turned(8, Image.Transpose.ROTATE_270),
    "an odd tag": turned_with_a_tag_of_the_wrong_type,
    "unreadable tags": lambda: saved(IMAGE, "WEBP", exif=b"Exif\0\0not tags at all"),
    "progressive": lambda: saved(IMAGE, "JPEG", progressive=True),
    "CMYK": lambda: saved(IMAGE.convert("CMYK"), "JPEG"),
    "palette": lambda: saved(IMAGE.quantize(), "PNG"),
    "16-bit TIFF": lambda: cv2.imencode(".tif", PICTURE[..., ::-1].astype(np.uint16) * 257)[1].tobytes(),
    "two frames": lambda: saved(IMAGE, "MPO", save_all=True, append_images=[Image.new("RGB", (40, 40))]),
    "transparent margin": with_transparent_margin,
    "another profile": with_red_and_green_swapped_by_its_profile,
    "broken profile": lambda: saved(IMAGE, "PNG", icc_profile=b"not a profile"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_way_of_saving_gives_the_same_picture(spelling):
    rgb = decode(SPELLINGS[spelling]()).rgb
    assert rgb.shape == PICTURE.shape
    assert np.abs(rgb.astype(int) - PICTURE).mean() < 4


def test_sixteen_bit_grey_is_grey_and_not_white():
    rgb = decode(saved(Image.fromarray(PICTURE[..., 0].astype(np.uint16) * 257), "PNG")).rgb
    assert np.array_equal(rgb, np.dstack([PICTURE[..., 0]] * 3))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"sku,name\n", "not an image"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 99 99\n", "not an image"),
        (saved(IMAGE, "JPEG", quality=98)[:1500], "damaged"),
        (saved(IMAGE, "PNG")[:200], "damaged"),
        (saved(Image.new("RGB", (1, 1)), "PNG"), "too small"),
        (png_claiming(40_000, 40_000), "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(content, cause):
    with pytest.raises(PhotoError, match=cause):
        decode(content)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF"])
def test_a_corrupted_file_is_read_or_refused_but_never_crashes(format):
    chance, outcomes = np.random.default_rng(0), set()
    for _ in range(25):
        content = np.frombuffer(saved(IMAGE.resize((48, 40)), format), np.uint8).copy()
        content[chance.integers(min(len(content), 300), size=3)] = chance.integers(256, size=3)
        try:
            outcomes.add(decode(content[: chance.choice([len(content), len(content) // 2])].tobytes()).rgb.shape[2])
        except PhotoError:
            outcomes.add("refused")
    assert "refused" in outcomes
    assert outcomes <= {3, "refused"}


def test_a_crop_is_of_the_upright_picture():
    picture = decode(turned(6, Image.Transpose.ROTATE_90), Crop.parse("0,0,0.5,0.5"))
    assert (picture.width, picture.height) == (80, 60)
    assert np.abs(picture.rgb.astype(int) - PICTURE[:60, :80]).mean() < 4


@pytest.mark.parametrize("text", ["1,2", "a,b,c,d", "0,0,2,1", "0.5,0,0.5,1", "nan,0,1,1"])
def test_an_impossible_crop_is_refused(text):
    with pytest.raises(PhotoError, match="crop"):
        Crop.parse(text)


def test_a_large_photo_is_shrunk_but_reports_its_own_size():
    picture = decode(saved(IMAGE.resize((4000, 3000)), "JPEG"))
    assert picture.rgb.shape == (512, 683, 3)
    assert (picture.width, picture.height) == (4000, 3000)


def test_a_picture_within_the_slack_is_not_resampled():
    content = encode_jpeg(np.zeros((105, 140, 3), np.uint8))
    assert [len(decode(content, side=100, slack=slack).rgb) for slack in (1, 1.02, 1.1)] == [100, 100, 105]
