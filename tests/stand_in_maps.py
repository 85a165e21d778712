"""Blank pictures in place of the judge's maps, which are slow to draw. The fixture `real_maps` brings those back.

Each holds a digest of all that its map would be drawn from, so two that are equal stand for maps that are equal.
"""

import hashlib
import zlib
from functools import cache
from io import BytesIO
from unittest.mock import patch

from PIL import Image

from mailgm.reports import maps

_REAL = {"draw_png": maps.draw_png, "draw_orders_png": maps.draw_orders_png}
_END_CHUNK_LENGTH = 12


def put_in():
    return patch.multiple(maps, **dict.fromkeys(_REAL, _draw))


def taken_away():
    return patch.multiple(maps, **_REAL)


def _draw(variant, *shown):
    digest = hashlib.sha256(repr((variant.id, shown)).encode()).hexdigest()
    chunk = b"tEXt" + b"Comment\0" + digest.encode()
    framed = (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    return _blank()[:-_END_CHUNK_LENGTH] + framed + _blank()[-_END_CHUNK_LENGTH:]


@cache
def _blank():
    file = BytesIO()
    Image.new("1", (1200, 1100), "white").save(file, "PNG")
    return file.getvalue()
