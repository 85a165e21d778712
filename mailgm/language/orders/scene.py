"""What a reader of orders works with: the scene that it looks units up in, and the forms of its answer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from mailgm.language.orders.grammar import Node, PlaceName, Token, UnitName
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.phases import next_of
from mailgm.rules.board import Place
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.conditions import Condition
from mailgm.rules.orders import Order
from mailgm.rules.position import NOBODY, Position, Unit, UnitKind
from mailgm.rules.variant import Variant

T = TypeVar("T")


@dataclass(slots=True)
class Scene:
    variant: Variant
    position: Position
    power: str | None
    """The sender's. None lets a line order any power's units."""
    phase: Phase
    """The heading's, or else the current one."""
    section: str = ""
    """RETREATS, BUILDS or REMOVALS, under such a heading."""
    label: str | None = None
    """The power that the line or its heading names."""
    beaten: str | None = None
    """The province of the unit whose dislodgement the enclosing IF asks about."""

    def next(self, kind: PhaseKind) -> Phase:
        """The first phase of that kind, from this one on."""
        phase = next_of(self.variant.calendar, self.phase, kind)
        if phase is None:
            raise UnreadableError(f"This game has no season of {kind}.")
        return phase

    def sender(self, province: str | None = None) -> str:
        """The power that gives an order, to a unit in this province or for building there."""
        position = self.position
        homes = (power for power, homes in position.homes.items() if province in homes)
        if power := self.power or self.label or position.centers.get(province or "") or next(homes, None):
            return power
        raise UnreadableError("I can't tell whose order this is. Please begin it with the power's name.")

    def own(self, named: UnitName, phase: Phase | None = None) -> list[Unit]:
        """The units that an order may be given to. Where the sender has none, they are imagined."""
        position, provinces = self.position, named.name.provinces
        phase = phase or self.phase
        now = phase is position.phase or phase == position.phase
        beaten = [each.unit for each in position.dislodged if each.unit.province in provinces] if now else []
        mine = [unit for unit in beaten if self.power in (None, unit.power)]
        mine = mine or [unit for unit in self._standing(named) if self.power in (None, unit.power)]
        if not now and phase != self.variant.calendar.after(position.phase) and phase.kind is not PhaseKind.ADJUSTMENTS:
            return self._foreseen(named, self.power or (mine[0].power if mine else self.sender(provinces[0])), mine)
        if found := _likeliest(named, mine):
            return found
        return [self.imagined(named, code, self.sender(code)) for code in _written(named)]

    def other(self, named: UnitName) -> list[Unit]:
        """The units that a support or a convoy may be for. One that isn't there belongs to NOBODY."""
        standing = self._standing(named)
        if self.phase is not self.position.phase and self.phase != self.position.phase:
            return self._foreseen(named, named.power or NOBODY, [])
        standing = [unit for unit in standing if unit.power == named.power] or standing
        return _likeliest(named, standing) or [self.imagined(named, code, NOBODY) for code in _written(named)]

    def places(self, named: PlaceName) -> list[Place]:
        board = self.variant.board
        return [Place(code, named.coast if board[code].coasts else None) for code in named.name.provinces]

    def landings(self, unit: Unit, named: PlaceName) -> list[Place]:
        """As `places`, with each coast that a fleet can reach where none was named, and with none for an army."""
        board = self.variant.board
        landings = []
        for place in self.places(named):
            if unit.kind is not UnitKind.FLEET:
                landings.append(Place(place.province) if place.coast else place)
            elif place.coast or not board[place.province].coasts:
                landings.append(place)
            else:
                landings += sorted((p for p in unit.moves(board) if p.province == place.province), key=str) or [place]
        return landings

    def imagined(self, named: UnitName, province: str, power: str) -> Unit:
        """A unit as it was written, whatever stands there."""
        there = self.position.occupant.get(province)
        afloat = named.coast or province in self.variant.board.seas
        usual = (there.kind, there.strength) if there else (UnitKind.FLEET if afloat else UnitKind.ARMY, 1)
        kind, strength = named.type or usual
        has_coasts = kind is UnitKind.FLEET and self.variant.board[province].coasts
        return Unit(power, kind, province, named.coast if has_coasts else None, strength)

    def _standing(self, named: UnitName) -> list[Unit]:
        occupant = self.position.occupant
        units = [occupant[code] for code in named.name.provinces if code in occupant]
        return [u.cargo if u.cargo and named.type and named.type.kind is u.cargo.kind else u for u in units]

    def _foreseen(self, named: UnitName, power: str, mine: Sequence[Unit]) -> list[Unit]:
        """Every unit that could stand there in a later season."""
        kinds = [named.type.kind] if named.type else [*(unit.kind for unit in mine), UnitKind.ARMY, UnitKind.FLEET]
        units = [
            Unit(power, kind, code, coast, named.type.strength if named.type else 1)
            for kind in dict.fromkeys(kinds)
            for code in named.name.provinces
            for coast in (self.variant.board[code].fleet if kind is UnitKind.FLEET else [None])
            if coast is None or named.coast in (None, coast)
        ]
        possible = sorted(filter(self.variant.can_stand, units), key=lambda unit: unit not in mine)
        return possible or [self.imagined(named, code, power) for code in _written(named)]


def _written(named: UnitName) -> tuple[str, ...]:
    return (named.name.exact,) if named.name.exact else named.name.provinces


def _likeliest(named: UnitName, units: list[Unit]) -> list[Unit]:
    """A type settles which unit is meant. A wrong type is forgiven, but doesn't turn one name into another."""
    if named.type is None or len(named.name.provinces) == 1:
        return units
    typed = [unit for unit in units if unit.kind is named.type.kind]
    exact = [unit for unit in typed or units if unit.province == named.name.exact]
    return exact or typed or ([] if named.name.exact else units)


@dataclass(slots=True)
class Candidates:
    """One order, as all that it might be. The position settles which, or else the player is asked."""

    candidates: Sequence[Order]
    phase: Phase | None = None
    """When it is to be carried out, if not in the scene's phase."""
    fallback: bool = False
    """It is wanted only if the one before it can't work."""
    remark: str = ""
    """Why it isn't just what was typed."""


@dataclass(frozen=True)
class OtherOrders:
    """The sender's other orders for the same phase."""

    letter: Sequence[Order]
    on_file: Sequence[Order]
    own: Sequence[Order]
    """Those that the statement itself has given."""
    preceding: Sequence[Order]
    """Those of the statement before."""
    following: Sequence[Order]
    """Those of the next statement."""

    @property
    def orders(self) -> list[Order]:
        return list({(order.power, order.slot): order for order in (*self.on_file, *self.letter)}.values())


Later = Callable[[OtherOrders], Iterable[Candidates]]
"""An order that can be read only once the others are known."""
Rule = Callable[[Node, Scene], Iterable[Candidates | Later]]
Refinement = Callable[[Order, Scene], Order]


@dataclass
class Reader:
    """The functions that read one resolver's or one rule part's trees. `name` is that resolver's or part's."""

    name: str
    rules: dict[str, Rule] = field(default_factory=dict)
    conditions: dict[str, Callable[[Node, Scene], Condition]] = field(default_factory=dict)
    refinements: list[Refinement] = field(default_factory=list)
    local: frozenset[str] = frozenset()
    """The rules that, in a season of moves, look at nothing in the position but the units named."""

    def rule(self, name: str) -> Callable[[Rule], Rule]:
        return _entering(self.rules, name)

    def condition(
        self, name: str
    ) -> Callable[[Callable[[Node, Scene], Condition]], Callable[[Node, Scene], Condition]]:
        return _entering(self.conditions, name)

    def refine(self, refinement: Refinement) -> Refinement:
        """Have every candidate that any rule offers pass through a function, before it is judged."""
        self.refinements.append(refinement)
        return refinement


def _entering(table: dict[str, T], name: str) -> Callable[[T], T]:
    def enter(function: T) -> T:
        table[name] = function
        return function

    return enter


def children(tree: Node, kind: type[T]) -> list[T]:
    """The tree's own children of one type, such as UnitName or PlaceName."""
    return [child for child in tree.children if isinstance(child, kind)]


def token(tree: Node, *terminals: str) -> str | None:
    """Which of these terminals is among the tree's own children."""
    for child in tree.children:
        if isinstance(child, Token) and child.type in terminals:
            return child.type
    return None


NUMERALS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def number(tree: Node) -> int | None:
    """The NUMBER or NUMERAL among the tree's own children."""
    for child in tree.children:
        if getattr(child, "type", None) in ("NUMBER", "NUMERAL"):
            return int(child.value if child.type == "NUMBER" else NUMERALS.index(child.value))
    return None
