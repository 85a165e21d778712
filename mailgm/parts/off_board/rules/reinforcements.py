"""Units that come onto the board at a set time."""

from collections.abc import Mapping, Sequence
from typing import Any

from mailgm.rules.adjudication import Adjudication, Event
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.part import Part
from mailgm.rules.part_settings import known_power, power_in_json
from mailgm.rules.position import Position, Unit
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Power, Variant


@record("reinforcement")
class Reinforcement:
    """One unit, which is due once a phase and its retreats have been played."""

    unit: Unit
    after: Phase


@record("reinforcements-waiting")
class Waiting:
    """Holds the reinforcements that are overdue, because their places weren't empty."""

    units: tuple[Unit, ...] = ()


@record("reinforced")
class Arrived(Event):
    """A reinforcement has come onto the board."""

    unit: Unit


@record("reinforcement-delayed")
class Delayed(Event):
    """A reinforcement waits for its place to be empty."""

    unit: Unit


@record("reinforcement-cancelled")
class Cancelled(Event):
    """A reinforcement was still waiting when the adjustments came, and so never arrives."""

    unit: Unit


class Reinforcements(Part):
    """Brings each of the `arrivals` onto the board. One whose place is taken waits, until the next adjustments."""

    name = "reinforcements"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        if variant.resolver.name != "classic":
            raise settings.error("use", "needs the classic resolver")
        self._rows = list(settings.rows("arrivals"))
        if not self._rows:
            raise settings.error("arrivals", "must list some, each with `after` and `units`")
        self.schedule: list[Reinforcement] = []

    def cast(self, powers: Mapping[str, Power]) -> Mapping[str, Power]:
        """Read the arrivals. That waits until now, because any part may add symbols for units or limit their places."""
        for row in self._rows:
            after = self._read_phase(row)
            by_power = row.table("units")
            for power in by_power.data:
                known_power(self.variant, by_power, power, power)
                texts = by_power.texts(power)
                try:
                    self.schedule += [Reinforcement(self.variant.read_unit(power, text), after) for text in texts]
                except ValueError as error:
                    raise by_power.error(power, str(error)) from None
            row.finish()
            if not by_power.data:
                raise row.error("units", 'must list a power\'s units, as in units.ENGLAND = ["F NTH"]')
        return powers

    def waiting(self, position: Position) -> tuple[Unit, ...]:
        """List the reinforcements that are overdue."""
        return (position.fact(self.name, Waiting) or Waiting()).units

    def due(self, position: Position) -> list[Unit]:
        """List the units that are to arrive at the end of the position's phase, or of the retreats from it."""
        units = list(self.waiting(position))
        for each in self.schedule:
            awaits_retreats = position.dislodged and self.variant.calendar.after(each.after) == position.phase
            if each.after == position.phase or awaits_retreats:
                units.append(each.unit)
        return units

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        """Bring on the units that are due, unless a retreat is still to come."""
        if played.position.dislodged or (played.phase.kind is PhaseKind.RETREATS and not before.dislodged):
            return played
        overdue = self.waiting(before)
        still_waiting = []
        for unit in self.due(before):
            position = played.position
            if not position.survives(unit.power):
                continue
            if played.phase.kind is PhaseKind.ADJUSTMENTS and unit in overdue:
                played = played.then(position, Cancelled(unit))
            elif unit.province in position.occupant:
                still_waiting.append(unit)
                played = played.then(position, Delayed(unit))
            else:
                played = played.then(position.standing((*position.units, unit)), Arrived(unit))
        return played.then(played.position.with_fact(self.name, Waiting(tuple(still_waiting))))

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Read the key `reinforcements`, which lists those that are overdue."""
        table = Table(data).table("reinforcements")
        units: list[Unit] = []
        for name in table.data:
            power = power_in_json(self.variant, "reinforcements", name)
            units += self.variant.resolver.read_units(power, table.texts(name))
        return position.with_fact(self.name, Waiting(tuple(units)))

    def write_json(self, position: Position) -> dict[str, Any]:
        """Write the key `reinforcements`."""
        by_power: dict[str, list[str]] = {}
        for unit in self.waiting(position):
            by_power.setdefault(unit.power, []).extend(self.variant.resolver.write_units([unit]))
        return {"reinforcements": by_power}

    def _read_phase(self, row: Table) -> Phase:
        calendar = self.variant.calendar
        phase = calendar.find(row.get("after", str))
        if phase is None or phase < calendar.first or phase.kind is PhaseKind.RETREATS:
            example = calendar.title(calendar.first)
            raise row.error("after", f"must be a phase with its year, such as {example!r}. Its retreats go with it")
        return phase
