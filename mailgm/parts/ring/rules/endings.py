"""The endings that turn on the Ring and on its master's champion. A variant lists them in order of precedence."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from mailgm.parts.ring.rules.events import RingBorne, RingPermanent, RingReceived
from mailgm.parts.ring.rules.part import HiddenArtefact
from mailgm.parts.ring.rules.settings import RingSettings
from mailgm.parts.ring.rules.state import bearer, find_ring, permanent_power
from mailgm.parts.variant_data import parts_used
from mailgm.rules.adjudication import Adjudication, Event
from mailgm.rules.orders import Order
from mailgm.rules.part import Part
from mailgm.rules.part_settings import read_powers, read_province
from mailgm.rules.position import Ending, Position, Unit
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


class RingEnding(Part):
    """Gives an ending the Ring's settings, and refuses a variant that has no Ring."""

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        if HiddenArtefact.name not in parts_used(variant):
            raise settings.error("use", f"{self.name} needs the part {HiddenArtefact.name}")

    @cached_property
    def ring_settings(self) -> RingSettings:
        """Look up the Ring's settings. That waits until they are needed, since the Ring may be listed later."""
        return next(part.settings for part in self.variant.parts if isinstance(part, HiddenArtefact))


@record("won-by-delivery")
class WonByDelivery(Ending):
    """The winner brought the Ring into the province."""

    province: str


class ArtefactDelivered(RingEnding):
    """Gives the game to the power whose unit takes the Ring into `province`, or is handed it there.

    Neither the master nor a power that wears the Ring for good can win in this way.
    """

    name = "artefact-delivered"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.province = read_province(variant, settings, "province")

    def ending(self, played: Adjudication) -> Ending | None:
        """Look for a delivery among the phase's events."""
        barred: list[str | None] = [self.ring_settings.master]
        # The Ring becomes permanent at the end of a turn, which is too late to spoil that turn's move.
        just_became_permanent = any(isinstance(event, RingPermanent) for event in played.events)
        if not just_became_permanent:
            barred.append(permanent_power(played.position))
        for event in played.events:
            if not isinstance(event, RingBorne | RingReceived):
                continue
            if event.province == self.province and event.power not in barred:
                return WonByDelivery(event.power, self.province)
        return None


@record("won-by-wearing")
class WonByWearing(Ending):
    """The master's champion wears the Ring."""

    champion: Unit


class ArtefactReclaimed(RingEnding):
    """Gives the game to the master when its champion wears the Ring, and has no retreat still to make."""

    name = "artefact-reclaimed"

    def ending(self, played: Adjudication) -> Ending | None:
        """Look for the Ring on the champion."""
        position = played.position
        ring = find_ring(position)
        if ring is None or not ring.worn:
            return None
        wearer = bearer(position, ring)
        if wearer and self.ring_settings.is_champion(wearer) and wearer in position.forces_of(wearer.power):
            return WonByWearing(wearer.power, wearer)
        return None


@record("champion-destroyed")
class ChampionDestroyed(Event):
    """The master's champion has left the board."""

    champion: Unit


@record("won-by-downfall")
class WonByChampionsFall(Ending):
    """The master's champion was destroyed. There may be no power left to win by it."""

    champion: Unit


class ChampionFalls(RingEnding):
    """Ends the game when the master's champion leaves the board.

    The winner is the first of the `heirs` that has a centre and no permanent wearer.
    """

    name = "champion-falls"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.heirs = read_powers(variant, settings, "heirs")

    def open(self, position: Position, seed: str) -> Position:
        """Remember the champion, so that it is missed even if the GM is the one who removes it."""
        return self._remember_champion(position)

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Remember the champion of a position that was read."""
        return self._remember_champion(position)

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        """Report the champion's destruction, or else remember where it now is."""
        champion = self._find_champion(before) or before.fact(self.name, Unit)
        if champion and self._find_champion(played.position) is None:
            return played.then(played.position, ChampionDestroyed(champion))
        return played.then(self._remember_champion(played.position))

    def ending(self, played: Adjudication) -> Ending | None:
        """End the game if the champion was destroyed in this phase."""
        for event in played.events:
            if isinstance(event, ChampionDestroyed):
                return WonByChampionsFall(self._first_heir(played.position), event.champion)
        return None

    def _first_heir(self, position: Position) -> str | None:
        for heir in self.heirs:
            if position.centers_of(heir) and heir != permanent_power(position):
                return heir
        return None

    def _remember_champion(self, position: Position) -> Position:
        return position.with_fact(self.name, self._find_champion(position))

    def _find_champion(self, position: Position) -> Unit | None:
        """Find the champion, which may be retreating or aboard a fleet."""
        retreating = [dislodgement.unit for dislodgement in position.dislodged]
        for unit in (*position.units, *retreating):
            if self.ring_settings.is_champion(unit):
                return unit
            if unit.cargo and self.ring_settings.is_champion(unit.cargo):
                return unit.cargo
        return None
