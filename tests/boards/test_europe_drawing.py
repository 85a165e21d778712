"""The drawing of Europe shows the regular board: every border, and no other."""

import json
from functools import reduce
from itertools import combinations, groupby, pairwise

import pytest
import shapely
from shapely import Point, Polygon

from mailgm import shipped
from mailgm.rules.board import Terrain
from mailgm.variant_library import VariantLibrary

FILE = shipped.VARIANTS / "standard" / "drawing.json"
DRAWING = json.loads(FILE.read_text())
DRAWN = DRAWING["provinces"]
BOARD = VariantLibrary().by_id("standard").board
OPEN = sorted(code for code in BOARD.provinces if BOARD[code].terrain is not Terrain.IMPASSABLE)
SHAPES = {code: reduce(shapely.symmetric_difference, map(Polygon, each["shapes"])) for code, each in DRAWN.items()}
BORDERS = {(a, b) for a, b in combinations(OPEN, 2) if b in BOARD[a].borders}


def test_the_drawn_borders_are_exactly_the_boards():
    assert len(BORDERS) == 206
    assert {(a, b) for a, b in combinations(OPEN, 2) if SHAPES[a].intersects(SHAPES[b])} == BORDERS


def test_every_border_is_long_enough_to_see():
    assert [(a, b) for a, b in sorted(BORDERS) if (SHAPES[a] & SHAPES[b]).length < 7] == []


def test_provinces_that_are_not_neighbours_are_visibly_apart():
    strangers = set(combinations(OPEN, 2)) - BORDERS
    assert sorted((a, b) for a, b in strangers if shapely.dwithin(SHAPES[a], SHAPES[b], 4)) == []


def test_the_provinces_and_switzerland_cover_the_page_once():
    width, height = DRAWING["size"]
    assert DRAWN.keys() == {*OPEN, "SWI"}
    assert sum(shape.area for shape in SHAPES.values()) == pytest.approx(width * height, abs=1)
    assert shapely.union_all(list(SHAPES.values())).area == pytest.approx(width * height, abs=1)
    assert FILE.stat().st_size < 200_000


def edges(code):
    return [edge for ring in DRAWN[code]["shapes"] for edge in pairwise(map(tuple, [*ring, ring[0]]))]


SIDES = {}
for _code in DRAWN:
    for _edge in edges(_code):
        SIDES.setdefault(frozenset(_edge), set()).add(_code)


def shores(code):
    """Each unbroken shore of a province: its line, and the seas along it with the provinces at its two ends."""
    walk = [(edge, next(iter(SIDES[frozenset(edge)] - {code}), None)) for edge in edges(code)]
    inland = next(n for n, (_, other) in enumerate(walk) if other not in BOARD.seas)
    walk = walk[inland:] + walk[: inland + 1]
    for wet, run in groupby(range(len(walk)), lambda n: walk[n][1] in BOARD.seas):
        if wet:
            steps = list(run)
            beside = {other for _, other in walk[steps[0] - 1 : steps[-1] + 2]} - {None}
            yield shapely.multilinestrings([walk[n][0] for n in steps]), beside


@pytest.mark.parametrize("code", [code for code in OPEN if BOARD[code].terrain is Terrain.COAST])
def test_a_fleet_can_go_exactly_where_its_drawn_shore_leads(code):
    drawn = list(shores(code))
    for coast, places in BOARD[code].fleet.items():
        if coast:
            _, reached = min(drawn, key=lambda shore: shore[0].distance(Point(DRAWN[code]["coasts"][coast])))
        else:
            reached = set().union(*(beside for _, beside in drawn))
        assert reached == {place.province for place in places}


def test_a_province_with_two_shores_has_two_coasts_or_a_drawn_passage():
    passages = [shapely.LineString(each["points"]) for each in DRAWING["features"] if each["kind"] == "canal"]
    divided = {code for code in OPEN if BOARD[code].terrain is Terrain.COAST and len(list(shores(code))) > 1}
    crossed = {code for code in divided if any(SHAPES[code].intersects(passage) for passage in passages)}
    assert crossed == {"CON", "DEN", "KIE"}
    # Sweden's one coast is broken only where it touches Denmark.
    assert divided - crossed == {"BUL", "SPA", "STP", "SWE"}


@pytest.mark.parametrize("code", OPEN)
def test_units_and_centres_stand_in_their_own_province(code):
    drawn = DRAWN[code]
    assert ("center" in drawn) == BOARD[code].center
    assert sorted(drawn.get("coasts", ())) == sorted(BOARD[code].coasts)
    for spot in (drawn["unit"], drawn.get("center", drawn["unit"]), *drawn.get("coasts", {}).values()):
        assert SHAPES[code].contains(Point(spot))
    assert SHAPES[code].distance(Point(drawn["label"])) < 20
