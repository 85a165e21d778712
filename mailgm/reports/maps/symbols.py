"""The small symbols of a map, each drawn round its own origin. The legend uses the same ones."""

import math

from mailgm.reports.maps.colours import PowerStyle
from mailgm.reports.maps.drawing import CENTRE_RADIUS
from mailgm.reports.maps.lettering import text, width_of
from mailgm.reports.maps.picture import INK, RED, area_path, placed
from mailgm.rules.position import UnitKind

UNIT_RADIUS = 16
BADGE_HEIGHT = 17
_BADGE_TEXT_SIZE = 14
_GREEN = "#0a7d2c"
PLANE = "M0-19Q5-16 6-9L21 2V7L7 5 6 11 11 17H-11L-6 11-7 5-21 7V2L-6-9Q-5-16 0-19Z"
_UNIT_SHAPES = {
    UnitKind.ARMY: ("M-13-14H13V2Q13 12 0 17Q-13 12-13 2Z", 0),
    UnitKind.FLEET: ("M-21-5H-11V-9H-2V-18L9-14.5 1-11.5V-9H11V-5H21Q19 8 12 13H-12Q-19 8-21-5Z", 2.3),
    UnitKind.PLANE: (PLANE, 0),
}
"""Each kind's path, and how far below the origin its tag is set."""

CROSS = (
    '<path d="M-6-6L6 6M6-6L-6 6" stroke="#fff" stroke-width="7"/>'
    f'<path d="M-6-6L6 6M6-6L-6 6" stroke="{RED}" stroke-width="3.6"/>'
)
ARRIVED = f'<circle r="22" fill="none" stroke="{INK}" stroke-width="2" stroke-dasharray="4 5"/>'
"""The circle round a unit that has retreated."""
BUILT = (
    '<circle r="23" fill="#fff" fill-opacity=".75" stroke="#fff" stroke-width="6"/>'
    f'<circle r="23" fill="none" stroke="{_GREEN}" stroke-width="4"/>'
)
"""The ring behind a unit that has been built."""
PLUS = f'<circle r="8" fill="{_GREEN}" stroke="#fff"/><path d="M-4 0H4M0-4V4" stroke="#fff" stroke-width="2.4"/>'
PLUS_OFFSET = 18, -17
"""Where the plus sign stands on that ring."""


def unit(kind: UnitKind, style: PowerStyle) -> str:
    """Draw a unit. The shape gives its kind, and the tag its power."""
    path, tag_y = _UNIT_SHAPES[kind]
    size = 19 if len(style.tag) < 2 else 16
    if kind is not UnitKind.ARMY:
        size -= 2
    halo = f'<path d="{path}" fill="#fff" stroke="#fff" stroke-width="5"/>'
    body = f'<path d="{path}" fill="{style.color}" stroke="{INK}" stroke-width="1.6"/>'
    return halo + body + text(style.tag, (0, tag_y), size, style.text_color, "bold")


def dislodged(kind: UnitKind, style: PowerStyle) -> str:
    """Draw a small unit inside a red star."""
    points = []
    for number, radius in enumerate([21, 14.5] * 10):
        angle = number * math.pi / 10
        points.append((radius * math.sin(angle), radius * math.cos(angle)))
    star = f'<path d="{area_path([points])}" fill="#fff" stroke="{RED}" stroke-width="2.4"/>'
    return star + placed(unit(kind, style), (0, 0), 0.68)


def removed(kind: UnitKind, style: PowerStyle) -> str:
    """Draw a faded unit that is struck out, in a red ring."""
    faded = f'<g opacity=".75">{placed(unit(kind, style), (0, 0), 0.8)}</g>'
    ring = f'<circle r="19" fill="#fff" fill-opacity=".75" stroke="{RED}" stroke-width="3"/>'
    return ring + faded + f'<path d="M-13 13L13-13" stroke="{RED}" stroke-width="3"/>'


def centre(owner: PowerStyle | None) -> str:
    """Draw a supply centre, with its owner's colour and tag if it has one."""
    if owner is None:
        return f'<circle r="6.5" fill="#fff" stroke="{INK}" stroke-width="1.5"/><circle r="3" fill="{INK}"/>'
    disc = f'<circle r="{CENTRE_RADIUS + 1}" fill="{owner.color}" stroke="{INK}" stroke-width="1.2"/>'
    size = 13 if len(owner.tag) < 2 else 11.5
    return disc + text(owner.tag, (0, 0), size, owner.text_color, "bold")


def badge_width(words: str) -> float:
    """Measure the badge that holds these words."""
    return width_of(words, _BADGE_TEXT_SIZE, "bold") + 7


def badge(words: str, *, strong: bool = False) -> str:
    """Draw a unit's strength, cargo or number. A strong badge, for what counts more than one, is white on dark."""
    if strong:
        background, color = INK, "#fff"
    else:
        background, color = "#fff", INK
    width = badge_width(words)
    frame = (
        f'<rect x="{-width / 2:.1f}" y="{-BADGE_HEIGHT / 2}" width="{width:.1f}" height="{BADGE_HEIGHT}" rx="4" '
        f'fill="{background}" stroke="{color}"/>'
    )
    return frame + text(words, (0, 0), _BADGE_TEXT_SIZE, color, "bold")
