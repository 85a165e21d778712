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


class Salvage(StrEnum):
    """Who recovers a Ring that lies at sea."""

    STRONG = "strong"
    """A double or triple unit, afloat itself or aboard a fleet."""
    ANY = "any"
    NONE = "none"


_SALVAGE_NAMES = {
    Salvage.STRONG: ("strong", "DA or TA", "default"),
    Salvage.ANY: ("any", "any fleet", "anyone"),
    Salvage.NONE: ("none", "no one", "nobody", "lost"),
}


@dataclass(frozen=True)
class Lore:
    cards: tuple[str, ...]
    """The provinces that can be drawn, in the order of their codes, each as often as it has cards."""
    master: str
    champion_strength: int
    """The master's unit of this strength is its champion, for whom the Ring was made."""
    only_starred_wear: bool
    bonus: int
    worn_strength: int
    against_master: int
    permanent_after: int
    """Turns of wearing after which it can't be taken off and counts `against_master` against all. 0 for never."""
    handing_on: bool
    put_on_between_moves: bool
    salvage: Salvage

    def draw(self, seed: str) -> str:
        return self.cards[int.from_bytes(sha256(f"{seed}:ring".encode()).digest()) % len(self.cards)]

    def is_champion(self, unit: Unit) -> bool:
        return (unit.power, unit.strength) == (self.master, self.champion_strength)

    def may_wear(self, unit: Unit) -> bool:
        return unit.starred or self.is_champion(unit) or not self.only_starred_wear

    def salvages(self, fleet: Unit) -> bool:
        strong = max(fleet.strength, (fleet.cargo or fleet).strength) > 1
        return self.salvage is Salvage.ANY or (self.salvage is Salvage.STRONG and strong)


def read_lore(variant: Variant, settings: Table) -> Lore:
    return Lore(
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
        salvage=_read_salvage(settings),
    )


def _read_cards(variant: Variant, settings: Table) -> tuple[str, ...]:
    region, extra = settings.get("region", str), settings.table("cards")
    provinces = variant.board.provinces
    counts = {code: 1 for code, province in provinces.items() if region in province.tags}
    counts |= {known_province(variant, extra, code, code): extra.get(code, int) for code in extra.data}
    ashore = (code for code in sorted(counts) if provinces[code].terrain in (Terrain.LAND, Terrain.COAST))
    cards = tuple(code for code in ashore for _ in range(min(counts[code], 1000)))
    if not cards:
        raise settings.error("region", f"no land province has the tag {region!r}")
    return cards


def _read_salvage(settings: Table) -> Salvage:
    said = settings.get("ring_at_sea", str, Salvage.STRONG.value)
    for salvage, names in _SALVAGE_NAMES.items():
        if fold(said) in map(fold, names):
            return salvage
    raise settings.error("ring_at_sea", f"must be one of {', '.join(Salvage)}, not {said!r}")
