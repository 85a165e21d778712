"""Phrases that count units and say where they are."""

from collections import Counter
from collections.abc import Iterable

from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules.forces import ForceType, force_type
from mailgm.reports.words import counted, listed
from mailgm.rules.position import Unit
from mailgm.rules.variant import Variant

_NOUNS = {
    ForceType.CORPS: ("corps", "corps"),
    ForceType.TASK_FORCE: ("task force", "task forces"),
    ForceType.LOADED: ("C/T", "C/Ts"),
    ForceType.PLANE: ("plane", "planes"),
}


def noun(unit: Unit) -> str:
    """Name the unit's type, as in "task force"."""
    singular, _ = _NOUNS[force_type(unit)]
    return singular


def count_of(count: int, kind: ForceType, adjective: str = "") -> str:
    """Count units of one type, as in "2 French task forces"."""
    singular, plural = _NOUNS[kind]
    if adjective:
        return counted(count, f"{adjective} {singular}", f"{adjective} {plural}")
    return counted(count, singular, plural)


def headcount(units: Iterable[Unit], adjective: str = "") -> str:
    """Count units by their type, as in "2 French corps and 1 task force"."""
    counts = Counter(force_type(unit) for unit in forces.in_order(units))
    phrases = []
    for kind, count in counts.items():
        phrases.append(count_of(count, kind, adjective))
        adjective = ""  # The nation is named only once.
    return listed(phrases)


def the_force(units: Iterable[Unit], variant: Variant, preposition: str = "in") -> str:
    """Describe any powers' units, as in "2 Russian corps from Rumania and 1 Russian corps from Serbia"."""
    phrases = []
    for (power, space), together in forces.by_power_and_space(units).items():
        count = headcount(together, variant.powers[power].adjective)
        phrases.append(f"{count} {preposition} {variant.board.name(space)}")
    return listed(phrases)


def own_force(units: Iterable[Unit], variant: Variant) -> str:
    """Describe units to their owner, as in "2 corps in Paris and 1 task force in Brest"."""
    by_space = forces.by_space(forces.in_order(units))
    return listed(f"{headcount(together)} in {variant.board.name(space)}" for space, together in by_space.items())
