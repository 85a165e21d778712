"""Turning a picture into a PNG that is small enough to mail."""

import math
from collections.abc import Sequence
from functools import lru_cache, reduce
from io import BytesIO
from itertools import chain

from PIL import Image, ImageChops, ImageColor

from mailgm.reports.maps.picture import INK, PAPER, RED, Picture
from mailgm.reports.maps.pixels import image_of

Color = tuple[int, ...]

MOST_BYTES = 195_000
_MOST_PLAIN_COLORS = 120
_LEAST_PLAIN_PIXELS = 4
_SHADES = 64
_SAME_COLOR = 9
_NEARLY_PLAIN = 1
_VIVID = 78
_EDGE_INKS = (INK, RED, "#ffffff", "#6f6250", "#a59b87", "#6d9bb8", "#1f4e70")
"""The colours of lettering, crosses, borders and seas' names."""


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
    """Encode a page. One that is too large loses its soft edges first, and then size. It keeps its plain colours."""
    sample = _sample(page)
    plain = _plain_colors(sample)
    png = _encode(_in_palette(page, [*plain, *_shades(sample, plain)]), compress_level=4)
    scale = 1.0
    while len(png) > MOST_BYTES:
        size = math.ceil(page.width * scale), math.ceil(page.height * scale)
        png = _encode(_with_hard_edges(page.resize(size, Image.Resampling.HAMMING), plain), compress_level=9)
        # A map is mostly lines, so its bytes fall only about as fast as its width.
        scale *= min(0.96, max(0.6, 0.98 * MOST_BYTES / len(png)))
    return png


def _paste_layers(picture: Picture) -> Image.Image:
    page = Image.new("RGB", (picture.width, picture.height), PAPER)
    for layer in picture.layers:
        image = image_of(layer)
        left, top, _, _ = layer.box
        mask = image if image.mode == "RGBA" else None
        page.paste(image, (layer.x + left, layer.y + top), mask)
    return page


def _sample(page: Image.Image) -> Image.Image:
    """Take every third pixel each way. Choosing colours from these is five times as quick."""
    return page.resize((math.ceil(page.width / 3), math.ceil(page.height / 3)), Image.Resampling.NEAREST)


def _plain_colors(sample: Image.Image) -> list[Color]:
    """List the colours that fill whole areas, such as tints and units. The commonest come first."""
    across = ImageChops.difference(sample, ImageChops.offset(sample, 1, 0))
    down = ImageChops.difference(sample, ImageChops.offset(sample, 0, 1))
    is_edge = ImageChops.add(across, down).convert("L").point([0] + [255] * 255)
    areas = sample.copy()
    areas.paste(INK, mask=is_edge)
    colors: list[Color] = []
    for count, color in sorted(areas.getcolors(areas.width * areas.height) or [], reverse=True):
        if count < _LEAST_PLAIN_PIXELS or len(colors) == _MOST_PLAIN_COLORS:
            break
        if isinstance(color, tuple) and _differs(color, colors):
            colors.append(color)
    return colors


def _shades(sample: Image.Image, plain: list[Color]) -> list[Color]:
    """Choose colours for the soft edges of lines and letters."""
    levels = sample.quantize(_SHADES, Image.Quantize.FASTOCTREE).getpalette() or []
    shades = [tuple(levels[start : start + 3]) for start in range(0, len(levels), 3)]
    return [shade for shade in shades[:_SHADES] if _differs(shade, plain)]


def _differs(color: Color, others: list[Color]) -> bool:
    return all(math.dist(color, other) > _SAME_COLOR for other in others)


def _with_hard_edges(page: Image.Image, plain: list[Color]) -> Image.Image:
    """Keep what is of a plain colour, and set all else in a few inks. Soft edges take most of a map's bytes."""
    inks = [*plain[:3], *map(ImageColor.getrgb, _EDGE_INKS)]
    edges = _in_palette(page, inks)
    colors = list(dict.fromkeys([*inks, *plain]))
    areas = _in_palette(page, colors)
    result = areas.convert("RGB")
    error = ImageChops.difference(page, result).convert("L")
    is_edge = error.point(lambda level: 255 * (level > _NEARLY_PLAIN))
    # A small mark is nearly all edge, and must still have its power's colour.
    chroma = ImageChops.difference(reduce(ImageChops.lighter, page.split()), reduce(ImageChops.darker, page.split()))
    is_dull = chroma.point(lambda level: 255 * (level < _VIVID))
    result.paste(edges.convert("RGB"), mask=ImageChops.darker(is_edge, is_dull))
    return _in_palette(result, colors)


def _in_palette(page: Image.Image, colors: list[Color]) -> Image.Image:
    palette = Image.new("P", (1, 1))
    palette.putpalette([*chain(*colors)])
    return page.quantize(palette=palette, dither=Image.Dither.NONE)


def _encode(page: Image.Image, compress_level: int) -> bytes:
    file = BytesIO()
    page.save(file, "PNG", compress_level=compress_level)
    return file.getvalue()
