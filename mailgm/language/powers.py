"""Powers as commands name them: by name, adjective, prefix, or njudge's initials."""

import re

from mailgm.rules.spelling import fold, suggestion
from mailgm.rules.variant import Variant

_LONGEST_NAME = 8
"""In words."""


def read_power(text: str, variant: Variant) -> str:
    """Find the code of the power that the text names. Raises ValueError."""
    power = _find(text, variant)
    if power:
        return power
    names = [variant.powers[code].name for code in variant.played_powers]
    raise ValueError(
        f"There is no power {text.strip()!r} in this game.{suggestion(text, names)} They are: {', '.join(names)}."
    )


def read_powers(text: str, variant: Variant) -> tuple[str, ...]:
    """Read "France, Italy and Turkey", "Fra Ita Tur" or "FIT", in the order written and with no repeats."""
    words = re.findall(r"[^\s,;&/>+]+", text)
    found: list[str] = []
    while words:
        size, power = leading_power(words, variant)
        if power:
            found.append(power)
        elif words[0].lower() not in ("and", "then", "or"):
            found += _initials(words[0], variant) or [read_power(words[0], variant)]
        words = words[size:]
    if not found:
        raise ValueError("Name at least one power.")
    return tuple(dict.fromkeys(found))


def leading_power(words: list[str], variant: Variant) -> tuple[int, str | None]:
    """Find the power that the most words at the start name. Give how many words that takes, and the power."""
    if not words:
        return 1, None
    for size in range(min(len(words), _LONGEST_NAME), 1, -1):
        leading = words[:size]
        power = variant.find_power(" ".join(leading))
        if power and all(map(fold, leading)):  # A mark that folds to nothing is no part of a name.
            return size, power
    return 1, _find(words[0], variant)


def _find(text: str, variant: Variant) -> str | None:
    """Find a power by a name, or by three or more letters that begin only its name. So GER is never three initials."""
    named = variant.find_power(text)
    if named:
        return named
    prefix = fold(text)
    begun = [code for code, power in variant.powers.items() if fold(power.name).startswith(prefix)]
    if len(prefix) >= 3 and len(begun) == 1:
        return begun[0]
    return None


def _initials(word: str, variant: Variant) -> list[str]:
    """Read a word as powers' initials. It isn't that if a letter comes twice or is no power's."""
    by_initial = {power.initial.upper(): code for code, power in variant.powers.items() if power.initial}
    letters = word.upper().rstrip(".")
    if len(set(letters)) < len(letters) or not by_initial.keys() >= set(letters):
        return []
    return [by_initial[letter] for letter in letters]
