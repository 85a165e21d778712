"""A variant: a board, a calendar, powers and named rule parts, all built from plain data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from mailgm.rules.board import Place, Terrain, read_board
from mailgm.rules.calendar import read_calendar
from mailgm.rules.catalogue import Catalogue
from mailgm.rules.orders import Order, Retreat
from mailgm.rules.part import Part
from mailgm.rules.position import Garrison, Position, Unit, UnitKind, UnitType
from mailgm.rules.reasons import Illegal
from mailgm.rules.rulebook import RULEBOOKS
from mailgm.rules.spelling import fold, suggestion
from mailgm.rules.tables import Table

T = TypeVar("T")
P = TypeVar("P", bound=Part)


@dataclass(frozen=True)
class Power:
    """One country, as the variant's data sets it up."""

    code: str
    name: str
    adjective: str
    initial: str
    aliases: tuple[str, ...]
    played: bool
    """An unplayed power's units hold, can be supported, and vanish when dislodged."""
    homes: tuple[str, ...]
    centers: tuple[str, ...]
    units: tuple[Unit, ...]


class Variant:
    """The rules of one game, built from data and from the catalogue of the code that the data may name.

    `data` is the variant's files as one JSON-ready table, and is all that a game needs to keep.
    """

    def __init__(self, data: Mapping[str, Any], catalogue: Catalogue) -> None:
        table = Table(data)
        self.catalogue = catalogue
        self.data = data
        self.id = table.get("id", str)
        self.name = table.get("name", str)
        self.designer = table.get("designer", str, "")
        self.summary = table.get("summary", str, "")
        self.regular = table.get("regular", bool, False)
        """Its games are numbered as regular Diplomacy, with no variant code."""
        self.sheet = table.get("sheet", str, "")
        self.drawing = table.optional("drawing", dict)
        self.settings: Mapping[str, Any] = table.get("settings", dict, {})
        """The variant's own defaults for a game's settings."""
        self.rulebook = _chosen(table, "rulebook", RULEBOOKS, "2023")
        self.whole_board = read_board(table.table("provinces"))
        """The board as the data gives it, before any part has closed a province."""
        self.board = self.whole_board
        self.calendar = read_calendar(table.table("calendar"))
        self.resolver = _chosen(table, "resolver", catalogue.resolvers, "classic")(self)
        self.parts = tuple(self._read_part(row) for row in table.rows("parts"))
        self.closed = frozenset(code for part in self.parts for code in part.closed_provinces())
        self.board = self.whole_board.closing(self.closed)
        self.powers = {code: self._read_power(code, entry) for code, entry in table.table("powers").tables()}
        for part in self.parts:
            self.powers = dict(part.cast(self.powers))
        table.finish()

    def part(self, kind: type[P]) -> P | None:
        """Find the variant's part of this class, if it uses one."""
        for part in self.parts:
            if isinstance(part, kind):
                return part
        return None

    @cached_property
    def played_powers(self) -> tuple[str, ...]:
        """Give the codes of the powers that have players."""
        return tuple(code for code, power in self.powers.items() if power.played)

    def sides(self, position: Position | None = None) -> Sequence[tuple[str, ...]]:
        """List the powers that each person plays, in this position or else at the opening."""
        sides: Sequence[tuple[str, ...]] = [(power,) for power in self.played_powers]
        for part in self.parts:
            sides = part.sides(position, sides)
        return sides

    @cached_property
    def seats(self) -> tuple[str, ...]:
        """Give the first power of each side, which stands for the side as a seat and as a winner."""
        return tuple(side[0] for side in self.sides())

    @cached_property
    def has_sides(self) -> bool:
        """Say whether a person may play more than one power."""
        return len(self.seats) < len(self.played_powers)

    def side_of(self, power: str, position: Position | None = None) -> tuple[str, ...]:
        """Give all the powers that this one's player has. A power that is on no side is alone."""
        if self.has_sides:
            for side in self.sides(position):
                if power in side:
                    return side
        return (power,)

    def side_name(self, side: Sequence[str]) -> str:
        """Name a side, as in "Austria/France", so that it reads as one thing in a list or a sentence."""
        return "/".join(self.powers[power].name for power in side)

    def find_power(self, name: str) -> str | None:
        """Find the code of the power that has exactly this name, adjective, alias or initial."""
        return self._power_codes.get(fold(name))

    @cached_property
    def _power_codes(self) -> dict[str, str]:
        """Index the powers by every spelling. A name or a code wins over another power's initial or alias."""
        codes = {}
        for power in self.powers.values():
            for spelling in filter(None, (power.initial, power.adjective, *power.aliases)):
                codes[fold(spelling)] = power.code
        for power in self.powers.values():
            codes[fold(power.name)] = power.code
            codes[fold(power.code)] = power.code
        return codes

    @cached_property
    def unit_types(self) -> Mapping[str, UnitType]:
        """Give what each symbol stands for: the resolver's symbols, and those that the parts add."""
        types = dict(self.resolver.unit_types)
        for part in self.parts:
            types.update(part.unit_types)
        return types

    @cached_property
    def _symbols(self) -> dict[tuple[UnitKind, int], str]:
        return {kind: symbol for symbol, kind in self.unit_types.items()}

    def symbol(self, unit: Unit) -> str:
        """Write a unit's type: `A`, `*DA`, or `F+SA` for a fleet that carries an army."""
        symbol = self._symbols[unit.kind, unit.strength]
        if unit.starred:
            symbol = f"*{symbol}"
        if unit.cargo:
            symbol = f"{symbol}+{self.symbol(unit.cargo)}"
        return symbol

    def read_unit(self, power: str, text: str) -> Unit:
        """Read `F STP/SC`, as data files and JSON write it. The province may be given by name."""
        symbols, _, where = text.strip().partition(" ")
        symbol, _, carried = symbols.upper().partition("+")
        for each in (symbol, carried or symbol):
            if each.removeprefix("*") not in self.unit_types:
                raise ValueError(f"{text!r} must begin with a unit's type: {', '.join(self.unit_types)}")
        place = self.board.place(where)
        cargo = None
        if carried:
            cargo = self._unit(power, carried, Place(place.province), None)
        unit = self._unit(power, symbol, place, cargo)
        if cargo and (unit.kind, cargo.kind) != (UnitKind.FLEET, UnitKind.ARMY):
            raise ValueError(f"{text!r}: only a fleet carries, and only an army")
        if self.can_stand(unit):
            return unit
        if unit.kind is UnitKind.FLEET and self.board[place.province].coasts:
            raise ValueError(f"{text!r} needs a coast")
        raise ValueError(f"{text!r} can't stand there")

    def _unit(self, power: str, symbol: str, place: Place, cargo: Unit | None) -> Unit:
        kind, strength = self.unit_types[symbol.removeprefix("*")]
        return Unit(power, kind, place.province, place.coast, strength, symbol.startswith("*"), cargo)

    def can_stand(self, unit: Unit) -> bool:
        """Say whether the unit's place is one that its kind can occupy."""
        province = self.board[unit.province]
        if not all(part.may_stand(unit) for part in self.parts):
            return False
        if unit.kind is UnitKind.FLEET:
            return unit.coast in province.fleet
        return unit.coast is None and province.terrain in (Terrain.LAND, Terrain.COAST)

    def strength(self, position: Position, unit: Unit, against: Unit) -> int:
        """Say what the unit counts for against another, once every part has had its say."""
        strength = 1
        for part in self.parts:
            strength = part.strength(position, unit, against, strength)
        return strength

    def supply(self, position: Position, power: str) -> int:
        """Count the units that the power may keep: one for each centre, and any that the parts add."""
        return len(position.centers_of(power)) + sum(part.extra_supply(position, power) for part in self.parts)

    def objection(self, position: Position, order: Order) -> Illegal | None:
        """Give the first part's reason to forbid the order, if any has one."""
        for part in self.parts:
            fault = part.objection(position, order)
            if fault:
                return fault
        return None

    def conflicts(self, position: Position, orders: Sequence[Order]) -> dict[Order, Illegal]:
        """Gather the parts' reasons why some of these orders, each legal by itself, can't work together."""
        conflicts: dict[Order, Illegal] = {}
        for part in self.parts:
            conflicts.update(part.conflicts(position, orders))
        return conflicts

    def retreat_objection(self, position: Position, order: Order) -> Illegal | None:
        """Give the first part's reason to forbid a retreat or a disbandment, if any has one."""
        for part in self.parts:
            fault = part.retreat_objection(position, order)
            if fault:
                return fault
        return None

    def refuges(self, position: Position, unit: Unit, empty: Iterable[Place]) -> tuple[Place, ...]:
        """Keep those of the empty places to which the parts let a dislodged unit retreat."""
        places: Sequence[Place] = sorted(empty, key=str)
        places = [place for place in places if self.retreat_objection(position, Retreat(unit, place)) is None]
        for part in self.parts:
            places = part.refuges(unit, places)
        return tuple(places)

    def garrisons(self, position: Position) -> dict[str, Garrison]:
        """Give every part's garrisons, by province."""
        garrisons = {}
        for part in self.parts:
            for garrison in part.garrisons(position):
                garrisons[garrison.unit.province] = garrison
        return garrisons

    def joined(self, arriving: Unit, waiting: Unit) -> Unit | None:
        """Give the one unit that these two become on meeting, if a part lets them meet."""
        for part in self.parts:
            unit = part.joined(arriving, waiting)
            if unit:
                return unit
        return None

    @cached_property
    def shares_provinces(self) -> bool:
        """Say whether a part lets a power give orders to several units in one province."""
        return any(part.shares_provinces for part in self.parts)

    def may_pile(self, position: Position, *units: Unit) -> bool:
        """Say whether these units, which are all in one province, are of one power and kind and may pile up there."""
        if not self.shares_provinces or len({(unit.power, unit.kind) for unit in units}) > 1:
            return False
        return all(any(part.may_pile(position, unit) for part in self.parts) for unit in units)

    def has_room(self, position: Position, unit: Unit) -> bool:
        """Say whether the unit's province is empty, or holds only a pile that the unit may join."""
        there = position.units_in(unit.province)
        return not there or self.may_pile(position, unit, *there)

    def may_swap(self, unit: Unit, to: Place, other: Unit, other_to: Place) -> bool:
        """Say whether a part lets two units that go to each other's provinces pass without meeting."""
        return any(part.may_swap(unit, to, other, other_to) for part in self.parts)

    def _read_part(self, row: Table) -> Part:
        part = _chosen(row, "use", self.catalogue.parts)(self, row)
        row.finish()
        return part

    def _read_power(self, code: str, table: Table) -> Power:
        name = table.get("name", str, code.title())
        homes = self._read_centers(table, "homes")
        try:
            units = self.resolver.read_units(code, table.texts("units"))
        except ValueError as error:
            raise table.error("units", str(error)) from None
        power = Power(
            code=code,
            name=name,
            adjective=table.get("adjective", str, name),
            initial=table.get("initial", str, ""),
            aliases=table.texts("aliases"),
            played=table.get("played", bool, True),
            homes=homes,
            centers=self._read_centers(table, "centers") if "centers" in table.data else homes,
            units=units,
        )
        table.finish()
        return power

    def _read_centers(self, table: Table, key: str) -> tuple[str, ...]:
        for code in table.texts(key):
            if code not in self.board.centers:
                raise table.error(key, f"{code} is not the code of a supply centre")
        return table.texts(key)


def _chosen(table: Table, key: str, options: Mapping[str, T], default: str | None = None) -> T:
    name = table.get(key, str, default)
    if name not in options:
        raise table.error(key, f"{name!r} is not one of {', '.join(options)}." + suggestion(name, options))
    return options[name]
