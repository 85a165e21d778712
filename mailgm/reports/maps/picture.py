"""A picture as layers of SVG. Most layers recur from map to map, which is what makes a PNG quick to draw."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from mailgm.reports.maps.geometry import Box, Point
from mailgm.reports.maps.lettering import FAMILY, escaped

PAPER = "#fbf8f0"
INK = "#23201c"
RED = "#d0021b"

PixelBox = tuple[int, int, int, int]
"""Left, top, right and bottom, in whole pixels."""


@dataclass(frozen=True)
class Layer:
    """Holds a piece of a picture. `svg` is cut off at `box`, and its origin is put at `x`, `y`."""

    svg: str
    box: PixelBox
    x: int = 0
    y: int = 0
    reusable: bool = False
    """It recurs in many games and tells nothing of any one, so it can be kept on disk."""

    def clipped(self) -> str:
        """Write the layer as an SVG element, cut off and in its place."""
        left, top, _, _ = self.box
        window = f'x="{left}" y="{top}" {_viewport(self.box)}'
        return f'<g transform="translate({self.x} {self.y})"><svg {window}>{self.svg}</svg></g>'


@dataclass(frozen=True)
class Picture:
    """Holds a whole map, or one panel of it. The layers are listed from the bottom up."""

    width: int
    height: int
    layers: tuple[Layer, ...]
    title: str = ""

    def svg(self) -> str:
        """Write the picture as an SVG document."""
        title = f"<title>{escaped(self.title)}</title>"
        paper = f'<rect width="{self.width}" height="{self.height}" fill="{PAPER}"/>'
        body = "\n".join(each.clipped() for each in self.layers)
        return document(f"{title}{paper}\n{body}", (0, 0, self.width, self.height))


def document(body: str, box: PixelBox) -> str:
    """Wrap SVG elements in a document that shows this box."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {_viewport(box)} role="img" '
        f'font-family="{FAMILY}, Arial, sans-serif" stroke-linejoin="round" stroke-linecap="round">{body}</svg>\n'
    )


def layer(svg: str, box: Box, at: Point = (0, 0), *, reusable: bool = False) -> Layer:
    """Make a layer, with its box and its origin on whole pixels."""
    pixel_box = math.floor(box.left), math.floor(box.top), math.ceil(box.right), math.ceil(box.bottom)
    return Layer(svg, pixel_box, round(at[0]), round(at[1]), reusable)


def stamp(svg: str, at: Point, radius: float = 30, *, reusable: bool = False) -> Layer:
    """Make a layer of a small symbol that is drawn round its own origin."""
    return layer(svg, Box(-radius, -radius, radius, radius), at, reusable=reusable)


def stacked(title: str, *panels: Picture) -> Picture:
    """Join panels into one picture, each below the last."""
    layers: list[Layer] = []
    top = 0
    for panel in panels:
        layers.extend(replace(each, y=each.y + top) for each in panel.layers)
        top += panel.height
    width = max(panel.width for panel in panels)
    return Picture(width, top, tuple(layers), title)


def cropped(picture: Picture, window: Box) -> Picture:
    """Cut out the part of a picture that is within a window, whose edges are on whole pixels."""
    left, top, right, bottom = map(round, window)
    layers = []
    for each in picture.layers:
        if Box(*each.box).moved((each.x, each.y)).overlap(window):
            layers.append(replace(each, x=each.x - left, y=each.y - top))
    return Picture(right - left, bottom - top, tuple(layers))


def line_path(points: Iterable[Point]) -> str:
    """Write the SVG path of a line through these points."""
    return "M" + " ".join(f"{round(x, 1):g} {round(y, 1):g}" for x, y in points)


def area_path(outlines: Iterable[Iterable[Point]]) -> str:
    """Write the SVG path of closed outlines."""
    return "".join(line_path(outline) + "Z" for outline in outlines)


def placed(svg: str, at: Point, scale: float = 1) -> str:
    """Move and scale SVG elements."""
    return f'<g transform="translate({at[0]:.1f} {at[1]:.1f}) scale({scale:g})">{svg}</g>'


def _viewport(box: PixelBox) -> str:
    left, top, right, bottom = box
    width = right - left
    height = bottom - top
    return f'width="{width}" height="{height}" viewBox="{left} {top} {width} {height}"'
