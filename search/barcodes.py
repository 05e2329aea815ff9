"""Reads barcodes from photos and draws them for labels."""

from typing import Any

import cv2
import numpy as np
import zxingcpp
from zxingcpp import BarcodeFormat as Format

COMMON_FORMATS = [Format.EAN13, Format.EAN8, Format.UPCA, Format.Code128, Format.Code39, Format.QRCode]
LONGEST_LINEAR_CODE = 22


def read_codes(rgb: np.ndarray, thorough: bool) -> list[str]:
    """Return the codes in a picture, the most central first. The quick look is cheap enough for every photo."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    quick: dict[str, Any] = {"formats": COMMON_FORMATS, "try_downscale": False, "try_invert": False}
    found = zxingcpp.read_barcodes(grey) if thorough else zxingcpp.read_barcodes(grey, **quick)

    def off_centre(code: zxingcpp.Barcode) -> float:
        first, last = code.position.top_left, code.position.bottom_right
        return float(np.hypot(first.x + last.x - grey.shape[1], first.y + last.y - grey.shape[0]))

    return [code.text for code in sorted(found, key=off_centre) if code.text.isprintable()]


def is_linear(text: str) -> bool:
    return text.isascii() and len(text) <= LONGEST_LINEAR_CODE


def draw_code(text: str) -> str:
    """Return SVG: Code 128, which every scanner reads, or a QR code for text that would not fit in one."""
    code = zxingcpp.create_barcode(text, Format.Code128 if is_linear(text) else Format.QRCode)
    return zxingcpp.write_barcode_to_svg(code, scale=4)
