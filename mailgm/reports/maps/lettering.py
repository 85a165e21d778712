"""Measuring and setting text. Every word on a map passes through `escaped`."""

import html
import unicodedata
from functools import cache, lru_cache

import font_roboto
from PIL import ImageFont

from mailgm.reports.maps.geometry import Point

FAMILY = "Roboto"
FONT_FILES: dict[str, str] = {
    "regular": font_roboto.font_files["Roboto"],
    "bold": font_roboto.font_files["RobotoBold"],
    "italic": font_roboto.font_files["RobotoItalic"],
}
_FACE_ATTRIBUTES = {"regular": "", "bold": ' font-weight="bold"', "italic": ' font-style="italic"'}
_MEASURED_SIZE = 100
_MOST_LETTERS = 200
_UNPRINTABLE_CATEGORIES = ("Cc", "Cf", "Cs", "Cn")
_NOT_A_LETTER = "\uffff"
_HALF_CAPITAL = 0.355
"""Half the height of a capital, as a share of the font's size."""
_MISSING_LETTER_WIDTH = 0.65
"""The width that is allowed for a letter that the font lacks, as a share of its size. A wide letter is allowed 1."""


def escaped(words: str) -> str:
    """Make words safe to put in an SVG."""
    return html.escape(_printable(words))


def is_in_font(words: str) -> bool:
    """Tell whether the map's font has every letter. Those that it lacks are taken from the host's own fonts."""
    return words.isascii() or all(_has_letter(letter) for letter in set(words))


@lru_cache(maxsize=2000)
def width_of(words: str, size: float, face: str = "regular") -> float:
    """Measure words in pixels. The width of a letter that the font lacks is estimated."""
    words = _printable(words)
    in_font = "".join(letter for letter in words if _has_letter(letter))
    measured = _font(face).getlength(in_font) / _MEASURED_SIZE
    missing = len(words) - len(in_font)
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in words)
    narrow = max(missing - wide, 0)
    return (measured + wide + narrow * _MISSING_LETTER_WIDTH) * size


def fitted(words: str, room: float, size: float, face: str = "regular") -> tuple[str, float]:
    """Fit words into a width, by setting them up to a third smaller and then cutting them short.

    Returns the words that are left, and their size.
    """
    words = _printable(words)
    size_that_fits = (room - 1) / max(width_of(words, 1, face), 1)
    least_size = size * 2 / 3
    size = round(max(least_size, min(size, size_that_fits)), 1)
    while len(words) > 1 and width_of(words, size, face) > room + 1:
        words = words[:-2].rstrip() + "…"
    return words, size


def two_lines(name: str) -> tuple[str, ...]:
    """Break a name of several words as evenly as it can be. A name of one word stays on one line."""
    words = name.split()
    if len(words) < 2:
        return (name,)
    breaks = [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, len(words))]
    return min(breaks, key=lambda lines: max(map(len, lines)))


def text(words: str, at: Point, size: float, fill: str, face: str = "regular", anchor: str = "middle") -> str:
    """Set one line of words as SVG. `at` is level with the middle of a capital."""
    if not words:
        return ""
    x, y = at
    baseline = y + size * _HALF_CAPITAL
    return (
        f'<text x="{x:.1f}" y="{baseline:.1f}" font-size="{size:g}" fill="{fill}" '
        f'text-anchor="{anchor}"{_FACE_ATTRIBUTES[face]}>{escaped(words)}</text>'
    )


def _printable(words: str) -> str:
    """Make one line, without the control characters that XML forbids or that would turn the text round."""
    line = " ".join(words.split())[:_MOST_LETTERS]
    composed = unicodedata.normalize("NFC", line)
    return "".join(letter for letter in composed if unicodedata.category(letter) not in _UNPRINTABLE_CATEGORIES)


@cache
def _font(face: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT_FILES[face], _MEASURED_SIZE, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=2000)
def _has_letter(letter: str) -> bool:
    if letter.isascii() or letter.isspace():
        return True
    # A font draws the same placeholder for every letter that it lacks.
    font = _font("regular")
    return bytes(font.getmask(letter)) != bytes(font.getmask(_NOT_A_LETTER))
