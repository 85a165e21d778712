"""How each power is told apart: by a letter or number first, and then by colour and pattern."""

from collections import Counter
from dataclasses import dataclass
from itertools import count

from mailgm.reports.maps.drawing import Drawing
from mailgm.reports.maps.lettering import is_in_font
from mailgm.reports.maps.picture import INK
from mailgm.rules.variant import Variant

_COLORS = ("#d1452e", "#24479e", "#45413f", "#f2c81d", "#1d9a63", "#b565c4", "#2cc0e8", "#f08c1e", "#f4a3b8")
_UNPLAYED_COLOR = "#c2bdb2"
_PATTERNS = ("", "M-1 1L1-1M0 10L10 0M9 11L11 9", "M2.5 2.5h.9M7.5 7.5h.9", "M0 5H10", "M0 5H10M5 0V10", "M5 0V10")


@dataclass(frozen=True)
class PowerStyle:
    """Says how one power's units and provinces look."""

    tag: str
    """The letter or number on its units and centres."""
    color: str
    pattern: int = 0
    """Which hatching its provinces have. 0 is none."""

    @property
    def text_color(self) -> str:
        """Choose dark or white lettering, whichever shows on the power's colour."""
        red, green, blue = bytes.fromhex(self.color[1:])
        brightness = 0.299 * red + 0.587 * green + 0.114 * blue
        return INK if brightness > 145 else "#fff"

    def tint(self, path: str) -> str:
        """Shade the area inside an SVG path as this power's."""
        shading = f'<path d="{path}" fill-rule="evenodd" fill="{self.color}" fill-opacity=".42"/>'
        if not self.pattern:
            return shading
        name = f"hatch{self.pattern}"
        return (
            f'{shading}<pattern id="{name}" width="10" height="10" patternUnits="userSpaceOnUse">'
            f'<path d="{_PATTERNS[self.pattern]}" stroke="#fff" stroke-width="2.6" stroke-opacity=".75"/></pattern>'
            f'<path d="{path}" fill-rule="evenodd" fill="url(#{name})"/>'
        )


def power_styles(variant: Variant, drawing: Drawing) -> dict[str, PowerStyle]:
    """Give each power its style. The drawing's own colours are used only if it has one for every played power."""
    tags = _tags(variant)
    has_own_colors = all(code in drawing.colors for code in variant.played_powers)
    styles = {code: PowerStyle(tag, _UNPLAYED_COLOR, pattern=1) for code, tag in tags.items()}
    for number, code in enumerate(variant.played_powers):
        if has_own_colors:
            styles[code] = PowerStyle(tags[code], drawing.colors[code])
        else:
            # When the colours run out they come round again, with the next pattern.
            pattern, color = divmod(number, len(_COLORS))
            styles[code] = PowerStyle(tags[code], _COLORS[color], pattern % len(_PATTERNS))
    return styles


def _tags(variant: Variant) -> dict[str, str]:
    """Tag each power with its initial, if that is short and its alone. The others are numbered."""
    initials = {}
    for code, power in variant.powers.items():
        initials[code] = power.initial.upper()
        if not power.initial and not power.played:
            initials[code] = code[:1]
    uses = Counter(initials.values())
    free_numbers = (str(number) for number in count(1) if str(number) not in uses)

    tags = {}
    for code, initial in initials.items():
        fits_on_a_unit = initial.isalnum() and len(initial) <= 2 and is_in_font(initial)
        if fits_on_a_unit and uses[initial] == 1:
            tags[code] = initial
        else:
            tags[code] = next(free_numbers)
    return tags
