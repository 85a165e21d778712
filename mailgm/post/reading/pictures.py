"""The picture that a letter carries, made safe to send on."""

import io

from PIL import Image, ImageOps

from mailgm.limits import Limits
from mailgm.post.reading.fields import as_sent
from mailgm.post.reading.mime import MimePart, read_parts
from mailgm.post.reading.passages import Unreadable

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
_EXTENSIONS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")
_MOST_PIXELS = 60_000_000
_LONGEST_SIDE = 1600
_LARGEST_PNG = 600_000
_FEWER_COLOURS = 128


def read_picture(raw: bytes, limits: Limits) -> bytes | None:
    """Return the letter's largest picture as a PNG, or None if it has none. A small one is usually a logo.

    It is drawn afresh, so that nothing but the pixels goes on: a photograph's own file can say where it was taken.
    """
    letter = read_parts(as_sent(raw), limits)
    pictures = [part.content for part in letter.leaves() if _is_picture(part)]
    if not pictures:
        return None
    picture = _open_upright(max(pictures, key=len))
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    redrawn = Image.new("RGB", picture.size, "white")
    redrawn.paste(picture, mask=picture)
    png = _as_png(redrawn)
    if len(png) > _LARGEST_PNG:
        png = _as_png(redrawn.quantize(_FEWER_COLOURS), optimize=True)
    return png


def _is_picture(part: MimePart) -> bool:
    return part.media_type.startswith("image/") or part.filename.endswith(_EXTENSIONS)


def _open_upright(content: bytes) -> Image.Image:
    try:
        with Image.open(io.BytesIO(content), formats=_FORMATS) as opened:
            if opened.width * opened.height > _MOST_PIXELS:
                raise Unreadable(f"The picture has more than {_MOST_PIXELS // 10**6} million pixels.")
            return ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise Unreadable("I can't open the picture. Attach a PNG, JPEG, GIF or WebP file.") from None


def _as_png(picture: Image.Image, optimize: bool = False) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG", optimize=optimize)
    return file.getvalue()
