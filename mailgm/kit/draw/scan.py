"""Making a drawing of a scanned map. The picture goes inside drawing.json, so that each game keeps its own copy."""

import base64
import math
import warnings
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image, ImageChops, ImageFilter, ImageOps

from mailgm.kit.draw.points import DrawingPlan, Marks
from mailgm.reports.maps.drawing import LARGEST_PICTURE, SHORTEST_SIDE
from mailgm.reports.maps.geometry import Point, box_at, shifted
from mailgm.rules.board import Board
from mailgm.rules.tables import VariantError

_LARGEST_FILE = 30_000_000
_MOST_PIXELS = 60_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP")
_COLOR_COUNTS = (32, 16, 8, 4)
_PROVINCE_SIDE = 90
"""A scan's provinces have no outlines. Tags and dislodged units keep within a square of this size."""


def draw_on_scan(plan: DrawingPlan, board: Board, file: Path) -> dict[str, Any]:
    """Make the data of a drawing.json that has this picture as its ground. Raises VariantError."""
    picture = _read_picture(file)
    scale = min(plan.size[0] / picture.width, plan.size[1] / picture.height)
    size = round(picture.width * scale), round(picture.height * scale)
    if min(size) < SHORTEST_SIDE:
        raise VariantError("size", f"it makes the picture {size[0]} by {size[1]}, and each side needs {SHORTEST_SIDE}")

    def on_page(where: str, point: Point) -> Point:
        if not (0 <= point[0] <= picture.width and 0 <= point[1] <= picture.height):
            raise VariantError(where, f"{list(point)} is off the picture, which is {picture.width} by {picture.height}")
        return round(point[0] * scale), round(point[1] * scale)

    provinces = {}
    for area in plan.areas:
        if area.barrier:
            continue
        marks = plan.marks.get(area.code, Marks({}))
        spots = {name: on_page(f"marks.{area.code}.{name}", spot) for name, spot in marks.spots.items()}
        unit = spots.pop("unit", None) or on_page(f"points.{area.code}", area.points[0])
        left, top, right, bottom = box_at(unit, _PROVINCE_SIDE, _PROVINCE_SIDE)
        provinces[area.code] = {
            "shapes": [[(left, top), (right, top), (right, bottom), (left, bottom)]],
            "unit": unit,
            "center": shifted(unit, (-29 if unit[0] > 40 else 29, 0)),
            "coasts": {coast: spots.pop(coast) for coast in board[area.code].coasts if coast in spots},
            "angle": marks.angle,
            **spots,
        }
    png = _small_png(picture.resize(size, Image.Resampling.LANCZOS))
    encoded = base64.b64encode(png).decode()
    return {"whole": True, "size": size, "colors": plan.colors, "provinces": provinces, "picture": encoded}


def _read_picture(file: Path) -> Image.Image:
    """Read a picture the right way up, on white where it is clear."""
    too_large = VariantError("picture", f"it may have at most {_LARGEST_FILE:,} bytes and {_MOST_PIXELS:,} pixels")
    try:
        if file.stat().st_size > _LARGEST_FILE:
            raise too_large
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as opened:
            if math.prod(opened.size) > _MOST_PIXELS:
                raise too_large
            picture = ImageOps.exif_transpose(opened)
            if picture.mode.startswith("I;16"):
                picture = picture.point(lambda level: level / 256)
            picture = picture.convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except VariantError:
        raise
    except (OSError, SyntaxError, ValueError) as error:
        reason = getattr(error, "strerror", None) or f"it must be a whole picture in one of {', '.join(_FORMATS)}"
        raise VariantError("picture", f"{file.name} can't be read: {reason}") from None
    page = Image.new("RGB", picture.size, "white")
    page.paste(picture, mask=picture)
    return page


def _small_png(picture: Image.Image) -> bytes:
    """Encode a picture in as many colours as fit. The grain of the paper is taken out, since it takes most room."""
    blurred = picture.filter(ImageFilter.MedianFilter(5))
    is_detail = ImageChops.difference(picture, blurred).convert("L").point(lambda change: 255 * (change > 20))
    clean = Image.composite(picture, blurred, is_detail)
    for colors in _COLOR_COUNTS:
        file = BytesIO()
        clean.quantize(colors, Image.Quantize.FASTOCTREE).save(file, "PNG", optimize=True)
        if file.tell() <= LARGEST_PICTURE:
            return file.getvalue()
    raise VariantError("picture", "it has too much detail to mail. Give a smaller `size`")
