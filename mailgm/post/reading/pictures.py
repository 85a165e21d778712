"""The pictures that a letter carries, made safe to send on."""

import io
import math
import re
from dataclasses import dataclass
from urllib.parse import quote

from PIL import Image, ImageOps

from mailgm import budget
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
_LARGEST_ILLUSTRATION_PNG = 250_000
_JPEG_QUALITY = 80
_JPEG_MARK = b"\xff\xd8"
_LONGEST_NAME = 80
_PIXELS_PER_STEP = 300
_BYTES_READ_PER_STEP = 200
_PNG_BYTES_PER_STEP = 50
_NO_WORK_LEFT = "These pictures need more work than I can give to one letter. Please send smaller ones, or fewer."


@dataclass(frozen=True)
class AttachedPicture:
    """One of a letter's pictures, as it came."""

    name: str
    """Its file's name in lower case, which no other picture of the letter has."""
    content: bytes
    is_spoken_for: bool
    """The letter's text places it by name, or it is one of the judge's own maps that a reply has carried back."""

    def redrawn(self) -> tuple[str, bytes]:
        """Draw it afresh, and return the media type and the file. A photograph becomes a JPEG. Raises `Unreadable`."""
        picture = _on_white(self.content)
        # A camera's picture would be too large as a PNG, and it takes long to find that out.
        is_photograph = self.content.startswith(_JPEG_MARK) and len(self.content) > _LARGEST_ILLUSTRATION_PNG
        if not is_photograph:
            png = _as_png(picture)
            if len(png) <= _LARGEST_ILLUSTRATION_PNG:
                return "image/png", png
        file = io.BytesIO()
        picture.save(file, "JPEG", quality=_JPEG_QUALITY)
        return "image/jpeg", file.getvalue()


def attached_pictures(raw: bytes, limits: Limits) -> list[AttachedPicture]:
    """List the letter's pictures, in its order. None is opened."""
    parts = list(read_parts(as_sent(raw), limits).leaves())
    text = "".join(part.text() for part in parts if part.media_type.startswith("text/")).lower()
    pictures: dict[str, AttachedPicture] = {}
    for number, part in enumerate(filter(_is_picture, parts), 1):
        name = re.sub(r"[\\/<>@]", "_", part.filename)[-_LONGEST_NAME:] or "picture"
        if name in pictures:
            name = f"{number}-{name}"
        is_named = f"]({name}" in text or f"]({quote(name).lower()}" in text
        is_quoted_map = "content-id" in part.fields and name.endswith("-map.png")
        pictures[name] = AttachedPicture(name, part.content, is_named or is_quoted_map)
    return list(pictures.values())


def read_picture(raw: bytes, limits: Limits) -> bytes | None:
    """Return the letter's largest picture as a PNG, or None if it has none. A small one is usually a logo.

    It is drawn afresh, so that nothing but the pixels goes on: a photograph's own file can say where it was taken.
    """
    letter = read_parts(as_sent(raw), limits)
    pictures = [part.content for part in letter.leaves() if _is_picture(part)]
    if not pictures:
        return None
    redrawn = _on_white(max(pictures, key=len))
    png = _as_png(redrawn)
    if len(png) > _LARGEST_PNG:
        png = _as_png(redrawn.quantize(_FEWER_COLOURS), optimize=True)
    return png


def _on_white(content: bytes) -> Image.Image:
    picture = _open_upright(content)
    redrawn = Image.new("RGB", picture.size, "white")
    redrawn.paste(picture, mask=picture)
    return redrawn


def _is_picture(part: MimePart) -> bool:
    return part.media_type.startswith("image/") or part.filename.endswith(_EXTENSIONS)


def _open_upright(content: bytes) -> Image.Image:
    """Open a picture, no larger than it is sent on. It is refused unopened if the letter's budget won't cover it."""
    try:
        with Image.open(io.BytesIO(content), formats=_FORMATS) as opened:
            if opened.width * opened.height > _MOST_PIXELS:
                raise Unreadable(f"The picture has more than {_MOST_PIXELS // 10**6} million pixels.")
            # A JPEG can be decoded at a fraction of its size, which is much quicker.
            scale = min(1, _LONGEST_SIDE / max(opened.size))
            opened.draft(None, (math.ceil(opened.width * scale), math.ceil(opened.height * scale)))
            steps = opened.width * opened.height // _PIXELS_PER_STEP + len(content) // _BYTES_READ_PER_STEP
            if not budget.covers(steps):
                raise Unreadable(_NO_WORK_LEFT)
            budget.spend(steps)
            picture = opened.convert("RGBA" if opened.has_transparency_data else "RGB")
            picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), reducing_gap=1)
            return ImageOps.exif_transpose(picture).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise Unreadable("I can't open the picture. Attach a PNG, JPEG, GIF or WebP file.") from None


def _as_png(picture: Image.Image, optimize: bool = False) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG", optimize=optimize)
    budget.spend(picture.width * picture.height // _PIXELS_PER_STEP + file.tell() // _PNG_BYTES_PER_STEP)
    return file.getvalue()
