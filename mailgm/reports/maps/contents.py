"""All that one map has to show, and finding room on it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from mailgm.reports.maps.colours import PowerStyle
from mailgm.reports.maps.drawing import CENTRE_RADIUS, Drawing
from mailgm.reports.maps.geometry import Box, Point, box_at, inside, shifted, touching
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant

_BEARINGS = [math.radians(degrees) for degrees in (0, 180, 30, -30, 150, -150, 60, -60, 120, -120, 90, -90)]
_STRAYING = 260
"""How many square pixels of overlap are as bad as standing outside the province."""
_SMALL_WEIGHT = 3
"""A name can lose a letter and still be read, but a centre or a tag is hidden whole."""


@dataclass(frozen=True)
class MapContents:
    variant: Variant
    drawing: Drawing
    styles: Mapping[str, PowerStyle]
    position: Position
    played: Adjudication | None
    later: tuple[Adjudication, ...]
    taken: list[Box] = field(default_factory=list)
    """The room that names, centres and marks have used so far."""

    def __post_init__(self) -> None:
        regions = self.drawing.regions.values()
        self.taken.extend(region.label.box for region in regions if region.label)
        self.taken.extend(self._small)

    @cached_property
    def _small(self) -> list[Box]:
        """The centres, and the marks that have been given room."""
        regions = self.drawing.regions.values()
        return [box_at(region.center, 2 * CENTRE_RADIUS, 2 * CENTRE_RADIUS) for region in regions if region.center]

    def room_beside(self, province: str, spot: Point, reach: Point, size: Point) -> Point:
        """Take the clearest place for a mark of this size, on an ellipse round the spot."""
        around = box_at(spot, 2 * reach[0] + size[0], 2 * reach[1] + size[1])
        near = touching(self.taken, around) + _SMALL_WEIGHT * touching(self._small, around)
        page = Box(0, 0, self.drawing.width, self.drawing.height)

        def crowding(point: Point) -> float:
            box = box_at(point, *size)
            return sum(box.overlap(other) for other in near) + 5 * round(size[0] * size[1] - box.overlap(page))

        places = [shifted(spot, (reach[0] * math.cos(turn), reach[1] * math.sin(turn))) for turn in _BEARINGS]
        places.sort(key=crowding)
        tolerable = (place for place in places if crowding(place) <= crowding(places[0]) + _STRAYING)
        best = next((place for place in tolerable if inside(place, self.drawing.regions[province].shapes)), places[0])
        self.taken.append(box_at(best, *size))
        self._small.append(self.taken[-1])
        return best
