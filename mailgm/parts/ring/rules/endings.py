"""The endings that turn on the Ring and on its master's champion. A variant lists them in order of precedence."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from mailgm.parts.ring.rules.orders import RingBorne, RingPermanent, RingReceived
from mailgm.parts.ring.rules.part import HiddenArtefact
from mailgm.parts.ring.rules.settings import Lore
from mailgm.parts.ring.rules.state import bearer, find_ring, permanent_power
from mailgm.rules.adjudication import Adjudication, Event
from mailgm.rules.orders import Order
from mailgm.rules.part import Part
from mailgm.rules.part_settings import read_powers, read_province
from mailgm.rules.position import Ending, Position, Unit
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


class RingEnding(Part):
    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        if not any(row.data.get("use") == HiddenArtefact.name for row in Table(variant.data).rows("parts")):
            raise settings.error("use", f"{self.name} needs the part {HiddenArtefact.name}")

    @cached_property
    def lore(self) -> Lore:
        return next(part.lore for part in self.variant.parts if isinstance(part, HiddenArtefact))


@record("won-by-delivery")
class WonByDelivery(Ending):
    province: str


class ArtefactDelivered(RingEnding):
    """Any power but the master wins when its unit takes the Ring into `province` or is handed it there.

    A power that wears it for good doesn't.
    """

    name = "artefact-delivered"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.province = read_province(variant, settings, "province")

    def ending(self, played: Adjudication) -> Ending | None:
        # The Ring becomes permanent at the end of a turn, which is after that turn's move.
        only_now = any(isinstance(event, RingPermanent) for event in played.events)
        barred = (self.lore.master, None if only_now else permanent_power(played.position))
        for event in played.events:
            if not isinstance(event, RingBorne | RingReceived):
                continue
            if event.province == self.province and event.power not in barred:
                return WonByDelivery(event.power, self.province)
        return None


@record("won-by-wearing")
class WonByWearing(Ending):
    champion: Unit


class ArtefactReclaimed(RingEnding):
    """The master wins when its champion wears the Ring, and has no retreat still to make."""

    name = "artefact-reclaimed"

    def ending(self, played: Adjudication) -> Ending | None:
        position, ring = played.position, find_ring(played.position)
        wearer = bearer(position, ring) if ring and ring.worn else None
        if wearer and self.lore.is_champion(wearer) and wearer in position.forces_of(wearer.power):
            return WonByWearing(wearer.power, wearer)
        return None


@record("champion-destroyed")
class ChampionDestroyed(Event):
    champion: Unit


@record("won-by-downfall")
class WonByDownfall(Ending):
    champion: Unit


class ChampionFalls(RingEnding):
    """When the champion leaves the board, the first of the `heirs` wins that has a centre and no permanent wearer."""

    name = "champion-falls"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.heirs = read_powers(variant, settings, "heirs")

    def open(self, position: Position, seed: str) -> Position:
        """The champion is remembered, so that it is missed even if the GM is the one who removes it."""
        return position.with_fact(self.name, self._champion(position))

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        return position.with_fact(self.name, self._champion(position))

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        champion = self._champion(before) or before.fact(self.name, Unit)
        if champion and not self._champion(played.position):
            return played.then(played.position, ChampionDestroyed(champion))
        return played.then(played.position.with_fact(self.name, self._champion(played.position)))

    def ending(self, played: Adjudication) -> Ending | None:
        fallen = next((event for event in played.events if isinstance(event, ChampionDestroyed)), None)
        if fallen is None:
            return None
        position = played.position
        heirs = (heir for heir in self.heirs if position.centers_of(heir) and heir != permanent_power(position))
        return WonByDownfall(next(heirs, None), fallen.champion)

    def _champion(self, position: Position) -> Unit | None:
        units = (*position.units, *(each.unit for each in position.dislodged))
        return next(
            (each for unit in units for each in (unit, unit.cargo) if each and self.lore.is_champion(each)), None
        )
