"""The two Middle-earth boards: what the rules need of them, and that each drawing shows exactly its board."""

import functools
import json
import re
import tomllib
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest
import shapely

VARIANTS = Path(__file__).resolve().parents[2] / "variants"
both = pytest.mark.parametrize("variant", ["mordor", "third-age"])

HOMES = {
    "mordor": {
        "Arnor": "Imladris, Shire, Amon Sul",
        "Gondor": "Minas Tirith, Lebennin, Dol Amroth",
        "Mordor": "Barad-Dur, Udun, Minas Morgul, Isengard, Moria, Angmar, Dol Guldur",
        "Rhovanion": "Northern Wilderlands, Wilderlands, Esgaroth",
        "Rohan": "Fangorn, Edoras, Eastfold",
    },
    "third-age": {
        "Eriador": "The Shire, Evendim, Lhun",
        "Gondor": "Minas Tirith, Cair Andros, Lamedon",
        "Mordor": "Barad-Dur, Udun, Minas Morgul, Moria, Mountains of Shadow, Carnen, Angmar, Dol Guldur, Isengard",
        "Rhovanion": "The Lonely Mountain, Grey Mountains, Southern Mirkwood, Anduin",
        "Rohan": "West Emnet, Edoras, Eastfold",
        "Umbar": "Havens of Umbar, Harad, City of the Corsairs",
    },
}
NEEDED_BORDERS = {
    "mordor": {
        "Forochel": "Imladris, Shire",
        "Amon Sul": "Brandywine",
        "Minas Tirith": "Poros",
        "Lebennin": "Anorien, Dol Amroth",
        "Udun": "Barad-Dur, Dead Marshes",
        "Minas Morgul": "Henneth Annun",
        "Isengard": "West Emnet, Fangorn, Edoras",
        "Moria": "Gladden",
        "Grey Mountains": "Angmar, Esgaroth",
        "Dol Guldur": "Wilderlands, Northern Wilderlands",
        "Wilderlands": "Brown Lands",
    },
    "third-age": {
        "Lhun": "Ice Bay of Forochel, Evendim",
        "Evendim": "The Shire, Arnor",
        "Arnor": "Ice Bay of Forochel, Angmar, Ettenmoors",
        "Rivendell": "Ettenmoors, Misty Mountains",
        "Lorien": "Moria, Gladden Fields, Anduin",
        "West Emnet": "Isengard, Gap of Rohan, Edoras, Eastfold",
        "Gap of Rohan": "Isengard, Edoras",
        "Minas Tirith": "Cair Andros, Anorien, Osgiliath, Lebennin",
        "Barad-Dur": "Udun, Gorgoroth",
    },
}
# A double army that could strike at these homes within two moves would tip a front that is otherwise even.
SHELTERED_HOMES = {
    "mordor": {"Moria": ["Rhovanion", "Rohan"], "Udun": ["Rhovanion", "Rohan", "Gondor"]},
    "third-age": {"Moria": ["Eriador"], "Udun": ["Rhovanion", "Rohan", "Gondor"]},
}


@functools.cache
def board(variant):
    return tomllib.loads((VARIANTS / variant / "board.toml").read_text(encoding="utf-8"))["provinces"]


@functools.cache
def drawing(variant):
    return json.loads((VARIANTS / variant / "drawing.json").read_text(encoding="utf-8"))


@functools.cache
def shapes(variant):
    return {
        code: functools.reduce(shapely.symmetric_difference, map(shapely.Polygon, drawn["shapes"]))
        for code, drawn in drawing(variant)["provinces"].items()
    }


def playable(variant):
    return {code: province for code, province in board(variant).items() if province["kind"] != "impassable"}


def codes(variant, names):
    by_name = {province["name"]: code for code, province in board(variant).items()}
    return {by_name[name] for name in names.split(", ")}


def named(variant, name):
    (code,) = codes(variant, name)
    return board(variant)[code]


def borders(variant, *ways):
    return {(code, other) for code, entry in board(variant).items() for way in ways for other in entry.get(way, [])}


def within(variant, start, moves, way="army"):
    reached = set(start)
    for _ in range(moves):
        reached |= {other for code in reached for other in board(variant)[code].get(way, [])}
    return reached


def of_kind(variant, *kinds):
    return {code for code, province in board(variant).items() if province["kind"] in kinds}


def centres(variant):
    return {code for code, province in board(variant).items() if province.get("center")}


def neutral_centres(variant):
    return centres(variant) - codes(variant, ", ".join(HOMES[variant].values()))


@pytest.mark.parametrize(("variant", "provinces", "supply"), [("mordor", 60, 33), ("third-age", 79, 43)])
def test_counts(variant, provinces, supply):
    assert (len(playable(variant)), len(centres(variant))) == (provinces, supply)


@both
@pytest.mark.parametrize(("way", "kinds"), [("army", ("land", "coast")), ("fleet", ("sea", "coast"))])
def test_borders_run_both_ways_and_connect_everything(variant, way, kinds):
    pairs, ground = borders(variant, way), of_kind(variant, *kinds)
    assert pairs == {(other, code) for code, other in pairs}
    assert within(variant, [min(ground)], len(ground), way) == ground


@both
def test_the_rules_have_their_borders(variant):
    needed = {
        (code, other)
        for name, others in NEEDED_BORDERS[variant].items()
        for code in codes(variant, name)
        for other in codes(variant, others)
    }
    assert needed <= borders(variant, "army", "fleet")


def test_eastfold_does_not_border_isengard():
    assert not codes("mordor", "Isengard") & set(named("mordor", "Eastfold")["army"])


@pytest.mark.parametrize(
    ("variant", "kind", "names"),
    [
        ("mordor", "coast", "Poros"),
        ("third-age", "coast", "Lhun, Arnor, City of the Corsairs, Havens of Umbar, Lamedon"),
        ("third-age", "sea", "Ice Bay of Forochel, Tolfalas"),
        ("third-age", "land", "Blue Mountains, Rauros, Mouths of Entwash"),
        ("third-age", "impassable", "Sea of Rhun, Sea of Nurnen"),
    ],
)
def test_kinds(variant, kind, names):
    assert codes(variant, names) <= of_kind(variant, kind)


@both
def test_no_spelling_names_two_provinces_or_a_printed_typo(variant):
    spellings = Counter(
        spelling
        for code, province in board(variant).items()
        for spelling in {
            re.sub(r"^the |\W", "", text.lower()) for text in [code, province["name"], *province.get("aliases", [])]
        }
    )
    assert max(spellings.values()) == 1
    assert not [spelling for spelling in spellings if re.search("isengrad|emmet", spelling)]


def test_the_printed_abbreviations_work():
    printed = (
        "BM=Blue Mountains,Ang=Angmar,Car=Carnen,Ett=Ettenmoors,Riv=Rivendell,DG=Dol Guldur,MM=Misty Mountains,"
        "GF=Gladden Fields,Mor=Moria,Lor=Lorien,Rau=Rauros,Iseng=Isengard,Gap=Gap of Rohan,ME=Mouths of Entwash"
    )
    for short, name in (pair.split("=") for pair in printed.split(",")):
        assert short.upper() in codes("third-age", name) or short in named("third-age", name)["aliases"]


@both
def test_the_opening_units_stand_on_their_homes(variant):
    expected = {power: codes(variant, names) for power, names in HOMES[variant].items()}
    assert set().union(*expected.values()) <= centres(variant)
    path = VARIANTS / variant / "variant.toml"
    powers = [each for each in tomllib.loads(path.read_text("utf-8"))["powers"].values() if each.get("played", True)]
    assert {power["name"]: set(power["homes"]) for power in powers} == expected
    for power in powers:
        assert sorted(unit.split()[1] for unit in power["units"]) == sorted(power["homes"])


def test_the_neutral_armies_stand_on_neutral_centres():
    assert codes("third-age", "Lorien, Rivendell") <= neutral_centres("third-age")


@both
def test_every_power_can_reach_two_neutral_centres_in_the_first_year(variant):
    for power, homes in HOMES[variant].items():
        assert len(within(variant, codes(variant, homes), 2) & neutral_centres(variant)) >= 2, power


@both
def test_mordors_double_armies_are_kept_from_the_weaker_fronts(variant):
    for start, powers in SHELTERED_HOMES[variant].items():
        for power in powers:
            assert not within(variant, codes(variant, start), 2) & codes(variant, HOMES[variant][power]), (start, power)


def test_moria_reaches_the_vale_of_anduin_only_through_lorien():
    assert set(named("third-age", "Moria")["army"]) & set(named("third-age", "Anduin")["army"]) == {"LOR"}


@pytest.mark.parametrize(
    ("variant", "names"), [("mordor", "Shire, Gladden"), ("third-age", "The Shire, Blue Mountains")]
)
def test_the_rings_region(variant, names):
    region = {code for code, province in board(variant).items() if "ring" in province.get("tags", [])}
    assert codes(variant, names) <= region <= of_kind(variant, "land", "coast")
    assert not region & codes(variant, f"{HOMES[variant]['Mordor']}, {HOMES[variant]['Gondor']}")


@both
def test_the_shapes_tile_the_picture(variant):
    assert shapes(variant).keys() == board(variant).keys()
    assert shapely.coverage_is_valid(list(shapes(variant).values()))
    assert shapely.union_all(list(shapes(variant).values())).equals(shapely.box(0, 0, *drawing(variant)["size"]))
    assert (VARIANTS / variant / "drawing.json").stat().st_size < 150_000


@both
def test_the_drawn_borders_are_exactly_the_boards_and_long_enough_to_see(variant):
    drawn = shapes(variant)
    lengths = {
        (code, other): drawn[code].intersection(drawn[other]).length
        for code, other in combinations(sorted(playable(variant)), 2)
        if drawn[code].intersects(drawn[other])
    }
    assert lengths.keys() == {(code, other) for code, other in borders(variant, "army", "fleet") if code < other}
    assert {pair: length for pair, length in lengths.items() if length < 15} == {}


@both
def test_no_four_provinces_meet_at_a_point(variant):
    rings = [ring for drawn in drawing(variant)["provinces"].values() for ring in drawn["shapes"]]
    assert max(Counter(tuple(point) for ring in rings for point in ring).values()) == 3


@both
def test_fleets_pass_between_coasts_only_along_a_drawn_shore(variant):
    drawn, coasts = shapes(variant), of_kind(variant, "coast")
    water = shapely.union_all([drawn[code] for code in of_kind(variant, "sea")])
    assert coasts == {code for code in of_kind(variant, "land", "coast") if drawn[code].intersects(water)}
    for code, other in combinations(coasts, 2):
        assert (other in board(variant)[code]["fleet"]) == drawn[code].intersection(drawn[other]).intersects(water)


@both
def test_name_unit_and_centre_are_in_each_province(variant):
    for code, province in playable(variant).items():
        drawn = drawing(variant)["provinces"][code]
        assert ("center" in drawn) == province.get("center", False), code
        marks = [drawn[mark] for mark in ("label", "unit", "center") if mark in drawn]
        assert shapes(variant)[code].contains(shapely.MultiPoint(marks)), code


@both
def test_the_rings_line_has_the_rings_region_behind_it(variant):
    plan = tomllib.loads((VARIANTS / variant / "points.toml").read_text(encoding="utf-8"))
    (line,) = [each for each in plan["features"] if "round" in each]
    region = {code for code, province in board(variant).items() if "ring" in province.get("tags", [])}
    assert region <= set(line["round"])
    (drawn,) = [each["points"] for each in drawing(variant)["features"] if each["kind"] == "line"]
    enclosed = shapely.union_all([shapes(variant)[code] for code in line["round"]])
    assert enclosed.boundary.buffer(0.2).contains(shapely.LineString(drawn))
