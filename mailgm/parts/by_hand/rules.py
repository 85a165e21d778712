"""Games that the GM judges: orders are sealed text, turns have the GM's names, and the rules decide nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mailgm.rules.adjudication import Adjudication, Duty
from mailgm.rules.calendar import Calendar, Phase
from mailgm.rules.orders import Order, Override
from mailgm.rules.part import Part, Resolver
from mailgm.rules.position import Position
from mailgm.rules.reasons import Illegal
from mailgm.rules.records import record
from mailgm.rules.spelling import fold
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@record("sealed")
class Sealed(Order):
    """What one letter said. Only the GM can tell what it replaces, so it replaces nothing."""

    by: str
    text: str
    letter: str

    @property
    def power(self) -> str:
        return self.by

    @property
    def slot(self) -> str:
        return self.letter


@record("boardless-position")
class Boardless(Position):
    def survives(self, power: str) -> bool:
        return True


class ByHand(Resolver):
    name = "by-hand"
    unit_types = {}  # noqa: RUF012

    def check(self, position: Position, order: Order) -> Illegal | None:
        return None

    def duty(self, position: Position, power: str, orders: Sequence[Order] = ()) -> Duty:
        return Duty(letter=not orders)

    def resolve(self, position: Position, orders: Sequence[Order], overrides: Sequence[Override]) -> Adjudication:
        return Adjudication(position.phase, position)


def is_by_hand(variant: Variant) -> bool:
    return isinstance(variant.resolver, ByHand)


@dataclass(frozen=True)
class _NamedCalendar(Calendar):
    """A turn's code stays its number, so that the GM can rename it."""

    names: tuple[str, ...] = ()

    def title(self, phase: Phase) -> str:
        return "".join(self.names[phase.year - 1 : phase.year]) or super().title(phase)

    def find(self, text: str, near: Phase | None = None) -> Phase | None:
        named = (
            self.phase(number, 0) for number, name in enumerate(self.names, 1) if name and fold(name) == fold(text)
        )
        return super().find(text, near) or next(named, None)


class NamedTurns(Part):
    """`names` gives the turns their names, in order. A turn with none is called by its number."""

    name = "named-turns"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        if not is_by_hand(variant):
            raise settings.error("use", 'is only for a variant with resolver = "by-hand"')
        self.names = settings.texts("names")
        variant.calendar = _NamedCalendar(variant.calendar.seasons, variant.calendar.first, names=self.names)

    def open(self, position: Position, seed: str) -> Position:
        return Boardless(position.phase, (), {}, {})

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        raise ValueError(f"{self.variant.id} is judged by its GM, and has no positions or rules of its own")
