"""The diagram that a board gets when it has no drawing, or a faulty one."""

import copy
import math
from itertools import combinations
from random import Random

import pytest
import shapely

from mailgm.reports.maps import draw_png, draw_svg
from mailgm.reports.maps.choose_drawing import drawing_of
from mailgm.reports.maps.drawing import read_drawing
from mailgm.rules import play
from mailgm.rules.tables import VariantError
from tests.maps.pictures import STANDARD, edited, pixels, with_units, words_near

UNDRAWN = edited(STANDARD, drawing=None)
# A corner of the regular board with its own drawing. Its diagram takes no time to lay out.
TWO_PROVINCES = edited(
    STANDARD,
    provinces={
        "PAR": {"name": "Paris", "kind": "land", "center": True, "army": ["BUR"]},
        "BUR": {"name": "Burgundy", "kind": "land", "army": ["PAR"]},
    },
    powers={"FRANCE": {"homes": ["PAR"], "units": ["A PAR"]}},
    parts=[],
    drawing={**STANDARD.drawing, "provinces": {code: STANDARD.drawing["provinces"][code] for code in ("PAR", "BUR")}},
)


def board_of(count, borders):
    provinces = {
        f"P{n}": {"name": f"Shire {n}", "kind": "land", "center": n % 2 == 0, "army": []} for n in range(count)
    }
    for a, b in borders:
        provinces[f"P{a}"]["army"].append(f"P{b}")
        provinces[f"P{b}"]["army"].append(f"P{a}")
    powers = {"ONE": {"homes": ["P0"], "units": ["A P0"]}} if count else {}
    return edited(UNDRAWN, provinces=provinces, powers=powers, parts=[])


def flat_board(count):
    chance = Random(count)
    points = [(chance.random(), chance.random()) for _ in range(count)]
    edges = shapely.delaunay_triangles(shapely.multipoints(points), only_edges=True).geoms
    return board_of(count, [[points.index(end) for end in edge.coords] for edge in edges if edge.length < 0.25])


BOARDS = {
    "regular": lambda: UNDRAWN,
    "200 provinces": lambda: flat_board(200),
    "one province": lambda: board_of(1, []),
    "islands": lambda: board_of(9, [(0, 1), (2, 3)]),
    "a road": lambda: board_of(8, [(n, n + 1) for n in range(7)]),
    "a hub": lambda: board_of(25, [(0, n) for n in range(1, 25)]),
    "all neighbours": lambda: board_of(7, combinations(range(7), 2)),
}


@pytest.mark.parametrize("name", BOARDS)
def test_boxes_stand_apart_and_each_border_is_a_line_that_touches_only_its_own_two(name):
    variant = BOARDS[name]()
    drawing = drawing_of(variant)
    codes = sorted(drawing.regions)
    boxes = [shapely.Polygon(drawing.regions[code].shapes[0]) for code in codes]
    assert shapely.box(0, 0, drawing.width, drawing.height).contains(shapely.union_all(boxes))
    tree = shapely.STRtree(boxes)
    ones, others = tree.query(boxes, "dwithin", distance=5)
    assert list(ones) == list(others), "a box is near only itself"
    touched = (tree.query(shapely.LineString(line.points), "intersects") for line in drawing.features)
    joined = sorted(tuple(codes[number] for number in sorted(numbers)) for numbers in touched)
    assert joined == [(a, b) for a, b in combinations(codes, 2) if b in variant.board[a].borders]
    assert len(draw_png(variant, play.opening(variant, "seed"))) < 200_000


def test_the_regular_board_is_laid_out_nearly_flat():
    lines = [shapely.LineString(line.points) for line in drawing_of(UNDRAWN).features]
    assert sum(one.crosses(other) for one, other in combinations(lines, 2)) < 12


def test_a_line_says_who_can_cross():
    drawing = drawing_of(UNDRAWN)

    def at(point):
        return min(drawing.regions, key=lambda code: math.dist(point, drawing.regions[code].unit))

    kinds = {(at(line.points[0]), at(line.points[-1])): line.kind for line in drawing.features}
    assert [kinds["ROM", "VEN"], kinds["ROM", "TYS"], kinds["ROM", "TUS"]] == ["army", "fleet", "both"]


def test_copies_of_a_variant_share_one_drawing():
    assert drawing_of(edited(UNDRAWN, name="A copy")) is drawing_of(edited(UNDRAWN))


def test_a_fleets_coast_is_written_beside_it():
    assert "NC" in words_near(draw_svg(UNDRAWN, with_units(UNDRAWN, ITALY="F SPA/NC")), UNDRAWN, "SPA")


def test_the_same_board_always_gets_the_same_diagram():
    one, other = flat_board(20), edited(flat_board(20), id="another")
    first = draw_svg(one, play.opening(one, "seed"))
    assert drawing_of(one) is not drawing_of(other)
    assert draw_svg(other, play.opening(other, "seed")) == first


def test_a_board_with_no_provinces_still_has_a_picture():
    variant = board_of(0, [])
    assert pixels(draw_png(variant, play.opening(variant, "seed"))).width == 800


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data["provinces"].pop("PAR"), "drawing.provinces: PAR is not drawn"),
        (lambda data: data["provinces"]["PAR"].pop("unit"), "drawing.provinces.PAR.unit: is missing"),
        (lambda data: data["provinces"]["PAR"].update(shapes=[[1, 2]]), r"PAR.shapes: a point is written \[x, y\]"),
        (lambda data: data["provinces"]["PAR"].update(label=[math.nan, 1]), "PAR.label: nan is not a number"),
        (lambda data: data["features"][0].update(kind="desert"), r"features\[1\].kind: 'desert' is not one of"),
        (lambda data: data["colors"].update(ITALY='red"/>'), "colors.ITALY: a colour is written like"),
        (lambda data: data.update(size=[10, 10]), "size: each side must be from 200 to 4000"),
    ],
)
def test_a_faulty_drawing_is_named_and_gives_way_to_the_diagram(spoil, message, caplog):
    assert not drawing_of(TWO_PROVINCES).schematic
    data = copy.deepcopy(TWO_PROVINCES.drawing)
    spoil(data)
    with pytest.raises(VariantError, match=message) as raised:
        read_drawing(data, TWO_PROVINCES.board)
    assert drawing_of(edited(TWO_PROVINCES, drawing=data)).schematic
    assert str(raised.value) in caplog.text


def test_a_variant_may_rename_a_province_or_add_a_centre_and_keep_the_drawing():
    provinces = copy.deepcopy(STANDARD.data["provinces"])
    provinces["STP"]["name"] = "Petrograd"
    provinces["GAS"]["center"] = True
    regions = drawing_of(edited(STANDARD, provinces=provinces)).regions
    assert regions["STP"].label.lines == ("Petrograd",)
    assert shapely.Polygon(regions["GAS"].shapes[0]).contains(shapely.Point(regions["GAS"].center))
