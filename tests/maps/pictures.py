"""Setting up positions to draw, and reading the pictures back."""

import io
import re
from dataclasses import replace
from xml.etree import ElementTree

from PIL import Image, ImageChops

from mailgm.parts import load_variant
from mailgm.reports.maps.choose_drawing import drawing_of
from mailgm.rules import play
from mailgm.variant_library import VariantLibrary

LIBRARY = VariantLibrary()
STANDARD = LIBRARY.by_id("standard")
HEADING = 58
SVG = "{http://www.w3.org/2000/svg}"


def edited(variant, **changes):
    return load_variant({key: value for key, value in {**variant.data, **changes}.items() if value is not None})


def with_units(variant, **units):
    read = (variant.resolver.read_units(power, entries.split(", ")) for power, entries in units.items())
    return replace(play.opening(variant, "seed"), units=tuple(unit for each in read for unit in each))


def words(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter(SVG + "text")]


def words_near(svg, variant, place, reach=45):
    """The lettering of the small marks that stand near a unit's place."""
    x, y = spot(variant, place)
    found = []
    for group in ElementTree.fromstring(svg).findall(SVG + "g"):
        left, top = map(int, re.findall(r"-?\d+", group.get("transform")))
        is_name = group.find(".//*[@paint-order]") is not None
        if abs(left - x) <= reach and abs(top - y) <= reach and not is_name:
            found += [text.text for text in group.iter(SVG + "text")]
    return found


def spot(variant, place):
    x, y = drawing_of(variant).spot(variant.board.place(place))
    return round(x), round(y) + HEADING


def pixels(png):
    return Image.open(io.BytesIO(png)).convert("RGB")


def changed(variant, one, other):
    """The box round all that clearly differs on the board between two PNGs, or None."""
    drawing = drawing_of(variant)
    board = (0, 0, drawing.width, drawing.height + HEADING)
    difference = ImageChops.difference(pixels(one).crop(board), pixels(other).crop(board))
    difference.paste((0, 0, 0), (0, 0, drawing.width, HEADING))
    return difference.convert("L").point(lambda level: level > 60).getbbox()
