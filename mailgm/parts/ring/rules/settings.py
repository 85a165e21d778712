"""What one variant's data says of its Ring, and the draw that hides it."""

from dataclasses import dataclass
from enum import StrEnum
from hashlib import sha256

from mailgm.rules.board import Terrain
from mailgm.rules.part_settings import known_province, read_power
from mailgm.rules.position import Unit
from mailgm.rules.spelling import fold
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


class SeaRecovery(StrEnum):
    """Says who may recover a Ring that lies at sea."""

    STRONG = "strong"
    """A double or triple unit, afloat itself or aboard a fleet."""
    ANY = "any"
    NONE = "none"


_MOST_CARDS_FOR_A_PROVINCE = 1000

_SEA_RECOVERY_NAMES = {
    SeaRecovery.STRONG: ("strong", "DA or TA", "default"),
    SeaRecovery.ANY: ("any", "any fleet", "anyone"),
    SeaRecovery.NONE: ("none", "no one", "nobody", "lost"),
}


@dataclass(frozen=True)
class RingSettings:
    """Holds the settings of the part `hidden-artefact`."""

    cards: tuple[str, ...]
    """The provinces that can be drawn, in the order of their codes, each as often as it has cards."""
    master: str
    """The power that made the Ring, and wins by wearing it."""
    champion_strength: int
    """The master's unit of this strength is its champion, for whom the Ring was made."""
    only_starred_wear: bool
    bonus: int
    """What wearing the Ring adds to a unit's own strength."""
    worn_strength: int
    """The least that a wearer counts for."""
    against_master: int
    """The least that a wearer counts for against the master's units."""
    permanent_after: int
    """Turns of wearing after which it can't be taken off and counts `against_master` against all. 0 for never."""
    handing_on: bool
    put_on_between_moves: bool
    sea_recovery: SeaRecovery

    def draw(self, seed: str) -> str:
        """Choose the province where the Ring is hidden. The same seed always gives the same one."""
        digest = sha256(f"{seed}:ring".encode()).digest()
        index = int.from_bytes(digest) % len(self.cards)
        return self.cards[index]

    def is_champion(self, unit: Unit) -> bool:
        """Say whether this is the unit for which the Ring was made."""
        return unit.power == self.master and unit.strength == self.champion_strength

    def may_wear(self, unit: Unit) -> bool:
        """Say whether this unit may put on the Ring."""
        if not self.only_starred_wear:
            return True
        return unit.starred or self.is_champion(unit)

    def may_recover(self, fleet: Unit) -> bool:
        """Say whether this fleet may take a Ring that lies at sea."""
        if self.sea_recovery is not SeaRecovery.STRONG:
            return self.sea_recovery is SeaRecovery.ANY
        if fleet.cargo and fleet.cargo.strength > 1:
            return True
        return fleet.strength > 1


def read_settings(variant: Variant, settings: Table) -> RingSettings:
    """Read the Ring's settings from the variant's data."""
    return RingSettings(
        cards=_read_cards(variant, settings),
        master=read_power(variant, settings, "master"),
        champion_strength=settings.get("champion_strength", int, 3),
        only_starred_wear=settings.get("only_starred_wear", bool, False),
        bonus=settings.get("bonus", int, 0),
        worn_strength=settings.get("worn_strength", int, 0),
        against_master=settings.get("against_master", int, 0),
        permanent_after=settings.get("permanent_after", int, 0),
        handing_on=settings.get("handing_on", bool, False),
        put_on_between_moves=settings.get("put_on_between_moves", bool, False),
        sea_recovery=_read_sea_recovery(settings),
    )


def _read_cards(variant: Variant, settings: Table) -> tuple[str, ...]:
    """Give each land province of the region one card, unless the setting `cards` gives it another number."""
    region = settings.get("region", str)
    given_counts = settings.table("cards")
    provinces = variant.board.provinces
    counts = {code: 1 for code, province in provinces.items() if region in province.tags}
    for code in given_counts.data:
        known_province(variant, given_counts, code, code)
        counts[code] = given_counts.get(code, int)
    cards = []
    for code in sorted(counts):
        if provinces[code].terrain in (Terrain.LAND, Terrain.COAST):
            cards += [code] * min(counts[code], _MOST_CARDS_FOR_A_PROVINCE)
    if not cards:
        raise settings.error("region", f"no land province has the tag {region!r}")
    return tuple(cards)


def _read_sea_recovery(settings: Table) -> SeaRecovery:
    written = settings.get("ring_at_sea", str, SeaRecovery.STRONG.value)
    for recovery, names in _SEA_RECOVERY_NAMES.items():
        if any(fold(written) == fold(name) for name in names):
            return recovery
    raise settings.error("ring_at_sea", f"must be one of {', '.join(SeaRecovery)}, not {written!r}")
