"""What a reader of orders works with: the context that it looks units up in, and the forms of its answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import PlaceName, UnitName
from mailgm.language.phases import next_of
from mailgm.rules.board import Place
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.position import NOBODY, Position, Unit, UnitKind
from mailgm.rules.variant import Variant


@dataclass(slots=True)
class OrderContext:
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
