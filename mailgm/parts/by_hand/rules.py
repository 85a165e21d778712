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
    """Holds the orders of one letter as text. Only the GM can tell what they replace, so they replace nothing."""

    by: str
    text: str
    letter: str

    @property
    def power(self) -> str:
        """Give the power whose order it is."""
        return self.by

    @property
    def slot(self) -> str:
        """Name the place in the power's file of orders that this order takes."""
        return self.letter


@record("boardless-position")
class Boardless(Position):
    """Stands for the position of a game whose board only the GM knows."""

    def survives(self, power: str) -> bool:
        """Count every power as in the game."""
        return True


class ByHand(Resolver):
    """Resolves nothing, and leaves every outcome to the GM."""

    name = "by-hand"
    unit_types = {}  # noqa: RUF012

    def check(self, position: Position, order: Order) -> Illegal | None:
        """Pass every order."""
        return None

    def duty(self, position: Position, power: str, orders: Sequence[Order] = ()) -> Duty:
        """Ask for one letter of orders from each power."""
        return Duty(letter=not orders)

    def resolve(self, position: Position, orders: Sequence[Order], overrides: Sequence[Override]) -> Adjudication:
        """Leave the position as it is."""
        return Adjudication(position.phase, position)


def is_by_hand(variant: Variant) -> bool:
    """Say whether the GM judges this variant."""
    return isinstance(variant.resolver, ByHand)


@dataclass(frozen=True)
class _NamedCalendar(Calendar):
    """Calls turns by the GM's names. A turn's code stays its number, so that the GM can rename it."""

    names: tuple[str, ...] = ()

    def title(self, phase: Phase) -> str:
        """Give the turn's name, or its number if it has none."""
        index = phase.year - 1
        if 0 <= index < len(self.names) and self.names[index]:
            return self.names[index]
        return super().title(phase)

    def find(self, text: str, near: Phase | None = None) -> Phase | None:
        """Find a turn by its number, or else by its name."""
        numbered = super().find(text, near)
        if numbered:
            return numbered
        for number, name in enumerate(self.names, 1):
            if name and fold(name) == fold(text):
                return self.phase(number, 0)
        return None


class NamedTurns(Part):
    """Names the turns, in the order of the setting `names`. A turn with no name is called by its number."""

    name = "named-turns"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        if not is_by_hand(variant):
            raise settings.error("use", 'is only for a variant with resolver = "by-hand"')
        self.names = settings.texts("names")
        variant.calendar = _NamedCalendar(variant.calendar.seasons, variant.calendar.first, names=self.names)

    def open(self, position: Position, seed: str) -> Position:
        """Open the game with no units and no centres."""
        return Boardless(position.phase, (), {}, {})

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Refuse every position, since the game has none."""
        raise ValueError(f"{self.variant.id} is judged by its GM, and has no positions or rules of its own")
