"""A layer as pixels. Those lately used are kept in memory, and the boards' own on disk too, for the next process."""

import hashlib
import os
import secrets
import threading
from collections import OrderedDict
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import resvg_py
from PIL import Image, PngImagePlugin

from mailgm.reports.maps.lettering import FAMILY, FONT_FILES, is_in_font
from mailgm.reports.maps.picture import Layer, document


class _Lately:
    """It is limited by area, since a board is as large as thousands of marks."""

    def __init__(self, most_pixels: int) -> None:
        self._most_pixels = most_pixels
        self._images: OrderedDict[object, Image.Image] = OrderedDict()
        self._pixels = 0
        self._lock = threading.Lock()

    def get(self, key: object) -> Image.Image | None:
        with self._lock:
            if key in self._images:
                self._images.move_to_end(key)
            return self._images.get(key)

    def put(self, key: object, image: Image.Image) -> None:
        with self._lock:
            if self._images.setdefault(key, image) is image:
                self._pixels += image.width * image.height
            while self._pixels > self._most_pixels:
                _, oldest = self._images.popitem(last=False)
                self._pixels -= oldest.width * oldest.height


# Two stores, so that a crowd of titles and arrows can't push out a board.
_lasting, _passing = _Lately(7_000_000), _Lately(1_500_000)


def image_of(layer: Layer) -> Image.Image:
    """RGB if it is opaque, which is much quicker to paste, and otherwise RGBA."""
    key, lately = (layer.svg, layer.box), _lasting if layer.reusable else _passing
    image = lately.get(key)
    if image is None:
        svg = document(layer.svg, layer.box)
        image = _kept(svg) if layer.reusable and is_in_font(svg) else _decoded(_rendered(svg))
        lately.put(key, image)
    return image


def _rendered(svg: str) -> bytes:
    fonts = list(FONT_FILES.values()) if "<text" in svg else []
    return resvg_py.svg_to_bytes(svg, skip_system_fonts=is_in_font(svg), font_files=fonts, font_family=FAMILY)


def _decoded(png: bytes) -> Image.Image:
    image = PngImagePlugin.PngImageFile(BytesIO(png))
    opaque = image.getchannel("A").getextrema() == (255, 255)
    return image.convert("RGB" if opaque else "RGBA")


def _kept(svg: str) -> Image.Image:
    """A file is named for all that it was drawn from, so it is never stale. One that can't be used is drawn again."""
    name = hashlib.sha256(f"{resvg_py.__version__} {svg}".encode()).hexdigest()[:32]
    folder = _folder()
    if folder is None:
        return _decoded(_rendered(svg))
    with suppress(OSError, SyntaxError, ValueError):
        return _decoded((folder / f"{name}.png").read_bytes())
    png, unfinished = _rendered(svg), folder / f"{secrets.token_hex(8)}.part"
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            unfinished.write_bytes(png)
            unfinished.replace(folder / f"{name}.png")
        finally:
            unfinished.unlink(missing_ok=True)
    return _decoded(png)


def _folder() -> Path | None:
    with suppress(RuntimeError):
        return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mailgm" / "boards"
    return None
