"""The small marks of a map, each drawn round its own origin. The legend uses the same ones."""

import math

from mailgm.reports.maps.colours import PowerStyle
from mailgm.reports.maps.drawing import CENTRE_RADIUS
from mailgm.reports.maps.lettering import text, width_of
from mailgm.reports.maps.picture import ALARM, INK, area_path, placed
from mailgm.rules.position import UnitKind

UNIT_RADIUS = 16
BADGE_HEIGHT = 17
_BADGE_SIZE = 14
PLANE = "M0-19Q5-16 6-9L21 2V7L7 5 6 11 11 17H-11L-6 11-7 5-21 7V2L-6-9Q-5-16 0-19Z"
_OUTLINES = {
    UnitKind.ARMY: ("M-13-14H13V2Q13 12 0 17Q-13 12-13 2Z", 0),
    UnitKind.FLEET: ("M-21-5H-11V-9H-2V-18L9-14.5 1-11.5V-9H11V-5H21Q19 8 12 13H-12Q-19 8-21-5Z", 2.3),
    UnitKind.PLANE: (PLANE, 0),
}
_BURST = area_path(
    [[(r * math.sin(n * math.pi / 10), r * math.cos(n * math.pi / 10)) for n, r in enumerate([21, 14.5] * 10)]]
)

CROSS = (
    '<path d="M-6-6L6 6M6-6L-6 6" stroke="#fff" stroke-width="7"/>'
    f'<path d="M-6-6L6 6M6-6L-6 6" stroke="{ALARM}" stroke-width="3.6"/>'
)
NEWCOMER = f'<circle r="22" fill="none" stroke="{INK}" stroke-width="2" stroke-dasharray="4 5"/>'


def piece(kind: UnitKind, style: PowerStyle) -> str:
    """The shape gives the kind of unit, and the letter its power."""
    outline, middle = _OUTLINES[kind]
    size = (19 if len(style.tag) < 2 else 16) - (0 if kind is UnitKind.ARMY else 2)
    return (
        f'<path d="{outline}" fill="#fff" stroke="#fff" stroke-width="5"/>'
        f'<path d="{outline}" fill="{style.color}" stroke="{INK}" stroke-width="1.6"/>'
        + text(style.tag, (0, middle), size, style.ink, "bold")
    )


def dislodged(kind: UnitKind, style: PowerStyle) -> str:
    burst = f'<path d="{_BURST}" fill="#fff" stroke="{ALARM}" stroke-width="2.4"/>'
    return burst + placed(piece(kind, style), (0, 0), 0.68)


def removed(kind: UnitKind, style: PowerStyle) -> str:
    faded = f'<g opacity=".75">{placed(piece(kind, style), (0, 0), 0.8)}</g>'
    return faded + f'<path d="M-15 14L15-14" stroke="{ALARM}" stroke-width="3"/>'


def centre(owner: PowerStyle | None) -> str:
    if owner is None:
        return f'<circle r="6.5" fill="#fff" stroke="{INK}" stroke-width="1.5"/><circle r="3" fill="{INK}"/>'
    disc = f'<circle r="{CENTRE_RADIUS + 1}" fill="{owner.color}" stroke="{INK}" stroke-width="1.2"/>'
    return disc + text(owner.tag, (0, 0), 13 if len(owner.tag) < 2 else 11.5, owner.ink, "bold")


def badge_width(words: str) -> float:
    return width_of(words, _BADGE_SIZE, "bold") + 7


def badge(words: str, *, strong: bool = False) -> str:
    """A unit's strength, cargo or number. Those that count for more than one stand out."""
    width = badge_width(words)
    paper, ink = (INK, "#fff") if strong else ("#fff", INK)
    return (
        f'<rect x="{-width / 2:.1f}" y="{-BADGE_HEIGHT / 2}" width="{width:.1f}" height="{BADGE_HEIGHT}" rx="4" '
        f'fill="{paper}" stroke="{ink}"/>' + text(words, (0, 0), _BADGE_SIZE, ink, "bold")
    )
