"""The `holdings` rule part, which sets up the home countries, and reads and writes the holdings as JSON."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

from mailgm.parts.militarism.rules import forces, retreats
from mailgm.parts.militarism.rules.forces import Force
from mailgm.parts.militarism.rules.holdings import HoldingsState, holders, state_of, with_state
from mailgm.parts.militarism.rules.orders import Friendly, Lend
from mailgm.rules.part import Part
from mailgm.rules.position import Dislodgement, Position, Unit
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


class Holdings(Part):
    """Keeps who holds each space. `countries` lists what each power holds at the start, beside its centres."""

    name = "holdings"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        countries = settings.table("countries")
        self.countries: dict[str, str] = {}
        """The power whose country each province is in."""
        for power in countries.data:
            self.countries |= dict.fromkeys(countries.texts(power), power)
        unknown = self.countries.keys() - variant.board.provinces.keys()
        if unknown:
            code = min(unknown)
            raise countries.error(self.countries[code], f"{code} is not the code of a province")

    def open(self, position: Position, seed: str) -> Position:
        """Let each power hold its own country and its home centres."""
        return with_state(position, HoldingsState(self._held_at_start(position)))

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Add to the position what `write_json` writes.

        Without `holdings`, a power is taken to hold its own country, and wherever it has a centre or a unit.
        """
        table = Table(data)
        held = table.table("holdings")
        charges = table.table("charges")
        state = HoldingsState(
            last_in=self._read_held(held) if "holdings" in data else self._held_at_start(position),
            welcomes=tuple(self._read_welcome(row) for row in table.rows("friendly")),
            loans=tuple(self._read_loan(position, row) for row in table.rows("loans")),
            charges={self._power(power): max(charges.get(power, int), 0) for power in charges.data},
        )
        passengers = list(table.rows("passengers"))
        in_retreat = [row for row in passengers if row.get("dislodged", bool, False)]
        on_board = [row for row in passengers if not row.get("dislodged", bool, False)]
        position = with_state(replace(position, units=self._with_passengers(position.units, on_board)), state)
        retreating = self._with_passengers([each.unit for each in position.dislodged], in_retreat)
        position = replace(position, dislodged=tuple(self._with_every_retreat(position, unit) for unit in retreating))
        return with_state(position, replace(state, last_in=holders(position)))

    def write_json(self, position: Position) -> dict[str, Any]:
        """Write the holdings, charges, agreements and passengers. Any that is empty is left out."""
        state = state_of(position)
        held = holders(position)
        spaces_by_power: dict[str, list[str]] = {power: [] for power in sorted(held.values())}
        for space, power in sorted(held.items()):
            spaces_by_power[power].append(space)
        passengers = _write_passengers(position.units)
        for row in _write_passengers(each.unit for each in position.dislodged):
            passengers.append(row | {"dislodged": True})
        keys = {
            "holdings": spaces_by_power,
            "charges": dict(state.charges),
            "friendly": [_write_welcome(welcome) for welcome in state.welcomes],
            "loans": [{"center": loan.center, "to": loan.to} for loan in state.loans],
            "passengers": passengers,
        }
        return {key: value for key, value in keys.items() if value}

    def earlier_json(self, written: dict[str, Any]) -> dict[str, Any]:
        """Leave out the passengers' coasts, and those who are dislodged."""
        on_board = [row for row in written.get("passengers", []) if "dislodged" not in row]
        passengers = [{"at": row["at"], "power": row["power"]} for row in on_board]
        earlier = {key: value for key, value in written.items() if key != "passengers"}
        if passengers:
            earlier["passengers"] = passengers
        return earlier

    def _held_at_start(self, position: Position) -> dict[str, str]:
        held = dict(self.countries)
        for power, homes in position.homes.items():
            held |= dict.fromkeys(homes, power)
        return held

    def _with_every_retreat(self, position: Position, unit: Unit) -> Dislodgement:
        """Open every neighbour with room to the unit, since JSON doesn't say where the attack came from."""
        places = retreats.places_with_room(self.variant.board, unit, forces.stacks(position.units))
        return Dislodgement(unit, tuple(places))

    def _read_held(self, table: Table) -> dict[str, str]:
        held: dict[str, str] = {}
        for power in table.data:
            held |= {self._space(name): self._power(power) for name in table.texts(power)}
        return held

    def _read_welcome(self, row: Table) -> Friendly:
        space = row.optional("space", str)
        base = row.optional("base", str)
        return Friendly(
            space=space and self._space(space),
            base=base and self._space(base),
            by=self._power(row.get("by", str)),
            guest=self._power(row.get("guest", str)),
            for_supply=row.get("for_supply", bool, False),
            open=row.get("open", bool, True),
            planes=row.optional("planes", int),
        )

    def _read_loan(self, position: Position, row: Table) -> Lend:
        center = self._space(row.get("center", str))
        if center not in position.centers:
            raise row.error("center", f"no power owns {center}")
        return Lend(position.centers[center], center, self._power(row.get("to", str)))

    def _with_passengers(self, units: Iterable[Unit], passengers: Iterable[Table]) -> Force:
        """Put each passenger in the place of the corps in one of its space's C/Ts."""
        units = list(units)
        for row in passengers:
            space = self._space(row.get("at", str))
            power = self._power(row.get("power", str))
            ships = [unit for unit in forces.in_space(space, units) if unit.cargo and not forces.is_shared(unit)]
            coast = row.optional("coast", str)
            if coast:
                ships = [ship for ship in ships if ship.coast == coast.upper()]
            if not ships:
                raise row.error("at", f"there is no C/T in {space} to carry it")
            units[units.index(ships[0])] = forces.with_passenger(ships[0], power)
        return tuple(units)

    def _space(self, name: str) -> str:
        return self.variant.board.place(name).province

    def _power(self, name: str) -> str:
        power = self.variant.find_power(name)
        if power is None:
            raise ValueError(f"there is no power {name!r}")
        return power


def _write_passengers(units: Iterable[Unit]) -> list[dict[str, Any]]:
    """List each corps that is aboard another power's task force."""
    rows = []
    for ship in filter(forces.is_shared, units):
        _, corps = forces.halves(ship)
        row: dict[str, Any] = {"at": corps.province, "power": corps.power}
        if ship.coast:
            row["coast"] = ship.coast
        rows.append(row)
    return rows


def _write_welcome(welcome: Friendly) -> dict[str, Any]:
    return {key: value for key, value in asdict(welcome).items() if value is not None}
