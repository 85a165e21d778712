"""How each power is told apart: by letters first, and then by colour and pattern."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count, product
from string import ascii_lowercase

from mailgm.reports.maps.drawing import Drawing
from mailgm.reports.maps.lettering import is_in_font
from mailgm.reports.maps.picture import INK
from mailgm.rules.variant import Power, Variant

_COLORS = (
    *("#d1452e", "#24479e", "#45413f", "#f2c81d", "#1d9a63", "#b565c4", "#2cc0e8", "#f08c1e", "#f4a3b8"),
    *("#8a5a22", "#a4d43c", "#8c1650", "#5080f0", "#7010a0", "#106010", "#10f0c0", "#707090", "#d02080"),
    *("#a09010", "#401060", "#b0a0f0", "#601010", "#b08070", "#8050e0", "#10c040", "#70c090", "#f080f0"),
    *("#107070", "#e07090", "#1090b0", "#101090", "#904090", "#a05060", "#103060", "#a02010", "#c0e0a0"),
)
"""Each after the twelfth is the colour that is least like all those before it."""
_POWERS_TO_A_PATTERN = 12
_UNPLAYED_COLOR = "#c2bdb2"
_PATTERNS = ("", "M-1 1L1-1M0 10L10 0M9 11L11 9", "M2.5 2.5h.9M7.5 7.5h.9", "M0 5H10", "M0 5H10M5 0V10", "M5 0V10")


@dataclass(frozen=True)
class PowerStyle:
    """Says how one power's units and provinces look."""

    tag: str
    """The letter or two on its units and centres."""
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
    """Give each power its style. The drawing's own colours are used only if no played power lacks or shares one."""
    tags = _tags(variant)
    own_colors = {drawing.colors[code].lower() for code in variant.played_powers if code in drawing.colors}
    has_own_colors = len(own_colors) == len(variant.played_powers)
    styles = {code: PowerStyle(tag, _UNPLAYED_COLOR, pattern=1) for code, tag in tags.items()}
    for number, code in enumerate(variant.played_powers):
        if has_own_colors:
            styles[code] = PowerStyle(tags[code], drawing.colors[code])
        else:
            # Tints are paler than units, and so more alike. Each dozen of them has a pattern of its own.
            pattern = number // _POWERS_TO_A_PATTERN % len(_PATTERNS)
            styles[code] = PowerStyle(tags[code], _COLORS[number % len(_COLORS)], pattern)
    return styles


def _tags(variant: Variant) -> dict[str, str]:
    """Tag each power with its initial, if that is short and its alone. The others get letters from their names."""
    initials = Counter(power.initial.upper() for power in variant.powers.values())
    tags = {}
    for code, power in variant.powers.items():
        initial = power.initial.upper()
        if initial.isalnum() and len(initial) <= 2 and is_in_font(initial) and initials[initial] == 1:
            tags[code] = initial

    untagged = {code: _letters(power) for code, power in variant.powers.items() if code not in tags}
    first_letters = Counter(letters[:1].upper() for letters in untagged.values())
    for code, letters in untagged.items():
        first = letters[:1].upper()
        choices = [first + letter.lower() for letter in letters[1:] + ascii_lowercase]
        if first_letters[first] == 1:
            choices.insert(0, first)
        taken = {tag.upper() for tag in tags.values()}
        tags[code] = next(tag for tag in chain(choices, _any_letters()) if tag.upper() not in taken)
    return {code: tags[code] for code in variant.powers}


def _letters(power: Power) -> str:
    """List the letters that a power's tag may be made of, the best first: those that begin its words, then the rest."""
    words = re.findall(r"[^\W\d_]+", power.name.removeprefix("The "))
    letters = "".join(word[0] for word in words) + "".join(word[1:] for word in words) + power.code
    return "".join(letter for letter in letters if letter.isalpha() and is_in_font(letter)) or "X"


def _any_letters() -> Iterator[str]:
    for length in count(2):
        for letters in product(ascii_lowercase, repeat=length):
            yield "".join(letters).title()
