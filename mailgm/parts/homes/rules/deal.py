"""Dealing each player's home centres by lot."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from random import Random
from typing import Any

from mailgm.parts.homes.rules.json_format import centers_in_json
from mailgm.parts.variant_data import seats
from mailgm.rules.board import Terrain
from mailgm.rules.part import Part
from mailgm.rules.position import Position
from mailgm.rules.tables import Table
from mailgm.rules.variant import Power, Variant

_TRIES = 1000
_HOMES_BY_COUNTRY = 3

Hand = tuple[str, ...]
"""The homes that one player is dealt."""


class DealMethod(StrEnum):
    """Says what limits there are on the homes that one player is dealt."""

    RANDOM = "random"
    SPACED = "spaced"
    """No two of a player's homes are fewer than `spacing` moves apart, over land and sea."""
    BY_COUNTRY = "by-country"
    """Spaced, and as Anarchy IV's rule 3 has it besides."""


class Deal(Part):
    """Deals `homes` centres to each of the first `players` powers.

    The setting `countries` lists each regular country's centres, for a deal by country. The numbered rules in the
    comments are those of Anarchy IV.
    """

    name = "deal"
    options = ("deal", "players", "homes", "spacing")

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        codes = list(seats(variant))
        player_count = settings.get("players", int, len(codes))
        if not 2 <= player_count <= len(codes):
            raise settings.error("players", f"must be from 2 to {len(codes)}")
        self.players = codes[:player_count]
        self._left_out = codes[player_count:]
        self.method = settings.choice("deal", DealMethod, DealMethod.RANDOM)
        self.homes = settings.get("homes", int)
        self.spacing = settings.get("spacing", int, 3)
        self.countries = self._read_countries(settings.table("countries"))
        self._check_numbers(settings)
        self._far_enough = {center: self._far_from(center) for center in variant.board.centers}
        # One deal is made now, so that impossible settings are refused at once and not when the game starts.
        self._fallback_deal = self._search(Random("proof"))
        if not self._fallback_deal:
            advice = "Ask for less spacing, or fewer players or homes"
            raise settings.error("spacing", f"leaves no deal that {_TRIES:,} tries could find. {advice}")

    def cast(self, powers: Mapping[str, Power]) -> Mapping[str, Power]:
        """Leave out the powers for which there is no player."""
        return {code: power for code, power in powers.items() if code not in self._left_out}

    def open(self, position: Position, seed: str) -> Position:
        """Deal each player its centres, which are also its homes.

        The settings may be so tight that this seed finds no deal. The deal that proved them possible is then used.
        """
        chance = Random(f"{seed}/deal")
        hands = self._search(chance) or self._fallback_deal
        shuffled = chance.sample(hands, len(self.players))
        homes = dict(position.homes)
        centers = dict(position.centers)
        for power, hand in zip(self.players, shuffled, strict=True):
            homes[power] = hand
            for center in hand:
                centers[center] = power
        return replace(position, centers=centers, homes=homes)

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Read the key `homes`. Without it, the centres of a position in the first phase are taken as the deal."""
        homes = dict(position.homes)
        if position.phase == self.variant.calendar.first:
            for power in self.players:
                homes[power] = position.centers_of(power)
        homes.update(centers_in_json(self.variant, data, "homes"))
        return replace(position, homes=homes)

    def write_json(self, position: Position) -> dict[str, Any]:
        """Write the key `homes`."""
        by_power = {power: sorted(homes) for power, homes in sorted(position.homes.items()) if homes}
        return {"homes": by_power}

    def _read_countries(self, table: Table) -> list[frozenset[str]]:
        countries = []
        for name in table.data:
            codes = frozenset(table.texts(name))
            not_centers = codes - self.variant.board.centers
            if not_centers:
                raise table.error(name, f"{min(not_centers)} is not the code of a supply centre")
            countries.append(codes)
        return countries

    def _check_numbers(self, settings: Table) -> None:
        if self.homes < 1:
            raise settings.error("homes", "must be at least 1")
        if self.spacing < 1:
            raise settings.error("spacing", "must be at least 1")
        players = len(self.players)
        centers = len(self.variant.board.centers)
        needed = players * self.homes
        if needed > centers:
            problem = f"would take {needed} centres, {self.homes} each for {players} players, and there are {centers}"
            raise settings.error("homes", problem)
        if self.method is not DealMethod.BY_COUNTRY:
            return
        if self.homes != _HOMES_BY_COUNTRY:
            raise settings.error("homes", "takes a spaced or random deal to give a player other than three homes")
        if players > len(self.countries):
            problem = f"takes a regular country for each player, and the variant lists {len(self.countries)}"
            raise settings.error("countries", problem)

    def _far_from(self, center: str) -> frozenset[str]:
        """Find the centres that may be dealt to the same player as this one."""
        board = self.variant.board
        if self.method is DealMethod.RANDOM or self.homes == 1:
            return board.centers - {center}
        too_near = {code for code, moves in board.distances([center]).items() if moves < self.spacing}
        return board.centers - too_near

    def _search(self, chance: Random) -> list[Hand]:
        """Deal again and again until a deal keeps the rules. The list is empty if none does."""
        for _ in range(_TRIES):
            hands = self._try_deal(chance)
            if hands:
                return hands
        return []

    def _try_deal(self, chance: Random) -> list[Hand]:
        """Deal a hand to each player, or none at all if one hand can't be filled."""
        free = self.variant.board.centers
        hands = []
        for pools in self._pools(chance):
            hand = self._draw_hand(pools, free, chance)
            if not hand:
                return []
            if self.method is DealMethod.BY_COUNTRY and not self._has_coast(hand):
                return []
            free = free.difference(hand)
            hands.append(hand)
        return hands

    def _pools(self, chance: Random) -> list[Sequence[frozenset[str]]]:
        """Choose, for each player, the centres from which each home is drawn.

        The list is empty when the countries that were drawn break rule 3.
        """
        centers = self.variant.board.centers
        if self.method is not DealMethod.BY_COUNTRY:
            anywhere = [centers] * self.homes
            return [anywhere] * len(self.players)
        # Rule 3C: a country holds at most two homes, and no two players share two countries.
        drawn = chance.sample(self.countries * 2, 2 * len(self.players))
        pairs = list(zip(drawn[::2], drawn[1::2], strict=True))
        distinct_pairs = {frozenset((first, second)) for first, second in pairs if first != second}
        if len(distinct_pairs) < len(pairs):
            return []
        # Rule 3A: a player has homes in two different countries, and one neutral centre.
        neutrals = centers.difference(*self.countries)
        return [(first, second, neutrals) for first, second in pairs]

    def _draw_hand(self, pools: Sequence[frozenset[str]], free: frozenset[str], chance: Random) -> Hand:
        """Draw one free centre from each pool. The hand is empty if a pool runs out."""
        hand = []
        for pool in pools:
            choices = sorted(pool & free)
            if not choices:
                return ()
            home = chance.choice(choices)
            hand.append(home)
            # Rule 3B: the player's other homes must be far enough from this one.
            free &= self._far_enough[home]
        return tuple(sorted(hand))

    def _has_coast(self, hand: Hand) -> bool:
        """Say whether the hand has a centre on the coast, as rule 3D asks."""
        return any(self.variant.board[center].terrain is Terrain.COAST for center in hand)
