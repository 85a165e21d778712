"""A picture as layers of SVG. Most layers recur from map to map, which is what makes a PNG quick to draw."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from mailgm.reports.maps.geometry import Box, Point
from mailgm.reports.maps.lettering import FAMILY, escaped

PAPER = "#fbf8f0"
INK = "#23201c"
ALARM = "#d0021b"


@dataclass(frozen=True)
class Layer:
    """`svg` is cut off at `box`, and its origin is put at `x`, `y`."""

    svg: str
    box: tuple[int, int, int, int]
    x: int = 0
    y: int = 0
    reusable: bool = False
    """It recurs in many games and tells nothing of any one, so it can be kept on disk."""

    def clipped(self) -> str:
        left, top, _, _ = self.box
        window = f'x="{left}" y="{top}" {_viewport(self.box)}'
        return f'<g transform="translate({self.x} {self.y})"><svg {window}>{self.svg}</svg></g>'


@dataclass(frozen=True)
class Picture:
    width: int
    height: int
    layers: tuple[Layer, ...]
    title: str = ""

    def svg(self) -> str:
        body = "\n".join(each.clipped() for each in self.layers)
        paper = f'<rect width="{self.width}" height="{self.height}" fill="{PAPER}"/>'
        return document(f"<title>{escaped(self.title)}</title>{paper}\n{body}", (0, 0, self.width, self.height))


def document(body: str, box: tuple[int, int, int, int]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {_viewport(box)} role="img" '
        f'font-family="{FAMILY}, Arial, sans-serif" stroke-linejoin="round" stroke-linecap="round">{body}</svg>\n'
    )


def _viewport(box: tuple[int, int, int, int]) -> str:
    left, top, right, bottom = box
    return f'width="{right - left}" height="{bottom - top}" viewBox="{left} {top} {right - left} {bottom - top}"'


def layer(svg: str, box: Box, at: Point = (0, 0), *, reusable: bool = False) -> Layer:
    whole = math.floor(box.left), math.floor(box.top), math.ceil(box.right), math.ceil(box.bottom)
    return Layer(svg, whole, round(at[0]), round(at[1]), reusable)


def stamp(svg: str, at: Point, reach: float = 30, *, reusable: bool = False) -> Layer:
    """A small mark that is drawn round its own origin."""
    return layer(svg, Box(-reach, -reach, reach, reach), at, reusable=reusable)


def stacked(title: str, *panels: Picture) -> Picture:
    layers: list[Layer] = []
    top = 0
    for panel in panels:
        layers += (Layer(each.svg, each.box, each.x, each.y + top, each.reusable) for each in panel.layers)
        top += panel.height
    return Picture(max(panel.width for panel in panels), top, tuple(layers), title)


def line_path(points: Iterable[Point]) -> str:
    return "M" + " ".join(f"{round(x, 1):g} {round(y, 1):g}" for x, y in points)


def area_path(rings: Iterable[Iterable[Point]]) -> str:
    return "".join(line_path(ring) + "Z" for ring in rings)


def placed(svg: str, at: Point, scale: float = 1) -> str:
    return f'<g transform="translate({at[0]:.1f} {at[1]:.1f}) scale({scale:g})">{svg}</g>'
