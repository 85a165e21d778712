"""All that one map has to show, and finding room on it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from mailgm.reports.maps.colours import PowerStyle
from mailgm.reports.maps.drawing import CENTRE_RADIUS, Drawing
from mailgm.reports.maps.geometry import Box, Point, box_at, inside, shifted, touching
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant

_BEARINGS = [math.radians(degrees) for degrees in (0, 180, 30, -30, 150, -150, 60, -60, 120, -120, 90, -90)]
"""The directions from a spot in which a mark may stand, from the best to the worst."""
_OUTSIDE_COST = 260
"""How many square pixels of overlap are as bad as standing outside the province."""
_OFF_PAGE_WEIGHT = 5
_SMALL_MARK_WEIGHT = 3
"""A name can step aside, but a centre or a tag would be hidden."""


@dataclass
class MapContents:
    """Holds what one map shows, and keeps track of the room that has been used while it is drawn."""

    variant: Variant
    drawing: Drawing
    styles: Mapping[str, PowerStyle]
    position: Position
    played: Adjudication | None
    """The phase whose orders are drawn."""
    later: tuple[Adjudication, ...]
    """The phases between that one and the position."""

    def __post_init__(self) -> None:
        centres = [region.center for region in self.drawing.regions.values() if region.center]
        self._small_marks = [box_at(centre, 2 * CENTRE_RADIUS, 2 * CENTRE_RADIUS) for centre in centres]
        self.taken: list[Box] = [*self.drawing.name_boxes, *self._small_marks]
        """The room that names, centres, lines and marks have used so far."""

    @property
    def phases(self) -> tuple[Adjudication, ...]:
        """List all the phases that are drawn."""
        if self.played is None:
            return ()
        return self.played, *self.later

    def take_room_beside(self, province: str, spot: Point, radii: Point, size: Point) -> Point:
        """Take the clearest place for a mark of this size, on an ellipse round the spot."""
        across, down = radii
        width, height = size
        surroundings = box_at(spot, 2 * across + width, 2 * down + height)
        # A box that is listed several times counts that many times over.
        obstacles = touching(self.taken, surroundings) + _SMALL_MARK_WEIGHT * touching(self._small_marks, surroundings)
        page = Box(0, 0, self.drawing.width, self.drawing.height)

        def cost(point: Point) -> float:
            box = box_at(point, width, height)
            covered = sum(box.overlap(other) for other in obstacles)
            off_page = round(width * height - box.overlap(page))
            return covered + _OFF_PAGE_WEIGHT * off_page

        places = [shifted(spot, (across * math.cos(angle), down * math.sin(angle))) for angle in _BEARINGS]
        places.sort(key=cost)
        best = places[0]
        most_cost = cost(best) + _OUTSIDE_COST
        for place in places:
            if cost(place) <= most_cost and inside(place, self.drawing.regions[province].shapes):
                best = place
                break

        room = box_at(best, width, height)
        self.taken.append(room)
        self._small_marks.append(room)
        return best
