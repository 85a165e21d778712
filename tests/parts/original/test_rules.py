"""The printed rules of 1958 Diplomacy, by their numbers in the rules sheet, and our rulings on each."""

import pytest

from mailgm.language.positions import write_position
from mailgm.parts import load_variant
from mailgm.rules import play
from mailgm.rules.tables import VariantError
from mailgm.variant_library import VariantLibrary
from tests.parts.original.table import Game, lists, variant

LONDON = "E: A LON, F LON, F LON"
PARIS = "F: A PAR, A PAR"


def test_the_board_and_the_opening():
    board = variant().board
    assert (len(board.provinces), len(board.seas), len(board.centers)) == (93, 24, 35)
    units = write_position(play.opening(variant(), "1"), variant())["units"]
    assert units["ENGLAND"] == ["A LON", "F LON", "F LON"]
    assert units["RUSSIA"] == ["A STP", "A STP", "F SEV", "F STP/SC"]
    assert units["TURKEY"] == ["A CON", "A CON", "F CON"]


@pytest.mark.parametrize(("armies", "winner"), [(15, "FRANCE"), (14, None)])
def test_rule_1_eighteen_units_win_and_an_army_aboard_is_one(armies, winner):
    centres = ", ".join([*sorted(variant().board.centers - {"PAR"})[:19], "PAR"])
    game = Game("F: F+A NTH" + ", A PAR" * armies, "W1901A", f"F: {centres}")
    assert game.play(F="Build A Par").answer["winner"] == winner


MOVES = {
    "2 armies come home together": ("F: A BUR, A GAS", {"F": "A Bur-Par; A Gas-Par"}, PARIS),
    "2 a fleet joins the base": ("F: F BRE, F ENC", {"F": "F Enc-Bre"}, "F: F BRE, F BRE"),
    "2 no armies pile in a base": ("F: A BRE, A GAS", {"F": "A Gas-Bre"}, None),
    "2 no fleets pile in a capital": ("I: F ROM, F TYS", {"I": "F Tys-Rom"}, None),
    "2 no pile in another's capital": ("G: A PAR, A BUR", {"G": "A Bur-Par"}, None),
    "2 no pile on the north coast": ("R: F STP/SC, F WHI", {"R": "F Whi-StP"}, None),
    "2 a pile on the south coast": ("R: F STP/SC, F NBS", {"R": "F Nbs-StP"}, "R: F STP/SC, F STP/SC"),
    "2 one leaves": (PARIS, {"F": "A Par-Bur"}, "F: A BUR, A PAR"),
    "2 one leaves as one comes": ("F: A PAR, A PAR, A GAS", {"F": "A Par-Bur; A Gas-Par"}, f"{PARIS}, A BUR"),
    "2 two for one place stand off": (PARIS, {"F": "A Par-Bur; A Par-Bur"}, None),
    "2 even with support": (f"{PARIS}, A GAS", {"F": "A Par-Bur; A Par-Bur; A Gas S A Par-Bur"}, None),
    "2 a foe keeps an army out": ("F: A PAR, A GAS | G: A BUR", {"F": "A Gas-Par", "G": "A Bur-Par"}, None),
    "2 two attacks don't add": ("F: A BUR, A GAS | G: A PAR", {"F": "A Bur-Par; A Gas-Par"}, None),
    "2 a weak move follows a strong": (
        "F: A BUR, A GAS, A BRE | G: A LOR",
        {"F": "A Bur-Par; A Gas-Par; A Bre S A Gas-Par", "G": "A Lor-Par"},
        f"{PARIS}, A BRE | G: A LOR",
    ),
    "2 an emptied capital is open": (
        f"{PARIS} | G: A LOR",
        {"F": "A Par-Bur; A Par-Gas", "G": "A Lor-Par"},
        "F: A BUR, A GAS | G: A PAR",
    ),
    "2 one that bounces defends": (
        f"{PARIS} | G: A LOR, A MAR",
        {"F": "A Par-Bur; A Par-Gas", "G": "A Lor-Par; A Mar-Gas"},
        "F: A BUR, A PAR | G: A LOR, A MAR",
    ),
    "3 a pile can be supported": (
        f"{PARIS}, A GAS | G: A BUR, A LOR",
        {"F": "A Par-Bre; A Gas S A Par", "G": "A Bur-Par; A Lor S A Bur-Par"},
        "F: A BRE, A GAS, A PAR | G: A BUR, A LOR",
    ),
    "3 whichever unit is named": (
        f"{LONDON}, A WAL | F: A YOR, F NTH",
        {"E": "A Wal S Lon", "F": "A Yor-Lon; F Nth S A Yor-Lon"},
        None,
    ),
    "3 no support for its own move": (f"{PARIS} | G: A BUR", {"F": "A Par-Bur; A Par S A Par-Bur"}, None),
    "3 one support for one unit": (
        f"{PARIS}, A GAS | G: A BUR, A MAR",
        {"F": "A Gas-Bur; A Par S A Gas-Bur; A Par S A Gas-Bur", "G": "A Mar S A Bur"},
        None,
    ),
    "3 one support from two kinds": (
        "E: A LON, F LON, A WAL | F: A YOR, A EDI",
        {"E": "A Wal-Yor; A Lon S A Wal-Yor; F Lon S A Wal-Yor", "F": "A Edi S A Yor"},
        None,
    ),
    "3 two supports for two units": (
        f"{PARIS}, A GAS, A BRE | G: A MAR, A BEL",
        {"F": "A Gas-Bur; A Bre-Fla; A Par S A Gas-Bur; A Par S A Bre-Fla", "G": "A Mar-Bur; A Bel-Fla"},
        f"{PARIS}, A BUR, A FLA | G: A MAR, A BEL",
    ),
    "3 an attack cuts them all": (
        f"{PARIS}, A GAS | G: A MAR, A LOR",
        {"F": "A Gas-Bur; A Par S A Gas-Bur; A Par S A Gas-Bur", "G": "A Mar-Bur; A Lor-Par"},
        None,
    ),
    "4 a fleet bars an army": ("E: F LON, A YOR", {"E": "A Yor-Lon"}, None),
    "4 even beside other armies": ("E: F LON, A LON, A YOR", {"E": "A Yor-Lon"}, None),
    "4 an army bars a fleet": ("E: A LON, F LON, F NTH", {"E": "F Nth-Lon"}, None),
    "4 unless it has left": ("E: A LON, F LON, F NTH", {"E": "F Nth-Lon; A Lon-Yor"}, "E: A YOR, F LON, F LON"),
    "4 or is aboard": ("E: F+A LON, F NTH", {"E": "F Nth-Lon"}, "E: F+A LON, F LON"),
    "4 both kinds stand off": ("E: A YOR, F NTH", {"E": "A Yor-Lon; F Nth-Lon"}, None),
    "7 no convoy": ("E: A YOR, F NTH", {"E": "A Yor-Bel; F Nth C A Yor-Bel"}, None),
    "7 no boarding unordered": (LONDON, {"E": "F Lon-Nth"}, "E: A LON, F LON, F NTH"),
    "7 boarding and staying": (LONDON, {"E": "A Lon B"}, "E: F+A LON, F LON"),
    "7 aboard though stood off": (
        f"{LONDON} | G: F HOL",
        {"E": "A Lon B F Lon; F Lon-Nth", "G": "F Hol-Nth"},
        "E: F+A LON, F LON | G: F HOL",
    ),
    "7 one army to a fleet": ("T: A CON, A CON, F CON", {"T": "A Con B; A Con B; F Con-Bla"}, "T: A CON, F+A BLA"),
    "7 no boarding at sea": ("E: A YOR, F NTH", {"E": "A Yor boards F Nth"}, None),
    "7 no foreign fleet": ("E: A YOR | F: F LON", {"E": "A Yor boards F Lon"}, None),
    "7 a fleet is no welcome guest": ("E: A YOR, F NTH", {"E": "F Nth-Yor"}, None),
    "7 the fleet has sailed": ("E: A YOR, F LON", {"E": "A Yor-Lon B; F Lon-Nth"}, "E: A LON, F NTH"),
    "7 a foe spoils the meeting": ("E: A YOR, F NTH | F: A EDI", {"E": "F Nth-Yor; A Yor B", "F": "A Edi-Yor"}, None),
    "7 a fleet fetches from a pile": ("I: A ROM, A ROM, F NAP", {"I": "F Nap-Rom B; A Rom B"}, "I: A ROM, F+A ROM"),
    "7 an army walks from a pile": (f"{PARIS}, F BRE", {"F": "A Par-Bre; A Par B F Bre"}, "F: A PAR, F+A BRE"),
    "8 the pair sails in": ("E: F+A NTH", {"E": "F Nth-Bel"}, "E: F+A BEL"),
    "8 with strength 1": ("E: F+A NTH | F: A BEL", {"E": "F+A Nth-Bel"}, None),
    "8 no landing from the sea": ("E: F+A NTH", {"E": "A Nth-Bel"}, None),
    "8 nor on arrival": ("E: F+A NTH", {"E": "A/F Nth-Bel; A disembarks"}, "E: F+A BEL"),
    "8 the army walks off": ("E: F+A BEL", {"E": "A Bel-Col"}, "E: A COL, F BEL"),
    "8 the fleet leaves it": ("E: F+A BEL", {"E": "A Bel disembarks; F Bel-Nth"}, "E: A BEL, F NTH"),
    "8 as when it holds": ("E: F+A BEL", {"E": "A Bel H; F Bel-Nth"}, "E: A BEL, F NTH"),
    "8 or sails on with it": ("E: F+A BEL", {"E": "F Bel-Nth"}, "E: F+A NTH"),
    "8 both leave": ("E: F+A BEL", {"E": "A Bel-Col; F Bel-Nth"}, "E: A COL, F NTH"),
    "8 only the fleet gets away": (
        "E: F+A BEL | G: A COL",
        {"E": "A Bel-Col; F Bel-Nth"},
        "E: A BEL, F NTH | G: A COL",
    ),
    "8 neither tries": ("E: F+A BEL", {"E": "A Bel lands"}, None),
    "8 the army is stood off": ("E: F+A BEL | G: A COL", {"E": "A Bel-Col"}, None),
    "8 the fleet is stood off": ("E: F+A BEL | G: F NTH", {"E": "A Bel lands; F Bel-Nth"}, None),
    "8 a landing is supported": (
        "E: F+A BEL, A HOL | G: A KIE",
        {"E": "A Bel-Col; A Hol S A Bel-Col", "G": "A Kie-Col"},
        "E: A COL, A HOL, F BEL | G: A KIE",
    ),
    "8 the empty fleet is F": ("E: F+A LON, F LON", {"E": "F Lon-Nth"}, "E: F+A LON, F NTH"),
    "8 the loaded one is F+A": ("E: F+A LON, F LON", {"E": "F Lon-Yor; F+A Lon-Nth"}, "E: F+A NTH, F YOR"),
    "9 the crawl": ("F: F SPA/SC, F POR", {"F": "F Spa/sc-Por; F Por-Spa/nc"}, "F: F SPA/NC, F POR"),
    "9 between powers": ("T: F CON | R: F BUL/EC", {"T": "F Con-Bul/sc", "R": "F Bul-Con"}, "T: F BUL/SC | R: F CON"),
    "9 not by one coast": ("F: F SPA/SC | E: F POR", {"F": "F Spa/sc-Por", "E": "F Por-Spa/sc"}, None),
}


@pytest.mark.parametrize("name", MOVES)
def test_a_season_of_moves(name):
    units, orders, after = MOVES[name]
    Game(units).play(**orders).shows(after or units)


def besieged():
    game = Game(f"{PARIS} | G: A BUR, A LOR")
    return game.play(F="A Par S A Par; A Par H", G="A Bur-Par; A Lor S A Bur-Par").shows("G: A PAR, A LOR", PARIS)


def test_rule_3_a_pile_defends_as_one_and_retreats_unit_by_unit():
    besieged().play(F="A Par-Gas; A Par R Bre").shows("F: A BRE, A GAS | G: A PAR, A LOR")
    besieged().play(F="A Par-Gas; A Par-Gas").shows("G: A PAR, A LOR")
    besieged().play(F="A Par-Gas").shows("F: A GAS | G: A PAR, A LOR")
    besieged().play(F="A Par disbands; A Par-Gas").shows("F: A GAS | G: A PAR, A LOR")


def test_a_unit_that_gets_out_is_not_dislodged_with_its_pile():
    game = Game(f"{PARIS} | G: A BUR, A LOR").play(F="A Par-Gas; A Par-Bur", G="A Bur-Par; A Lor S A Bur-Par")
    game.shows("F: A GAS | G: A PAR, A LOR", "F: A PAR")


def test_units_retreat_into_their_own_pile():
    game = Game("F: A PAR | G: A MAR", "S1901R", dislodged=lists("F: A BUR, A GAS"))
    game.play(F="A Bur-Par; A Gas-Par").shows(f"{PARIS}, A PAR | G: A MAR")
    game = Game("E: F LON, A YOR | F: A EDI, A LPL").play(F="A Edi-Yor; A Lpl S A Edi-Yor")
    assert [str(place) for place in game.position.dislodged[0].retreats] == ["WAL"]


@pytest.mark.parametrize("order", ["F Bel H", "A Bel-Col", "A Bel lands; F Bel-Fla"])
def test_a_dislodged_pair_retreats_together(order):
    game = Game("E: F+A BEL | G: A COL, A HOL, A FLA").play(E=order, G="A Hol-Bel; A Col S A Hol-Bel")
    game.shows("G: A BEL, A COL, A FLA", "E: F+A BEL")
    game.play(E="F Bel-Nth").shows("E: F+A NTH | G: A BEL, A COL, A FLA")


def test_rule_9_a_fleet_retreats_by_the_other_coast():
    game = Game("F: F SPA/SC, F CSV | E: F POR").play(F="F Spa/sc-Por; F Csv S F Spa-Por")
    assert [str(place) for place in game.position.dislodged[0].retreats] == ["FNT", "SPA/NC"]


FRANCE = "F: PAR, BRE, MAR, SPA, POR"
NO_PARIS = "F: BRE, MAR, SPA, POR | G: PAR"
WINTERS = {
    "5 any number": ("F: A PAR", FRANCE, "Build A Par; A Par B; Build F Bre; B F Bre", f"{PARIS}, A PAR, F BRE, F BRE"),
    "5 no more than are due": (f"{PARIS}, F+A NTH", FRANCE, "Build A Par; Build A Par", f"{PARIS}, A PAR, F+A NTH"),
    "5 by number": ("F: A PAR", FRANCE, "Build two armies in Paris; Build 2 F Bre", f"{PARIS}, A PAR, F BRE, F BRE"),
    "removed by number": (f"{PARIS}, F NTH", "F: PAR", "Remove 2 A Par", "F: F NTH"),
    "5 nowhere else": ("F: A PAR", FRANCE, "Build A Mar; Build F Mar; Build A Bre; Build F Par", "F: A PAR"),
    "4 an army bars no build": ("F: A BRE", FRANCE, "Build F Bre", "F: A BRE, F BRE"),
    "6 no base": ("F: A PAR", "F: PAR, MAR | E: BRE", "Build F Bre; Build F Mar", "F: A PAR"),
    "6 a new capital": ("F: A MAR", NO_PARIS, "Build A Mar; Capital Mar; Build A Bre", "F: A MAR, A MAR"),
    "6 named by a build": ("F: A SPA", NO_PARIS, "Build A Bre; Build A Mar; Build F Bre", "F: A BRE, F BRE, A SPA"),
    "6 only a home": ("F: A MAR", NO_PARIS, "Capital Spa; Build A Spa; Build A Par", "F: A MAR"),
    "6 only when lost": ("F: A PAR", FRANCE, "Capital Mar; Build A Mar", "F: A PAR"),
    "one of a pile is removed": (f"{PARIS}, F BRE", "F: PAR, BRE", "Remove A Par", "F: A PAR, F BRE"),
    "two are": (f"{PARIS}, A PAR", "F: PAR", "Remove A Par; Remove A Par", "F: A PAR"),
    "by default too": (f"{PARIS}, A PAR", "F: PAR", "Remove A Mar", "F: A PAR"),
    "the kind that is named": ("F: A BRE, F BRE, F+A BRE", "F: PAR, BRE, MAR", "Remove F Bre", "F: A BRE, F+A BRE"),
    "an army from aboard": ("F: F+A NTH", "F: PAR", "Remove A Nth", "F: F NTH"),
}


@pytest.mark.parametrize("name", WINTERS)
def test_a_winter(name):
    units, centres, orders, after = WINTERS[name]
    Game(units, "W1901A", centres).play(F=orders).shows(after)


def test_rule_5_russia_builds_on_the_south_coast_or_in_sevastopol():
    game = Game("R: A STP", "W1901A").play(R="Build F StP/nc; Build F StP; Build F Sev; Build A Mos")
    game.shows("R: A STP, F STP/SC, F SEV")


def test_rule_6_the_old_capital_takes_over_again():
    game = Game("F: A MAR, A GAS, A BUR", "F1901M", NO_PARIS)
    game.play(F="Marseilles is my new capital; A Gas-Mar; A Bur-Par").shows("F: A MAR, A MAR, A PAR")
    assert game.answer["capitals"]["FRANCE"] == "PAR"
    game.play(F="Build A Mar; Build A Par").shows("F: A MAR, A MAR, A PAR, A PAR")


def test_a_named_capital_goes_through_json():
    game = Game("F: A MAR, A GAS", "S1902M", NO_PARIS).play(F="Capital Mar")
    assert game.answer["capitals"]["FRANCE"] == "MAR"
    again = Game("F: A MAR, A GAS", "F1902M", NO_PARIS, capitals=game.answer["capitals"])
    again.play(F="A Gas-Mar").shows("F: A MAR, A MAR")


@pytest.mark.parametrize("units", ["F: A BUR, A BUR", "F: A PAR | G: A PAR", "F: F MAR, F MAR", "G: A PAR, A PAR"])
def test_a_pile_that_could_never_arise_is_refused(units):
    with pytest.raises(ValueError, match="too many units"):
        Game(units)


def regular_with(*names):
    data = VariantLibrary().by_id("standard").data
    return load_variant({**data, "parts": [*data["parts"], *({"use": name} for name in names)]})


def test_any_variant_can_choose_the_parts():
    game = Game("E: A LON, A LON, A WAL, F NTH", rules=regular_with("piles"))
    game.play(E="A Lon H; A Lon-Bel; F Nth C A Lon-Bel; A Wal-Lon").shows("E: A BEL, A LON, A LON, F NTH")
    game = Game("E: A WAL, F LON", rules=regular_with("boarding"))
    game.play(E="A Wal boards F Lon").shows("E: F+A LON")
    game = Game("F: F SPA/SC, F POR", rules=regular_with("coastal-crawl"))
    game.play(F="F Spa/sc-Por; F Por-Spa/nc").shows("F: F SPA/NC, F POR")
    with pytest.raises(VariantError, match="together with carried-armies"):
        regular_with("piles", "carried-armies")
