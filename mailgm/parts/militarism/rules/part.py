"""The home countries of a game with stacked units, and its holdings and agreements as JSON."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from mailgm.parts.militarism.rules import forces, retreats
from mailgm.parts.militarism.rules.holdings import Affairs, affairs, holders, with_affairs
from mailgm.parts.militarism.rules.orders import Friendly, Lend
from mailgm.rules.part import Part
from mailgm.rules.position import Dislodgement, Position, Unit
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


class Holdings(Part):
    """`countries` lists the provinces that each power holds at the start, beside its centres."""

    name = "holdings"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        countries = settings.table("countries")
        self.countries = {code: power for power in countries.data for code in countries.texts(power)}
        for code in sorted(self.countries.keys() - variant.board.provinces.keys()):
            raise countries.error(self.countries[code], f"{code} is not the code of a province")

    def open(self, position: Position, seed: str) -> Position:
        homes = {home: power for power, homes in position.homes.items() for home in homes}
        return with_affairs(position, Affairs(self.countries | homes))

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Without `holdings`, a power is taken to hold its own country, and wherever it has a centre or a unit."""
        table, opening = Table(data), affairs(self.open(position, ""))
        held, charges = table.table("holdings"), table.table("charges")
        last_in = {self._space(name): self._power(power) for power in held.data for name in held.texts(power)}
        known = Affairs(
            last_in=last_in if "holdings" in data else opening.last_in,
            welcomes=tuple(map(self._read_welcome, table.rows("friendly"))),
            loans=tuple(self._read_loan(position, row) for row in table.rows("loans")),
            charges={self._power(power): max(charges.get(power, int), 0) for power in charges.data},
        )
        position = with_affairs(replace(position, units=self._board(position.units, table.rows("passengers"))), known)
        dislodged = tuple(self._with_every_retreat(position, each) for each in position.dislodged)
        return with_affairs(replace(position, dislodged=dislodged), replace(known, last_in=holders(position)))

    def write_json(self, position: Position) -> dict[str, Any]:
        known, held = affairs(position), holders(position)
        shared = (unit.cargo for unit in position.units if unit.cargo and forces.is_shared(unit))
        keys = {
            "holdings": {p: sorted(space for space in held if held[space] == p) for p in sorted(set(held.values()))},
            "charges": dict(known.charges),
            "friendly": [{key: v for key, v in vars(word).items() if v is not None} for word in known.welcomes],
            "loans": [{"center": loan.center, "to": loan.to} for loan in known.loans],
            "passengers": [{"at": corps.province, "power": corps.power} for corps in shared],
        }
        return {key: value for key, value in keys.items() if value}

    def _with_every_retreat(self, position: Position, dislodged: Dislodgement) -> Dislodgement:
        """JSON doesn't say where the attack came from, so any neighbour with room is open."""
        places = retreats.with_room(self.variant.board, dislodged.unit, forces.stacks(position.units))
        return replace(dislodged, retreats=tuple(places))

    def _read_welcome(self, row: Table) -> Friendly:
        space, base = (name and self._space(name) for name in (row.optional("space", str), row.optional("base", str)))
        host, guest = self._power(row.get("by", str)), self._power(row.get("guest", str))
        terms = row.get("for_supply", bool, False), row.get("open", bool, True), row.optional("planes", int)
        return Friendly(host, guest, space, *terms, base)

    def _read_loan(self, position: Position, row: Table) -> Lend:
        center = self._space(row.get("center", str))
        if center not in position.centers:
            raise row.error("center", f"no power owns {center}")
        return Lend(position.centers[center], center, self._power(row.get("to", str)))

    def _board(self, units: Iterable[Unit], passengers: Iterable[Table]) -> tuple[Unit, ...]:
        """Each passenger takes the place of the corps in one of its space's C/Ts."""
        boarded = list(units)
        for row in passengers:
            space, power = self._space(row.get("at", str)), self._power(row.get("power", str))
            ship = next((u for u in boarded if u.province == space and u.cargo and not forces.is_shared(u)), None)
            if ship is None or ship.cargo is None:
                raise row.error("at", f"there is no C/T in {space} to carry it")
            boarded[boarded.index(ship)] = replace(ship, cargo=replace(ship.cargo, power=power))
        return tuple(boarded)

    def _space(self, name: str) -> str:
        return self.variant.board.place(name).province

    def _power(self, name: str) -> str:
        power = self.variant.find_power(name)
        if power is None:
            raise ValueError(f"there is no power {name!r}")
        return power
