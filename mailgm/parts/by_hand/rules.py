"""Games that the GM judges: orders are sealed text, turns have the GM's names, and the rules decide nothing."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from mailgm.parts.variant_data import seats
from mailgm.rules.adjudication import Adjudication, Duty
from mailgm.rules.calendar import Calendar, Phase
from mailgm.rules.orders import Order, Override
from mailgm.rules.part import Part, Resolver
from mailgm.rules.part_settings import read_powers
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
        """Ask for one letter of orders from each power whose move it is."""
        if waits_for_its_move(self.variant, position.phase, power):
            return Duty()
        return Duty(letter=not orders)

    def resolve(self, position: Position, orders: Sequence[Order], overrides: Sequence[Override]) -> Adjudication:
        """Leave the position as it is."""
        return Adjudication(position.phase, position)


def is_by_hand(variant: Variant) -> bool:
    """Say whether the GM judges this variant."""
    return isinstance(variant.resolver, ByHand)


def mover(variant: Variant, phase: Phase) -> str | None:
    """Give the one power that moves in this phase, or None if the powers all move at once."""
    turns = variant.part(NamedTurns)
    if turns is None or not turns.sequence:
        return None
    return turns.sequence[phase.season]


def waits_for_its_move(variant: Variant, phase: Phase, power: str) -> bool:
    """Say whether the powers move in sequence, and this phase is another's move."""
    return mover(variant, phase) not in (None, power)


@dataclass(frozen=True)
class _NamedCalendar(Calendar):
    """Calls turns by the GM's names. A turn's code stays its number, so that the GM can rename it.

    Where the powers move in sequence, a turn is a year of this calendar, and each power's move is a season of it.
    """

    names: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()
    """What follows the turn's name in the title of each season, such as " (France)"."""

    def title(self, phase: Phase) -> str:
        """Give the turn's name, or its number if it has none."""
        index = phase.year - 1
        if 0 <= index < len(self.names) and self.names[index]:
            return self.names[index] + self.suffixes[phase.season]
        return super().title(phase)

    def find(self, text: str, near: Phase | None = None) -> Phase | None:
        """Find a phase by its turn's number, or else by its turn's name."""
        # A seat's name may hold digits, so the turn's number is taken to be the first in the text.
        number = re.search(r"[0-9]{1,6}", text)
        seasons = range(len(self.seasons))
        if number:
            for season in seasons:
                phase = self.phase(int(number[0]), season)
                if fold(self.code(phase)) == fold(text):
                    return phase
        for year, season in product(range(1, len(self.names) + 1), seasons):
            phase = self.phase(year, season)
            if fold(self.title(phase)) == fold(text):
                return phase
        return super().find(text, near)


class NamedTurns(Part):
    """Names the turns, in the order of the setting `names`. A turn with no name is called by its number.

    If the setting `sequence` lists the powers, they move one after another in each turn, and each move is a phase.
    """

    name = "named-turns"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        if not is_by_hand(variant):
            raise settings.error("use", 'is only for a variant with resolver = "by-hand"')
        self.names = settings.texts("names")
        self.sequence = read_powers(variant, settings, "sequence")
        seasons = variant.calendar.seasons
        suffixes = ("",) * len(seasons)
        self._turns = _NamedCalendar(seasons, variant.calendar.first, names=self.names, suffixes=suffixes)
        variant.calendar = self._turns
        if self.sequence:
            variant.calendar = self._calendar_of_moves(settings)

    def turn_name(self, number: int) -> str:
        """Name a whole turn, without saying whose move it is."""
        return self._turns.title(self._turns.phase(number, 0))

    def _calendar_of_moves(self, settings: Table) -> _NamedCalendar:
        """Divide the turn into a season for each power of the sequence."""
        powers = seats(self.variant)
        if sorted(self.sequence) != sorted(powers):
            raise settings.error("sequence", "must name every seat once")
        if len(self._turns.seasons) > 1:
            raise settings.error("sequence", "needs a calendar with one season, which it divides among the seats")
        (turn,) = self._turns.seasons
        names = [powers[code].get("name", str, code.title()) for code in self.sequence]
        suffixes = tuple(f" ({name})" for name in names)
        moves = [replace(turn, title=turn.title + each, code=turn.code + each, aliases=()) for each in suffixes]
        return replace(self._turns, seasons=tuple(moves), suffixes=suffixes)

    def open(self, position: Position, seed: str) -> Position:
        """Open the game with no units and no centres."""
        return Boardless(position.phase, (), {}, {})

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Refuse every position, since the game has none."""
        raise ValueError(f"{self.variant.id} is judged by its GM, and has no positions or rules of its own")
