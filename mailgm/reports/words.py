"""What the rules return as data, in words.

The first five functions are generic. The modules of words that `mailgm.parts` lists add a case to them for each type.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import singledispatch

from mailgm.rules.adjudication import Adjudication, Event
from mailgm.rules.orders import Order
from mailgm.rules.part import Part, Resolver
from mailgm.rules.position import Ending, Position, Unit
from mailgm.rules.reasons import Reason
from mailgm.rules.records import record_classes
from mailgm.rules.variant import Variant

_SIZES = {2: "double ", 3: "triple ", 4: "quadruple "}


class MissingWordsError(ValueError):
    """A rule gave a reason for which no words are registered."""

    def __init__(self, kind: type) -> None:
        super().__init__(f"the reason {kind.__name__} has no words: register some with @explain.register")


@singledispatch
def explain(reason: Reason, variant: Variant) -> str:
    """Word a reason as a phrase to follow its order: "stood off by the German army from Munich"."""
    raise MissingWordsError(type(reason))


@singledispatch
def announce(event: Event | Ending, variant: Variant) -> str:
    """Word an event as a sentence for the report. It is empty when the report shows the event in some other way."""
    return ""


@singledispatch
def briefing(rule: Part | Resolver, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    """Give what a rule has to tell one power in its receipts and notices. The position is that power's view."""
    return []


@singledispatch
def bulletin(rule: Part | Resolver, played: Adjudication) -> list[str]:
    """Give the lines that a rule adds to a phase's report. The adjudication is the public's view."""
    return []


@singledispatch
def epilogue(rule: Part | Resolver, history: Sequence[Adjudication]) -> list[str]:
    """Tell the secrets that a rule gives up when the game is over."""
    return []


def explain_with_fixed_words(phrases: Mapping[type[Reason], str]) -> None:
    """Have `explain` give each of these kinds of reason its one phrase, whatever the reason holds."""

    def fixed_words(reason: Reason, variant: Variant) -> str:
        return phrases[type(reason)]

    for kind in phrases:
        explain.register(kind, fixed_words)


def reasons_without_words(module_prefix: str) -> list[type]:
    """Find the reasons that `explain` would refuse, among those defined in this module or package.

    A class that only gathers other reasons under it is never given, and needs no words of its own.
    """
    refusal = explain.dispatch(object)
    missing = []
    for cls in record_classes():
        is_theirs = f"{cls.__module__}.".startswith(f"{module_prefix}.")
        is_given = issubclass(cls, Reason) and not cls.__subclasses__()
        if is_theirs and is_given and explain.dispatch(cls) is refusal:
            missing.append(cls)
    return missing


def rules_of(variant: Variant) -> list[Part | Resolver]:
    """List the variant's resolver, and then its parts."""
    return [variant.resolver, *variant.parts]


def the_unit(unit: Unit, variant: Variant, preposition: str = "in") -> str:
    """Name a unit in a sentence, as in "the German army in Munich"."""
    owner = ""
    if unit.power in variant.powers:
        owner = f"{variant.powers[unit.power].adjective} "
    size = _SIZES.get(unit.strength, "")
    kind = variant.resolver.nouns.get(unit.kind, unit.kind)
    return f"the {owner}{size}{kind} {preposition} {variant.board.name(unit.province)}"


def units_from(units: Iterable[Unit], variant: Variant) -> str:
    """Name units that moved, as in "the German army from Munich and the French army from Paris"."""
    return listed(the_unit(unit, variant, "from") for unit in units)


def stood_off(by: str, strength: int, against: int) -> str:
    """Word the fate of a move that lost a province to another, or tied for it."""
    verb = "stood off" if strength == against else "kept out"
    return f"{verb} by {by}, {strength} against {against}"


def held_off(by: str, strength: int, against: int, head_on: bool) -> str:
    """Word the fate of a move that the province's occupant withstood."""
    verb = "met head on" if head_on else "held off"
    return f"{verb} by {by}, {strength} against {against}"


def listed(items: Iterable[str], last: str = "and") -> str:
    """Join items as a sentence does: "Paris, Brest and Marseilles"."""
    words = list(items)
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def counted(number: int, noun: str, plural: str = "") -> str:
    """Put a number before a noun, in the plural where it is needed."""
    if number == 1:
        return f"1 {noun}"
    return f"{number} {plural or noun + 's'}"


def sentence(phrase: str) -> str:
    """Give a phrase a capital letter and a full stop."""
    if not phrase.endswith((".", "?", "!")):
        phrase += "."
    return phrase[:1].upper() + phrase[1:]
