"""How each power is told apart: by a letter or number first, and then by colour and pattern."""

from collections import Counter
from dataclasses import dataclass
from itertools import count

from mailgm.reports.maps.drawing import Drawing
from mailgm.reports.maps.lettering import is_in_font
from mailgm.reports.maps.picture import INK
from mailgm.rules.variant import Variant

_COLORS = ("#d1452e", "#24479e", "#45413f", "#f2c81d", "#1d9a63", "#b565c4", "#2cc0e8", "#f08c1e", "#f4a3b8")
_UNPLAYED = "#c2bdb2"
_PATTERNS = ("", "M-1 1L1-1M0 10L10 0M9 11L11 9", "M2.5 2.5h.9M7.5 7.5h.9", "M0 5H10", "M0 5H10M5 0V10", "M5 0V10")


@dataclass(frozen=True)
class PowerStyle:
    tag: str
    color: str
    pattern: int = 0

    @property
    def ink(self) -> str:
        """The colour of lettering that shows on this one."""
        red, green, blue = bytes.fromhex(self.color[1:])
        return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 145 else "#fff"

    def wash(self, path: str) -> str:
        """An area in this power's hands."""
        tint = f'<path d="{path}" fill-rule="evenodd" fill="{self.color}" fill-opacity=".42"/>'
        if not self.pattern:
            return tint
        name = f"hatch{self.pattern}"
        return (
            f'{tint}<pattern id="{name}" width="10" height="10" patternUnits="userSpaceOnUse">'
            f'<path d="{_PATTERNS[self.pattern]}" stroke="#fff" stroke-width="2.6" stroke-opacity=".75"/></pattern>'
            f'<path d="{path}" fill-rule="evenodd" fill="url(#{name})"/>'
        )


def power_styles(variant: Variant, drawing: Drawing) -> dict[str, PowerStyle]:
    tags = _tags(variant)
    chosen = all(code in drawing.colors for code in variant.played_powers)
    styles = {code: PowerStyle(tag, _UNPLAYED, pattern=1) for code, tag in tags.items()}
    for number, code in enumerate(variant.played_powers):
        pattern, color = divmod(number, len(_COLORS))
        own = PowerStyle(tags[code], _COLORS[color], pattern % len(_PATTERNS))
        styles[code] = PowerStyle(tags[code], drawing.colors[code]) if chosen else own
    return styles


def _tags(variant: Variant) -> dict[str, str]:
    """A power's initial, if that is short and its alone. The others are numbered."""
    initials = {
        code: power.initial.upper() or ("" if power.played else code[:1]) for code, power in variant.powers.items()
    }
    uses = Counter(initials.values())
    numbers = (str(number) for number in count(1) if str(number) not in uses)
    fit = {each for each in uses if uses[each] == 1 and each.isalnum() and len(each) <= 2 and is_in_font(each)}
    return {code: initial if initial in fit else next(numbers) for code, initial in initials.items()}
