"""The circumstances in which an order is read, and the looking up of the units and places that it names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import PlaceName, UnitName
from mailgm.language.phases import next_of
from mailgm.rules.board import Place
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.classic import muster
from mailgm.rules.position import NOBODY, Position, Unit, UnitKind, UnitType
from mailgm.rules.variant import Variant


@dataclass(frozen=True, slots=True)
class OrderContext:
    """Says who gives an order, for which phase, and what stands on the board."""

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
    allies: tuple[str, ...] = ()
    """The other powers that the sender plays."""

    @property
    def powers(self) -> tuple[str, ...]:
        """Give all the powers that the sender plays."""
        if self.power is None:
            return ()
        return (self.power, *self.allies)

    @property
    def speaks_for(self) -> tuple[str, ...]:
        """Give the powers that "I" and "all" stand for: the one that a label names, or else all the sender's."""
        if self.allies and self.label not in self.powers:
            return self.powers
        return (self.sender(),)

    def is_foreign(self, power: str | None) -> bool:
        """Say whether this names a power that the sender doesn't play."""
        return power is not None and self.power not in (None, power) and power not in self.allies

    def is_current(self, phase: Phase) -> bool:
        """Say whether a phase is the position's own."""
        return phase is self.position.phase or phase == self.position.phase

    def may_order(self, unit: Unit) -> bool:
        """Say whether a unit takes the sender's orders."""
        return self.power is None or self.power == unit.power or unit.power in self.allies

    def own_units(self) -> list[Unit]:
        """List the standing units that take the sender's orders."""
        return [unit for unit in self.position.units if self.may_order(unit)]

    def occupied(self) -> set[str]:
        """Find the provinces in which the sender has a unit standing."""
        return {unit.province for unit in self.own_units()}

    def next(self, kind: PhaseKind) -> Phase:
        """Find the first phase of that kind, from this one on."""
        phase = next_of(self.variant.calendar, self.phase, kind)
        if phase is None:
            raise UnreadableError(f"This game has no season of {kind}.")
        return phase

    def sender(self, province: str | None = None) -> str:
        """Name the power that gives an order, to a unit in this province or for building there."""
        if self.allies:
            return self._sender_among_allies(province)
        power = self.power or self.label or self.position.centers.get(province or "")
        if power:
            return power
        for home_power, homes in self.position.homes.items():
            if province in homes:
                return home_power
        raise UnreadableError("I can't tell whose order this is. Please begin it with the power's name.")

    def _sender_among_allies(self, province: str | None) -> str:
        """Choose among the sender's powers. A home counts for more than a label, which may be an earlier line's."""
        for power in self.powers:
            if province in self.position.homes.get(power, ()):
                return power
        for likely in (self.label, self.position.centers.get(province or "")):
            if likely and likely in self.powers:
                return likely
        return self.powers[0]

    def own(self, named: UnitName, phase: Phase | None = None) -> list[Unit]:
        """List the units that an order may be given to. Where the sender has none, they are imagined."""
        phase = phase or self.phase
        provinces = named.name.provinces
        is_current = self.is_current(phase)
        units = []
        if is_current and self.position.dislodged:
            dislodged = (each.unit for each in self.position.dislodged)
            units = [unit for unit in dislodged if unit.province in provinces and self.may_order(unit)]
            if self.variant.shares_provinces:
                units = _best_named(named, units)
        if not units:
            units = [unit for unit in self._standing(named) if self.may_order(unit)]
        if not is_current and self._may_move_before(phase):
            power = units[0].power if units else self.sender(provinces[0])
            return self._foreseen(named, power, units)
        likeliest = _likeliest(named, units)
        return likeliest or [self.imagined(named, code, self.sender(code)) for code in _as_written(named)]

    def other(self, named: UnitName) -> list[Unit]:
        """List the units that a support or a convoy may be for. One that isn't there belongs to NOBODY."""
        if not self.is_current(self.phase):
            return self._foreseen(named, named.power or NOBODY, [])
        standing = self._standing(named)
        of_named_power = [unit for unit in standing if unit.power == named.power]
        likeliest = _likeliest(named, of_named_power or standing)
        return likeliest or [self.imagined(named, code, NOBODY) for code in _as_written(named)]

    def units_in(self, province: str) -> Sequence[Unit]:
        """List the units in a province that take orders of their own."""
        if self.variant.shares_provinces:
            return muster.with_cargo(self.position.units_in(province))
        unit = self.position.occupant.get(province)
        return [unit] if unit else []

    def places(self, named: PlaceName) -> list[Place]:
        """List the places that a name may mean. A coast is kept only for a province that has several."""
        places = []
        for code in named.name.provinces:
            if named.coast and self.variant.board[code].coasts:
                places.append(Place(code, named.coast))
            else:
                places.append(Place(code))
        return places

    def landings(self, unit: Unit, named: PlaceName) -> list[Place]:
        """List where a unit may be going: no coast for an army, and for a fleet each in reach if none was named."""
        if unit.kind is not UnitKind.FLEET:
            return [Place(code) for code in named.name.provinces]
        board = self.variant.board
        landings = []
        for place in self.places(named):
            if place.coast or not board[place.province].coasts:
                landings.append(place)
            else:
                in_reach = [coast for coast in unit.moves(board) if coast.province == place.province]
                landings += sorted(in_reach, key=str) or [place]
        return landings

    def imagined(self, named: UnitName, province: str, power: str) -> Unit:
        """Make a unit as it was written, whatever stands there."""
        kind, strength = named.type or self._likely_type(named, province)
        has_coasts = kind is UnitKind.FLEET and self.variant.board[province].coasts
        coast = named.coast if has_coasts else None
        return Unit(power, kind, province, coast, strength)

    def _likely_type(self, named: UnitName, province: str) -> UnitType:
        occupant = self.position.occupant.get(province)
        if occupant:
            return UnitType(occupant.kind, occupant.strength)
        if named.coast or province in self.variant.board.seas:
            return UnitType(UnitKind.FLEET)
        return UnitType(UnitKind.ARMY)

    def _may_move_before(self, phase: Phase) -> bool:
        """Say whether a later phase is so far off that the present units are no guide to an order for it."""
        return phase != self.variant.calendar.after(self.position.phase) and phase.kind is not PhaseKind.ADJUSTMENTS

    def _standing(self, named: UnitName) -> list[Unit]:
        """List the units in the named provinces. An army's type names the army aboard, if a fleet carries one."""
        units = []
        for code in named.name.provinces:
            unit = self.position.occupant.get(code)
            if self.variant.shares_provinces:
                there = self.units_in(code) if named.type else self.position.units_in(code)
                units += _best_named(named, there)
            elif unit is not None:
                units.append(unit_or_cargo(named, unit))
        return units

    def _foreseen(self, named: UnitName, power: str, present: Sequence[Unit]) -> list[Unit]:
        """List every unit that could stand there in a later season, with those that are there now first."""
        if named.loaded and self.variant.shares_provinces:
            kinds, strength = [UnitKind.FLEET], 1
        elif named.type:
            kinds, strength = [named.type.kind], named.type.strength
        else:
            kinds, strength = [*(unit.kind for unit in present), UnitKind.ARMY, UnitKind.FLEET], 1
        units = []
        for kind in dict.fromkeys(kinds):
            for code in named.name.provinces:
                coasts = self.variant.board[code].fleet if kind is UnitKind.FLEET else [None]
                fitting = [coast for coast in coasts if coast is None or named.coast in (None, coast)]
                units += [Unit(power, kind, code, coast, strength) for coast in fitting]
        if named.loaded and self.variant.shares_provinces:
            units = [replace(unit, cargo=Unit(power, UnitKind.ARMY, unit.province)) for unit in units]
        possible = sorted(filter(self.variant.can_stand, units), key=lambda unit: unit not in present)
        return possible or [self.imagined(named, code, power) for code in _as_written(named)]


def unit_or_cargo(named: UnitName, unit: Unit) -> Unit:
    """Give the unit's cargo if that is of the type which was written, and otherwise the unit."""
    if unit.cargo and named.type and named.type.kind is unit.cargo.kind:
        return unit.cargo
    return unit


def _best_named(named: UnitName, units: Sequence[Unit]) -> list[Unit]:
    """Keep, in each province, one of each sort of unit that fits the name best. `F` is an empty fleet, if any is."""

    def misfit(unit: Unit) -> tuple[bool, ...]:
        wrong_kind = named.type is not None and named.type.kind is not unit.kind
        if named.loaded:
            wrong_kind = unit.kind is not UnitKind.FLEET
        return wrong_kind, named.coast not in (None, unit.coast), named.loaded != bool(unit.cargo)

    best = []
    for unit in dict.fromkeys(units):
        if all(misfit(unit) <= misfit(other) for other in units if other.province == unit.province):
            best.append(_as_if_boarded(unit, units) if named.loaded else unit)
    return best


def _as_if_boarded(fleet: Unit, units: Sequence[Unit]) -> Unit:
    """Put an army that stands beside an empty fleet aboard it, since the fleet is written so when the army boards."""
    for army in units:
        if (fleet.kind, army.kind) == (UnitKind.FLEET, UnitKind.ARMY) and army.province == fleet.province:
            return replace(fleet, cargo=fleet.cargo or army)
    return fleet


def _as_written(named: UnitName) -> tuple[str, ...]:
    if named.name.exact:
        return (named.name.exact,)
    return named.name.provinces


def _likeliest(named: UnitName, units: list[Unit]) -> list[Unit]:
    """Let a type settle which unit is meant. A wrong type is forgiven, but doesn't turn one name into another."""
    if named.type is None or len(named.name.provinces) == 1:
        return units
    of_type = [unit for unit in units if unit.kind is named.type.kind]
    exact = [unit for unit in of_type or units if unit.province == named.name.exact]
    if named.name.exact:
        return exact or of_type
    return of_type or units
