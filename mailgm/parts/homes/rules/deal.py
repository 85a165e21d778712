"""Dealing each player's home centres by lot."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from random import Random
from typing import Any

from mailgm.rules.board import Terrain
from mailgm.rules.part import Part
from mailgm.rules.part_settings import power_in_json
from mailgm.rules.position import Position
from mailgm.rules.tables import Table
from mailgm.rules.variant import Power, Variant

_TRIES = 1000
_HOMES_BY_COUNTRY = 3

Hand = tuple[str, ...]


class Method(StrEnum):
    RANDOM = "random"
    SPACED = "spaced"
    """No two of a player's homes are fewer than `spacing` moves apart, over land and sea."""
    BY_COUNTRY = "by-country"
    """Spaced, and as Anarchy IV's rule 3 has it besides."""


class Deal(Part):
    """Each of the first `players` powers gets `homes` centres. `countries` lists each regular country's centres."""

    name = "deal"
    options = ("deal", "players", "homes", "spacing")

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        powers = Table(variant.data).table("powers").tables()
        seats = [code for code, power in powers if power.get("played", bool, True)]
        players = settings.get("players", int, len(seats))
        if not 2 <= players <= len(seats):
            raise settings.error("players", f"must be from 2 to {len(seats)}")
        self.players, self._left_out = seats[:players], seats[players:]
        self.method = settings.choice("deal", Method, Method.RANDOM)
        self.homes, self.spacing = settings.get("homes", int), settings.get("spacing", int, 3)
        self.countries = self._read_countries(settings.table("countries"))
        self._check_numbers(settings)
        self._allowed = {center: self._far_from(center) for center in variant.board.centers}
        self._proof = self._search(Random("proof"))
        if not self._proof:
            problem = (
                f"leaves no deal that {_TRIES:,} tries could find. Ask for less spacing, or fewer players or homes"
            )
            raise settings.error("spacing", problem)

    def cast(self, powers: Mapping[str, Power]) -> Mapping[str, Power]:
        return {code: power for code, power in powers.items() if code not in self._left_out}

    def open(self, position: Position, seed: str) -> Position:
        """Where the terms are so tight that this seed finds no deal, the one that proved them possible is used."""
        lots = Random(f"{seed}/deal")
        hands = lots.sample(self._search(lots) or self._proof, len(self.players))
        homes = dict(zip(self.players, hands, strict=True))
        centers = {center: power for power, hand in homes.items() for center in hand}
        return replace(position, centers={**position.centers, **centers}, homes={**position.homes, **homes})

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """In the first phase, the centres that a position gives are the deal. `homes` overrules either."""
        homes = dict(position.homes)
        if position.phase == self.variant.calendar.first:
            homes |= {power: position.centers_of(power) for power in self.players}
        return replace(position, homes=homes | centers_in_json(self.variant, data, "homes"))

    def write_json(self, position: Position) -> dict[str, Any]:
        return {"homes": {power: sorted(homes) for power, homes in sorted(position.homes.items()) if homes}}

    def _read_countries(self, table: Table) -> list[frozenset[str]]:
        for name in table.data:
            for code in sorted(set(table.texts(name)) - self.variant.board.centers):
                raise table.error(name, f"{code} is not the code of a supply centre")
        return [frozenset(table.texts(name)) for name in table.data]

    def _check_numbers(self, settings: Table) -> None:
        players, centers = len(self.players), len(self.variant.board.centers)
        for key, value in (("homes", self.homes), ("spacing", self.spacing)):
            if value < 1:
                raise settings.error(key, "must be at least 1")
        if (needed := players * self.homes) > centers:
            problem = f"would take {needed} centres, {self.homes} each for {players} players, and there are {centers}"
            raise settings.error("homes", problem)
        if self.method is Method.BY_COUNTRY and self.homes != _HOMES_BY_COUNTRY:
            raise settings.error("homes", "takes a spaced or random deal to give a player other than three homes")
        if self.method is Method.BY_COUNTRY and players > len(self.countries):
            problem = f"takes a regular country for each player, and the variant lists {len(self.countries)}"
            raise settings.error("countries", problem)

    def _far_from(self, center: str) -> frozenset[str]:
        board = self.variant.board
        if self.method is Method.RANDOM or self.homes == 1:
            return board.centers - {center}
        return board.centers - {code for code, moves in board.distances([center]).items() if moves < self.spacing}

    def _search(self, lots: Random) -> list[Hand]:
        return next(filter(None, (self._try(lots) for _ in range(_TRIES))), [])

    def _try(self, lots: Random) -> list[Hand]:
        """A hand for each player, or none at all at the first that can't be filled."""
        free, hands = self.variant.board.centers, []
        for pools in self._pools(lots):
            hand = self._draw(pools, free, lots)
            if not hand or (self.method is Method.BY_COUNTRY and not self._has_coast(hand)):
                return []
            free = free.difference(hand)
            hands.append(hand)
        return hands

    def _pools(self, lots: Random) -> list[Sequence[frozenset[str]]]:
        """For each player, the centres from which each home is drawn. It is empty when the lots break rule 3."""
        centers = self.variant.board.centers
        if self.method is not Method.BY_COUNTRY:
            return [[centers] * self.homes] * len(self.players)
        # 3C: a country holds two homes, and no two players share two countries.
        places = lots.sample(self.countries * 2, 2 * len(self.players))
        pairs = list(zip(places[::2], places[1::2], strict=True))
        if len({frozenset(pair) for pair in pairs if pair[0] != pair[1]}) < len(pairs):
            return []
        # 3A: two different countries, and a neutral.
        return [(*pair, centers.difference(*self.countries)) for pair in pairs]

    def _draw(self, pools: Sequence[frozenset[str]], free: frozenset[str], lots: Random) -> Hand:
        hand: list[str] = []
        for pool in pools:
            if not pool & free:
                return ()
            hand.append(lots.choice(sorted(pool & free)))
            free &= self._allowed[hand[-1]]  # 3B
        return tuple(sorted(hand))

    def _has_coast(self, hand: Hand) -> bool:
        """Rule 3D."""
        return any(self.variant.board[center].terrain is Terrain.COAST for center in hand)


def centers_in_json(variant: Variant, data: Mapping[str, Any], key: str) -> dict[str, tuple[str, ...]]:
    """A key of a position in JSON that lists some centres for each power. Raises ValueError."""
    table, lists = Table(data).table(key), {}
    for name in table.data:
        codes = tuple(dict.fromkeys(variant.board.place(text).province for text in table.texts(name)))
        for code in sorted(set(codes) - variant.board.centers):
            raise table.error(name, f"{variant.board.name(code)} is not a supply centre")
        lists[power_in_json(variant, key, name)] = codes
    return lists
