"""The deal: Anarchy IV's rule 3, Miller's two games, and the GM's options."""

import json
import os
import subprocess
import sys
from collections import Counter
from itertools import combinations

import pytest

from mailgm.rules import play
from mailgm.rules.tables import VariantError
from tests.parts.anarchy.cases import LIBRARY, answer, dealt_with

STANDARD = LIBRARY.by_id("standard")
BOARD = STANDARD.board
COUNTRY = {home: code for code, power in STANDARD.powers.items() for home in power.homes}


def deals(variant, count=200):
    variant = LIBRARY.by_id(variant) if isinstance(variant, str) else variant
    openings = [play.opening(variant, str(seed)) for seed in range(count)]
    return [[each.centers_of(power) for power in variant.played_powers] for each in openings]


def within_two(one, other):
    return other in BOARD[one].borders or any(other in BOARD[step].borders for step in BOARD[one].borders)


def crowded(hand):
    return any(within_two(*pair) for pair in combinations(hand, 2))


def countries(hand):
    return frozenset(COUNTRY[center] for center in hand if center in COUNTRY)


FOURS = deals("anarchy-4")
HANDS = [hand for deal in FOURS for hand in deal]


@pytest.mark.parametrize(
    ("variant", "players", "each"), [("anarchy-1", 34, 1), ("anarchy-2", 17, 2), ("anarchy-4", 7, 3)]
)
def test_the_board_the_rulebook_and_the_players(variant, players, each):
    chosen, start = LIBRARY.by_id(variant), answer(variant, seed=7)["start"]
    assert (chosen.board.provinces, chosen.rulebook.name) == (BOARD.provinces, "1971")
    assert not chosen.powers.keys() & STANDARD.powers.keys()
    assert (start["phase"], start["units"]) == ("W1900A", {})
    assert [len(hand) for hand in start["centers"].values()] == [each] * players


def test_3a_two_different_countries_and_a_neutral():
    assert {(len(countries(hand)), sum(center not in COUNTRY for center in hand)) for hand in HANDS} == {(2, 1)}


def test_3b_no_homes_within_two_spaces():
    assert within_two("LON", "BEL")
    assert not any(map(crowded, HANDS))


def test_3c_two_homes_in_each_country_and_no_two_players_meet_twice():
    for deal in FOURS:
        assert Counter(country for hand in deal for country in countries(hand)) == dict.fromkeys(STANDARD.powers, 2)
        assert len({countries(hand) for hand in deal}) == 7


def test_3d_everyone_has_a_coast():
    assert all(any(BOARD[center].fleet for center in hand) for hand in HANDS)


def test_any_centre_can_be_dealt_to_the_first_seat_or_the_last():
    assert {c for deal in FOURS for c in deal[0]} == {c for deal in FOURS for c in deal[-1]} == BOARD.centers


def test_anarchy_2_deals_every_centre_in_pairs_three_moves_apart():
    for deal in deals("anarchy-2"):
        assert sorted(center for hand in deal for center in hand) == sorted(BOARD.centers)
        assert not any(map(crowded, deal))


@pytest.mark.parametrize("variant", ["anarchy-1", "anarchy-2", "anarchy-4"])
def test_each_seed_has_its_own_deal(variant):
    assert len({tuple(deal) for deal in deals(variant, 20)}) == 20


def test_the_seed_alone_decides_the_deal():
    case = json.dumps({"variant": "anarchy-4", "seed": 5})
    elsewhere = subprocess.run(
        [sys.executable, "-m", "mailgm", "adjudicate"],
        input=case,
        text=True,
        capture_output=True,
        check=True,
        env={**os.environ, "PYTHONHASHSEED": "1"},
    )
    assert json.loads(elsewhere.stdout) == answer("anarchy-4", seed=5)


def test_a_random_deal_keeps_no_guideline():
    hands = [hand for deal in deals(dealt_with("anarchy-4", deal="random"), 30) for hand in deal]
    assert {len(hand) for hand in hands} == {3}
    assert any(map(crowded, hands))
    assert {len(countries(hand)) for hand in hands} == {0, 1, 2, 3}


@pytest.mark.parametrize("players", range(2, 7))
def test_fewer_players_keep_the_guidelines(players):
    for deal in deals(dealt_with("anarchy-4", players=players), 20):
        assert [len(countries(hand)) for hand in deal] == [2] * players
        assert len({countries(hand) for hand in deal}) == players
        assert max(Counter(country for hand in deal for country in countries(hand)).values()) <= 2
        assert not any(map(crowded, deal))


def test_terms_that_are_barely_possible_give_every_seed_a_deal():
    for deal in deals(dealt_with("anarchy-2", spacing=5), 5):
        assert len(deal) == 17
        assert all(BOARD.distances([one])[other] >= 5 for one, other in deal)


@pytest.mark.parametrize(
    ("variant", "options", "why"),
    [
        ("anarchy-4", {"players": 8}, "from 2 to 7"),
        ("anarchy-4", {"players": 1}, "from 2 to 7"),
        ("anarchy-4", {"homes": 4}, "takes a spaced or random deal"),
        ("anarchy-4", {"homes": 5, "deal": "random"}, "would take 35 centres"),
        ("anarchy-4", {"spacing": 9}, "leaves no deal"),
        ("anarchy-4", {"deal": "fair"}, "must be one of random, spaced, by-country"),
        ("anarchy-4", {"countries": {"France": ["BUR"]}}, "BUR is not the code of a supply centre"),
        ("anarchy-2", {"spacing": 999_999}, "leaves no deal"),
        ("anarchy-2", {"homes": 0}, "at least 1"),
        ("anarchy-2", {"homes": 3, "players": 5, "deal": "by-country"}, "the variant lists 0"),
        ("anarchy-1", {"homes": "two"}, "a whole number"),
    ],
)
def test_an_impossible_deal_is_refused(variant, options, why):
    with pytest.raises(VariantError, match=why):
        dealt_with(variant, **options)


def test_a_case_that_gives_the_opening_centres_gives_the_homes():
    for variant in ("anarchy-2", "anarchy-4"):
        assert answer(variant, centers={"Avocet": ["Paris", "Mos"]})["start"]["homes"] == {"AVOCET": ["MOS", "PAR"]}


@pytest.mark.parametrize(
    ("homes", "why"),
    [({"AVOCET": ["Bur"]}, "not a supply centre"), ({"FRANCE": ["Par"]}, "no power"), (["Par"], "must be a table")],
)
def test_bad_homes_in_a_case_are_an_error(homes, why):
    assert why in answer("anarchy-4", homes=homes)["error"]
