"""How a resolver or a rule part tells the automatic player what is special about it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from mailgm.autoplay.outlook import Outlook
from mailgm.autoplay.selection import Manoeuvre
from mailgm.autoplay.travel import TravelLink
from mailgm.rules.orders import Order
from mailgm.rules.position import Position, Unit
from mailgm.rules.variant import Variant


class Tactics:
    """Advises the player during one power's turn. Each hook does nothing until a subclass overrides it.

    A subclass is listed in the table of parts, and is used in the variants that have the part or resolver it names.
    A part that only forbids orders or changes strengths needs none. Illegal orders that a hook gives are dropped.
    """

    name: ClassVar[str]
    """The name of its part or resolver."""

    def __init__(self, variant: Variant, view: Position, power: str) -> None:
        self.variant = variant
        self.view = view
        self.power = power

    def simplified(self, position: Position) -> Position:
        """Give the position as the planner is to see it, with the units of a pile made one, or numbered."""
        return position

    def translated(self, orders: Sequence[Order]) -> Sequence[Order]:
        """Turn regular orders, planned on the simplified position, into the variant's own."""
        return orders

    def links(self) -> Iterable[TravelLink]:
        """List the ways to travel that it adds, so that units will make for the places where those begin."""
        return ()

    def errands(self) -> Mapping[str, str]:
        """Send units somewhere other than to the centres. Each key is a unit's province, and its value the goal."""
        return {}

    def first_orders(self, outlook: Outlook) -> Iterable[Order]:
        """Give orders before any are planned. The planner then does only what these leave to be done."""
        return ()

    def manoeuvres(self, outlook: Outlook, units: Sequence[Unit]) -> Iterable[Manoeuvre]:
        """List more things that these units could do in a season of moves, to be weighed against the regular ones."""
        return ()

    def last_orders(self, outlook: Outlook, orders: Sequence[Order]) -> list[Order]:
        """Give orders to add to those that have been chosen."""
        return []
