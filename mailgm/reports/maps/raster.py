"""Turning a picture into a PNG that is small enough to mail."""

import math
from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO

from PIL import Image

from mailgm.reports.maps.picture import PAPER, Picture
from mailgm.reports.maps.pixels import image_of

MOST_BYTES = 195_000


@lru_cache(maxsize=16)
def png_of(picture: Picture) -> bytes:
    """Render a picture as a PNG of at most `MOST_BYTES`."""
    return _small_png(_paste_layers(picture))


def png_of_panels(panels: Sequence[Picture]) -> bytes:
    """Render pictures of one width as one PNG, each below the last and cut off at its own edges."""
    page = Image.new("RGB", (panels[0].width, sum(panel.height for panel in panels)))
    top = 0
    for panel in panels:
        page.paste(_paste_layers(panel), (0, top))
        top += panel.height
    return _small_png(page)


def _small_png(page: Image.Image) -> bytes:
    """Encode a page. One that is too large loses colours first, and then size."""
    png = _encode(page, colors=80, compress_level=4)
    scale = 1.0
    while len(png) > MOST_BYTES:
        size = math.ceil(page.width * scale), math.ceil(page.height * scale)
        png = _encode(page.resize(size, Image.Resampling.HAMMING), colors=48, compress_level=7)
        if len(png) < 2 * MOST_BYTES:
            scale *= min(0.9, MOST_BYTES / len(png))
        else:
            scale *= 0.6
    return png


def _paste_layers(picture: Picture) -> Image.Image:
    page = Image.new("RGB", (picture.width, picture.height), PAPER)
    for layer in picture.layers:
        image = image_of(layer)
        left, top, _, _ = layer.box
        mask = image if image.mode == "RGBA" else None
        page.paste(image, (layer.x + left, layer.y + top), mask)
    return page


def _encode(page: Image.Image, colors: int, compress_level: int) -> bytes:
    # The colours are chosen from every third pixel each way, which is five times as quick.
    sample_size = math.ceil(page.width / 3), math.ceil(page.height / 3)
    sample = page.resize(sample_size, Image.Resampling.NEAREST)
    palette = sample.quantize(colors, Image.Quantize.FASTOCTREE)
    file = BytesIO()
    page.quantize(palette=palette, dither=Image.Dither.NONE).save(file, "PNG", compress_level=compress_level)
    return file.getvalue()
