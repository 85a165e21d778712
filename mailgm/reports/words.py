"""What the rules return as data, in words. The modules named in `mailgm.parts` register the words for each type."""

from collections.abc import Iterable, Sequence
from functools import singledispatch

from mailgm.rules.adjudication import Adjudication, Event
from mailgm.rules.orders import Order
from mailgm.rules.part import Part, Resolver
from mailgm.rules.position import Ending, Position, Unit
from mailgm.rules.reasons import Reason
from mailgm.rules.variant import Variant

_SIZES = {1: "", 2: "double ", 3: "triple ", 4: "quadruple "}


@singledispatch
def explain(reason: Reason, variant: Variant) -> str:
    """A phrase to follow the order: "stood off by the German army from Munich"."""
    return "succeeds" if reason.ok else "fails"


@singledispatch
def announce(event: Event | Ending, variant: Variant) -> str:
    """A sentence for the report. It is empty when the report shows the event in some other way."""
    return ""


@singledispatch
def briefing(rule: Part | Resolver, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    """What a rule has to tell one power in its receipts and notices. The position is that power's view."""
    return []


@singledispatch
def bulletin(rule: Part | Resolver, played: Adjudication) -> list[str]:
    """The lines that a rule adds to a phase's report. The adjudication is the public's view."""
    return []


@singledispatch
def epilogue(rule: Part | Resolver, history: Sequence[Adjudication]) -> list[str]:
    """The secrets that a rule gives up when the game is over."""
    return []


def rules_of(variant: Variant) -> list[Part | Resolver]:
    return [variant.resolver, *variant.parts]


def the_unit(unit: Unit, variant: Variant, preposition: str = "in") -> str:
    """As in "the German army in Munich"."""
    power = variant.powers.get(unit.power)
    kind = variant.resolver.nouns.get(unit.kind, unit.kind)
    owner = f"{power.adjective} " if power else ""
    return f"the {owner}{_SIZES.get(unit.strength, '')}{kind} {preposition} {variant.board.name(unit.province)}"


def stood_off(by: str, strength: int, against: int) -> str:
    """Of a move that lost a province to another, or tied for it."""
    return f"{'stood off' if strength == against else 'kept out'} by {by}, {strength} against {against}"


def held_off(by: str, strength: int, against: int, head_on: bool) -> str:
    """Of a move that the province's occupant withstood."""
    return f"{'met head on' if head_on else 'held off'} by {by}, {strength} against {against}"


def listed(items: Iterable[str], last: str = "and") -> str:
    """As in "Paris, Brest and Marseilles"."""
    words = list(items)
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def sentence(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:] + ("" if phrase.endswith((".", "?", "!")) else ".")
