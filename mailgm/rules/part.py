"""The two ways in which rules plug into a variant: one resolver, and any number of rule parts."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from mailgm.rules.adjudication import Adjudication, Duty
from mailgm.rules.board import Place
from mailgm.rules.orders import Order, Override, Retreat
from mailgm.rules.position import Dislodgement, Ending, Garrison, Position, Unit, UnitKind, UnitType
from mailgm.rules.reasons import Illegal
from mailgm.rules.tables import Table

if TYPE_CHECKING:  # A variant holds its rules, and each rule is handed its variant.
    from mailgm.rules.conditions import Evidence, Journey
    from mailgm.rules.variant import Power, Variant


class Resolver(ABC):
    """Decides what the orders of one phase do to the units."""

    name: ClassVar[str]
    unit_types: ClassVar[Mapping[str, UnitType]]
    nouns: ClassVar[Mapping[UnitKind, str]] = {}
    """What its rules call a kind of unit, where that isn't the kind's own name."""

    def __init__(self, variant: "Variant") -> None:
        self.variant = variant

    @abstractmethod
    def check(self, position: Position, order: Order) -> Illegal | None:
        """Say why the order can't work, whatever else is ordered."""

    @abstractmethod
    def duty(self, position: Position, power: str, orders: Sequence[Order] = ()) -> Duty:
        """Say what the power still has to order, after these orders of its own."""

    @abstractmethod
    def resolve(self, position: Position, orders: Sequence[Order], overrides: Sequence[Override]) -> Adjudication:
        """Play the phase. The position that comes out is still in the same phase."""

    def possible_orders(self, position: Position, power: str) -> Iterable[Order]:
        """Propose the orders that the power might give in this phase. `legal_orders` keeps those that are legal."""
        return ()

    def read_units(self, power: str, entries: Iterable[str]) -> tuple[Unit, ...]:
        """Read one power's units, as data files and JSON list them. Raises ValueError."""
        return tuple(self.variant.read_unit(power, entry) for entry in entries)

    def write_units(self, units: Iterable[Unit]) -> list[str]:
        """Write units as `read_units` reads them."""
        return sorted(f"{self.variant.symbol(unit)} {unit.place}" for unit in units)

    def crowded(self, units: Iterable[Unit]) -> str | None:
        """Find a province that can't hold all that these units put in it."""
        counts = Counter(unit.province for unit in units)
        for code, count in counts.items():
            if count > 1:
                return code
        return None

    def crowded_dislodged(self, units: Iterable[Unit]) -> str | None:
        """Find a province from which not all of these units can have been dislodged."""
        return self.crowded(units)

    def has_room(self, position: Position, units: Sequence[Unit]) -> bool:
        """Say whether the GM can put these units, which are all in one province, beside those that are there."""
        there = [unit for unit in position.units if unit.province == units[0].province]
        return not self.crowded([*there, *units])

    def answers_to(self, given: Order, named: Order) -> bool:
        """Say whether the GM, writing `named`, may mean an order on file that says more."""
        return False

    def allowance(self, position: Position, power: str, orders: Sequence[Order] = ()) -> int | None:
        """Count the points that these orders leave unspent, in a game whose builds are bought."""
        return None

    def needed(self, listed: Sequence[Order], evidence: "Evidence") -> list[Order] | None:
        """Choose among the builds and removals sent ahead. None takes them one by one, while any is due."""
        return None


class Part:
    """A named rule that any variant's data can choose. Each hook does nothing until a part overrides it."""

    name: ClassVar[str]
    unit_types: Mapping[str, UnitType] = {}
    """Symbols that the part adds. They are written in preference to earlier ones."""
    order_types: ClassVar[tuple[type[Order], ...]] = ()
    """The orders that the part adds. It checks them and carries them out itself."""
    grammar: ClassVar[str] = ""
    """For a package's part, the Lark rules that its orders add to the grammar. A shipped part has a file instead."""
    reader: ClassVar[Any] = None
    """For a package's part, the `Reader` that turns those rules' trees into orders."""
    options: ClassVar[tuple[str, ...]] = ()
    """The keys of its settings that a GM may `SET` before the game starts."""
    shares_provinces: ClassVar[bool] = False
    """It lets a power have several units in one province, each of which takes an order of its own."""
    names_armies_by_sea: ClassVar[bool] = False
    """In a condition, "A North Sea" is the army aboard a fleet there, and no slip for the fleet."""

    def __init__(self, variant: "Variant", settings: Table) -> None:
        self.variant = variant

    def closed_provinces(self) -> frozenset[str]:
        """Name the provinces that are impassable for the whole of this game, though the data has them open."""
        return frozenset()

    def cast(self, powers: Mapping[str, "Power"]) -> Mapping[str, "Power"]:
        """Choose those of the data's powers that are in the game."""
        return powers

    def sides(self, position: Position | None, so_far: Sequence[tuple[str, ...]]) -> Sequence[tuple[str, ...]]:
        """Group the played powers by who plays them, here or with None at the opening. First powers never change."""
        return so_far

    def open(self, position: Position, seed: str) -> Position:
        """Add to the opening position. All chance comes from the seed."""
        return position

    def view(self, position: Position, power: str | None) -> Position:
        """Take out what this power may not know. None stands for the public."""
        return position

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Take the part's own keys from a position in JSON, whose other keys are already read. Raises ValueError."""
        return position

    def write_json(self, position: Position) -> dict[str, Any]:
        """Give the part's own keys for a position in JSON."""
        return {}

    def earlier_json(self, written: dict[str, Any]) -> dict[str, Any]:
        """Take out of a position's JSON any detail that the part's earlier releases didn't write.

        An export that lacks only those is then known to be an old one, and not one that someone has corrected.
        """
        return written

    def check(self, position: Position, order: Order) -> Illegal | None:
        """Say why one of its own orders can't work. The position is the one that the order's power can see."""
        return None

    def possible_orders(self, position: Position, power: str) -> Iterable[Order]:
        """Propose those of its own orders that the power might give. `legal_orders` keeps those that are legal.

        The position is the one that the power can see. The sequence must not depend on the order of a set.
        """
        return ()

    def objection(self, position: Position, order: Order) -> Illegal | None:
        """Say why the part forbids an order that isn't its own. The answer is public, so it must rest on no secret."""
        return None

    def conflicts(self, position: Position, orders: Sequence[Order]) -> Mapping[Order, Illegal]:
        """Say which of one power's orders can't work with its others, or without them. Each is legal by itself."""
        return {}

    def may_stand(self, unit: Unit) -> bool:
        """Say whether the part lets such a unit be in such a place."""
        return True

    def foresee(self, position: Position, power: str, orders: Sequence[Order]) -> Position:
        """Give the position in which a power will build, after its orders of the part's own. It only guides advice."""
        return position

    def begin(self, played: Adjudication, orders: Sequence[Order]) -> tuple[Adjudication, Sequence[Order]]:
        """Act before the resolver, and return the orders that are left for it."""
        return played, orders

    def resolve_moves(
        self, position: Position, orders: Sequence[Order], overrides: Sequence[Override]
    ) -> Adjudication | None:
        """Play a season of moves for the classic resolver, by a subclass of its `MoveSeason`. One part at most may."""
        return None

    def retreat_objection(self, position: Position, order: Order) -> Illegal | None:
        """Say why the part forbids a retreat or a disbandment. The position may still be in the season of moves."""
        return None

    def refuges(self, unit: Unit, places: Sequence[Place]) -> Sequence[Place]:
        """Choose, among the places that are open to a dislodged unit, those to which it may retreat."""
        return places

    def default_retreats(self, unordered: Sequence[Dislodgement], ordered: Sequence[Retreat]) -> Sequence[Retreat]:
        """Give retreats to dislodged units that have no legal order, and would otherwise be disbanded."""
        return ()

    def reluctance(self, position: Position, unit: Unit) -> int:
        """Rank a unit for a removal that wasn't ordered. The lowest goes, and the rulebook breaks a tie."""
        return 0

    def strength(self, position: Position, unit: Unit, against: Unit, so_far: int) -> int:
        """Say what the unit counts for, fighting or supporting, in a comparison with another."""
        return so_far

    def garrisons(self, position: Position) -> Iterable[Garrison]:
        """List the garrisons that the part keeps in this position."""
        return ()

    def joined(self, arriving: Unit, waiting: Unit) -> Unit | None:
        """Give the one unit that two of a power's units become, when one arrives where the other stays."""
        return None

    def may_pile(self, position: Position, unit: Unit) -> bool:
        """Say whether the unit's power may pile up units of its kind where this one is."""
        return False

    def may_share(self, units: Sequence[Unit]) -> bool:
        """Say whether these units, which are all in one province, could ever stand there together."""
        return False

    def may_swap(self, unit: Unit, to: Place, other: Unit, other_to: Place) -> bool:
        """Say whether two units that go to each other's provinces pass without meeting."""
        return False

    def extra_supply(self, position: Position, power: str) -> int:
        """Count the units that the part lets a power keep, beyond one for each centre on the board."""
        return 0

    def built(self, position: Position, unit: Unit) -> Position:
        """Take note of a build, before the power's next one is checked."""
        return position

    def may_capture(self, position: Position, unit: Unit) -> bool:
        """Say whether the unit takes the centre that it stands on."""
        return True

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        """Act once the units have moved and the centres have changed hands."""
        return played

    def trace(self, played: Adjudication, journeys: dict[str, "Journey"]) -> dict[str, "Journey"]:
        """Correct, for conditional orders, where the units went in a season of moves. Each key is an order's slot."""
        return journeys

    def ending(self, played: Adjudication) -> Ending | None:
        """Say how this phase ended the game, if it did. The first part that answers decides."""
        return None
