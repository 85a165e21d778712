"""A layer as pixels. Those lately used are kept in memory, and reusable ones on disk too, for the next process."""

import hashlib
import os
import threading
from collections import OrderedDict
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import resvg_py
from PIL import Image, PngImagePlugin

from mailgm.files import write_atomically
from mailgm.reports.maps.lettering import FAMILY, FONT_FILES, is_in_font
from mailgm.reports.maps.picture import Layer, document


class _ImageCache:
    """Keeps the images that were last used. It is limited by area, since a board is as large as thousands of marks."""

    def __init__(self, most_pixels: int) -> None:
        self._most_pixels = most_pixels
        self._images: OrderedDict[object, Image.Image] = OrderedDict()
        self._pixels = 0
        self._lock = threading.Lock()

    def get(self, key: object) -> Image.Image | None:
        """Find an image, and count it as just used."""
        with self._lock:
            if key in self._images:
                self._images.move_to_end(key)
            return self._images.get(key)

    def put(self, key: object, image: Image.Image) -> None:
        """Keep an image, and drop the oldest to make room."""
        with self._lock:
            if key in self._images:
                return
            self._images[key] = image
            self._pixels += image.width * image.height
            while self._pixels > self._most_pixels:
                _, oldest = self._images.popitem(last=False)
                self._pixels -= oldest.width * oldest.height


# There are two caches so that a crowd of titles and arrows can't push out a board.
_reusable_images = _ImageCache(most_pixels=12_000_000)
_other_images = _ImageCache(most_pixels=1_500_000)


def image_of(layer: Layer) -> Image.Image:
    """Render a layer. The image is RGB if it is opaque, which is much quicker to paste, and otherwise RGBA."""
    images = _reusable_images if layer.reusable else _other_images
    key = layer.svg, layer.box
    image = images.get(key)
    if image is not None:
        return image
    svg = document(layer.svg, layer.box)
    # What is set in the host's own fonts stays off the disk, since those fonts may change.
    fit_for_disk = layer.reusable and is_in_font(svg)
    image = _read_or_render(svg) if fit_for_disk else _decode(_render(svg))
    images.put(key, image)
    return image


def _render(svg: str) -> bytes:
    # Loading the fonts is slow, so they are given only to a layer that has text.
    fonts = list(FONT_FILES.values()) if "<text" in svg else []
    return resvg_py.svg_to_bytes(svg, skip_system_fonts=is_in_font(svg), font_files=fonts, font_family=FAMILY)


def _decode(png: bytes) -> Image.Image:
    image = PngImagePlugin.PngImageFile(BytesIO(png))
    opaque = image.getchannel("A").getextrema() == (255, 255)
    return image.convert("RGB" if opaque else "RGBA")


def _read_or_render(svg: str) -> Image.Image:
    """Read an image from the cache on disk, or else render it and keep it there. No fault of the cache stops a map."""
    file = _cache_file(svg)
    if file is None:
        return _decode(_render(svg))
    # Pillow raises any of these for a damaged file.
    with suppress(OSError, SyntaxError, ValueError):
        return _decode(file.read_bytes())
    png = _render(svg)
    with suppress(OSError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(file, png)
    return _decode(png)


def _cache_file(svg: str) -> Path | None:
    """Name an image's file for all that it is drawn from, so that it is never stale. None if the user has no home."""
    try:
        cache_home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    except RuntimeError:
        return None
    digest = hashlib.sha256(f"{resvg_py.__version__} {svg}".encode()).hexdigest()
    return cache_home / "mailgm" / "boards" / f"{digest[:32]}.png"
