"""Choosing where each province's unit, name and centre go.

Every pixel has a price for a mark that covers it: nothing deep inside the province, more outside, and most where there
is a mark already. Several arrangements are tried at every place, and the cheapest is taken.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from mailgm.kit.draw.grid import Floats, lengths
from mailgm.reports.maps.drawing import NAME_SIZE, Label
from mailgm.reports.maps.geometry import Box, Point, box_at, shifted
from mailgm.reports.maps.lettering import two_lines
from mailgm.rules.board import Province, Terrain

_PIXEL = 2
"""Prices are kept for squares of this many pixels each way."""
_REACH = 64
"""How many squares from the middle of a province its unit may be."""
_PADDING = _REACH + 100
_UNIT = (36, 32)
_CENTRE = (20, 20)
_CENTRE_SPOTS = ((-29, 0), (29, 0), (0, 28), (0, -28), (-24, 20), (24, 20), (-24, -20), (24, -20))
"""Where a centre may lie from its province's unit, from the best place to the worst."""
_TAKEN_PRICE = 6
_OVER_WATER_PRICE = 0.35
"""A land's name may run out over the sea, which is better than into another land."""
_UNIT_WEIGHT = 1.6
_CENTRE_WEIGHT = 6
_DISTANCE_PRICE = 0.25


@dataclass(frozen=True)
class _Arrangement:
    """Holds a name and a centre, as they lie from a unit at the origin."""

    label: Label
    centre: Point


class MarkPlacer:
    """Places the marks of one province after another, each clear of those before."""

    def __init__(self, size: tuple[int, int], seas: Sequence[Sequence[Any]]) -> None:
        self._size = size[0] // _PIXEL + 2 * _PADDING, size[1] // _PIXEL + 2 * _PADDING
        self._is_sea = np.asarray(self._mask([outline for sea in seas for outline in sea])) > 0
        self._taken = np.full(self._size[::-1], 4.0 * _TAKEN_PRICE)
        self._taken[_PADDING + 1 : -_PADDING - 1, _PADDING + 1 : -_PADDING - 1] = 0

    def take(self, box: Box) -> None:
        """Keep later marks off a part of the page."""
        left, top, right, bottom = (max(0, round(edge / _PIXEL) + _PADDING) for edge in box)
        self._taken[top:bottom, left:right] = self._taken[top:bottom, left:right].clip(min=_TAKEN_PRICE)

    def place_fleet(self, shapes: Sequence[Any], shore: Floats) -> Point:
        """Find where a fleet stands on one coast of a province: on this shore, and near its middle."""
        middle = shore[lengths(shore - shore.mean(axis=0)).argmin()]
        sums, xs, ys = self._prices_round(self._mask(shapes), (middle[0], middle[1]), _OVER_WATER_PRICE)
        from_shore = np.min([np.hypot(xs - x, ys - y) for x, y in shore[:: len(shore) // 40 + 1]], axis=0)
        cost = _covered(sums, box_at((0, 0), *_UNIT)) + 6 * from_shore + np.hypot(xs - middle[0], ys - middle[1]) / 2
        spot = int(xs.flat[cost.argmin()]), int(ys.flat[cost.argmin()])
        self.take(box_at(spot, *_UNIT))
        return spot

    def place(
        self, province: Province, shapes: Sequence[Any], point: Point, given: Mapping[str, Point], angle: int
    ) -> dict[str, Any]:
        """Place a province's marks, but for those that are `given`. Returns them as keys of drawing.json."""
        mask = self._mask(shapes)
        is_sea = province.terrain is Terrain.SEA
        middle = given.get("unit") or self._middle(mask, point)
        sums, xs, ys = self._prices_round(mask, middle, 1 if is_sea else _OVER_WATER_PRICE)
        unit_cost = _UNIT_WEIGHT * _covered(sums, box_at((0, 0), *_UNIT))
        unit_cost += np.hypot(xs - middle[0], ys - middle[1]) * (1000 if "unit" in given else _DISTANCE_PRICE)

        choices = []
        for rank, arrangement in enumerate(_arrangements(province, angle)):
            cost = unit_cost + rank / 20
            for piece in arrangement.label.pieces:
                cost += _covered(sums, Box(piece.left - 2, piece.top - 2, piece.right + 2, piece.bottom + 2))
            if province.center:
                cost += _CENTRE_WEIGHT * _covered(sums, box_at(arrangement.centre, *_CENTRE))
            choices.append((cost.min(), rank, cost.argmin(), arrangement))
        _, _, index, best = min(choices)

        unit = int(xs.flat[index]), int(ys.flat[index])
        label = Label(best.label.lines, given.get("label") or shifted(unit, best.label.at), angle=angle)
        marks: dict[str, Any] = {"unit": unit, "label": _whole(label.at), "lines": label.lines}
        for box in (box_at(unit, *_UNIT), *label.pieces):
            self.take(box)
        if angle:
            marks["angle"] = angle
        if province.center:
            marks["center"] = _whole(given.get("center") or shifted(unit, best.centre))
            self.take(box_at(marks["center"], *_CENTRE))
        return marks

    def place_name(self, name: str, shapes: Sequence[Any], point: Point) -> Point:
        """Find where the name of an impassable province goes."""
        mask = self._mask(shapes)
        middle = self._middle(mask, point)
        sums, xs, ys = self._prices_round(mask, middle, 1)
        box = Label(two_lines(name), (0, 0)).box
        index = (_covered(sums, box) + np.hypot(xs - middle[0], ys - middle[1]) * _DISTANCE_PRICE).argmin()
        spot = int(xs.flat[index]), int(ys.flat[index])
        self.take(box.moved(spot))
        return spot

    def _mask(self, shapes: Sequence[Any]) -> Image.Image:
        """Paint the inside of some outlines. One inside another is a hole."""
        inside = np.zeros(self._size[::-1], dtype=np.uint8)
        for outline in shapes:
            points = (np.array(outline) / _PIXEL + _PADDING).clip(0, np.array(self._size) - 2)
            left, top = points.min(axis=0).astype(int)
            right, bottom = points.max(axis=0).astype(int) + 1
            patch = Image.new("L", (right - left, bottom - top))
            ImageDraw.Draw(patch).polygon((points - (left, top)).ravel().tolist(), fill=255)
            inside[top:bottom, left:right] ^= np.asarray(patch)
        return Image.fromarray(inside)

    def _middle(self, mask: Image.Image, point: Point) -> Point:
        """Find the roomiest part of a province. Where much of it is roomy, its own point settles the matter."""
        left, top, right, bottom = mask.getbbox() or (0, 0, 1, 1)
        left, top = left - 20, top - 20
        room = np.asarray(mask.crop((left, top, right + 20, bottom + 20)).filter(ImageFilter.GaussianBlur(14)))
        ys, xs = (np.indices(room.shape) + np.array([top, left])[:, None, None] - _PADDING) * _PIXEL
        index = (room - np.hypot(xs - point[0], ys - point[1]) / 4).argmax()
        return int(xs.flat[index]), int(ys.flat[index])

    def _prices_round(self, mask: Image.Image, middle: Point, sea_price: float) -> tuple[Floats, Floats, Floats]:
        """Price the pixels round a point. Returns their running sums, and the x and y of each place to be tried."""
        column, row = np.rint(np.array(middle) / _PIXEL).astype(int).clip(0, np.array(self._size) - 2 * _PADDING - 1)
        window = np.s_[row : row + 2 * _PADDING + 1, column : column + 2 * _PADDING + 1]
        own = mask.crop((column, row, column + 2 * _PADDING + 1, row + 2 * _PADDING + 1))
        outside = np.where(self._is_sea[window], sea_price, 1) * (np.asarray(own) == 0)
        near_edge = 1 - np.asarray(own.filter(ImageFilter.GaussianBlur(4))) / 255
        prices = outside + 0.3 * near_edge + self._taken[window]
        offsets = np.arange(-_REACH, _REACH + 1)
        xs, ys = np.meshgrid((column + offsets) * _PIXEL, (row + offsets) * _PIXEL)
        return prices.cumsum(axis=0).cumsum(axis=1), xs, ys


def _covered(sums: Floats, box: Box) -> Floats:
    """Total the prices under a box, for each place at which its origin may be put."""
    farthest = _PADDING - _REACH - 1
    in_squares = np.rint(np.array(box) / _PIXEL).astype(int)
    left, top, right, bottom = (in_squares.clip(-farthest, farthest) + farthest).tolist()

    def corner(x: int, y: int) -> Floats:
        return sums[y : y + 2 * _REACH + 1, x : x + 2 * _REACH + 1]

    return corner(right, bottom) - corner(left, bottom) - corner(right, top) + corner(left, top)


def _arrangements(province: Province, angle: int) -> Iterator[_Arrangement]:
    """List the ways to set a name and a centre beside a unit, from the best to the worst."""
    for lines in dict.fromkeys([two_lines(province.name), (province.name,)]):
        box = Label(lines, (0, 0), NAME_SIZE, angle).box
        down = box.bottom + _UNIT[1] / 2 + 3
        across = box.right + _UNIT[0] / 2 + 5
        slide = max(box.right - 16, 8)
        spots = [*product((0, slide, -slide), (-down, down)), (across, 0), (-across, 0)]
        for x, y in spots:
            label = Label(lines, (x, y), angle=angle)
            if not province.center:
                yield _Arrangement(label, (0, 0))
                continue
            beyond_name = 0, y + np.sign(y) * (box.bottom + 11)
            for centre in (*_CENTRE_SPOTS, beyond_name):
                if centre != (0, 0) and not label.box.overlap(box_at(centre, 18, 18)):
                    yield _Arrangement(label, centre)


def _whole(point: Point) -> tuple[int, int]:
    return round(point[0]), round(point[1])
