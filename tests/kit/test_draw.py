"""A GM gives a point for each province, and gets a map."""

import json
import math
import shutil
from functools import reduce
from io import BytesIO
from random import Random

import pytest
import shapely
from PIL import Image, ImageDraw

from mailgm import shipped
from mailgm.kit.draw.points import read_plan
from mailgm.kit.draw.projection import Projection
from mailgm.kit.drawing_checks import compare_drawing
from mailgm.kit.writing import as_toml
from mailgm.parts import load_variant
from mailgm.reports.maps import draw_png, draw_svg
from mailgm.rules import play
from mailgm.rules.board import read_board
from mailgm.rules.tables import Table
from mailgm.variant_library import VariantLibrary
from tests.kit.workshop import edits, faults, mailgm, write
from tests.maps.pictures import HEADING, pixels, words

LIBRARY = VariantLibrary()
POINTS = {
    "UPS": [250, 40],
    "LOS": [250, 360],
    "CAP": [380, 200],
    "HAR": [200, 150],
    "LAG": [200, 250],
    "MOO": [60, 200],
}
ARMY = {"CAP": ["HAR", "LAG"], "HAR": ["CAP", "LAG", "MOO"], "LAG": ["CAP", "HAR", "MOO"], "MOO": ["HAR", "LAG"]}
CAPE = {
    "UPS": {"name": "Upper Sea", "kind": "sea", "fleet": ["CAP/NC", "HAR"]},
    "LOS": {"name": "Lower Sea", "kind": "sea", "fleet": ["CAP/SC", "LAG"]},
    "CAP": {
        "name": "Cape",
        "kind": "coast",
        "army": ARMY["CAP"],
        "coasts": {"NC": ["UPS", "HAR"], "SC": ["LOS", "LAG"]},
    },
    "HAR": {"name": "Harbour", "kind": "coast", "center": True, "army": ARMY["HAR"], "fleet": ["UPS", "CAP/NC"]},
    "LAG": {"name": "Lagoon", "kind": "coast", "center": True, "army": ARMY["LAG"], "fleet": ["LOS", "CAP/SC"]},
    "MOO": {"name": "Moor", "kind": "land", "army": ARMY["MOO"]},
}
RULES = """\
based_on = "standard"
name = "Cape"
remove = ["provinces", "powers", "drawing"]
parts = [{ use = "centre-victory", centers = 2 }]
[powers]
NORTH = { homes = ["HAR"], units = ["F HAR"] }
SOUTH = { homes = ["LAG"], units = ["A LAG"] }
"""


class Drawn:
    def __init__(self, folder, plan="", points=POINTS, provinces=CAPE, rules="", files=None):
        self.folder = folder / "cape"
        plan = plan if "size" in plan else f"size = [480, 400]\n{plan}"
        texts = {
            "variant.toml": RULES + rules,
            "board.toml": as_toml({"provinces": provinces}),
            "rules.md": "# Cape",
            "points.toml": f"{plan}\n{as_toml({'points': points})}",
        }
        write(self.folder, texts | (files or {}))
        result = mailgm("variant", "draw", self.folder)
        self.said, self.status = result.output, result.exit_code

    @property
    def data(self):
        return json.loads((self.folder / "drawing.json").read_text())

    @property
    def variant(self):
        return VariantLibrary().by_id_or_path(str(self.folder))

    def shape(self, code):
        return reduce(
            shapely.symmetric_difference, [shapely.Polygon(ring) for ring in self.data["provinces"][code]["shapes"]]
        )

    def holds(self, code, point):
        return self.shape(code).contains(shapely.Point(point))


def test_the_drawn_borders_are_the_boards_and_each_mark_is_in_its_place(tmp_path):
    drawn = Drawn(tmp_path)
    assert (drawn.status, faults(drawn.folder)) == (0, [])
    for code, point in POINTS.items():
        assert drawn.holds(code, point)
        assert drawn.holds(code, drawn.data["provinces"][code]["unit"])
        assert {other for other in POINTS if other != code and drawn.shape(code).intersects(drawn.shape(other))} == (
            drawn.variant.board[code].borders
        )
    assert drawn.holds("HAR", drawn.data["provinces"]["HAR"]["center"])
    coasts = drawn.data["provinces"]["CAP"]["coasts"]
    assert drawn.shape("UPS").distance(shapely.Point(coasts["NC"])) < 25
    assert drawn.shape("LOS").distance(shapely.Point(coasts["SC"])) < 25
    assert Drawn(tmp_path / "again").data == drawn.data

    assert mailgm("map", drawn.folder, "-o", tmp_path / "map.svg").exit_code == 0
    assert {"Cape: Spring 1901", "Harbour", "N", "S"} <= set(words((tmp_path / "map.svg").read_text()))


@pytest.mark.trial
@pytest.mark.parametrize("seed", range(3))
def test_any_flat_board_is_drawn_exactly_even_from_points_that_are_off(tmp_path, seed):
    chance = Random(seed)
    true = [
        (x + chance.uniform(-30, 30), y + chance.uniform(-30, 30))
        for x in range(60, 480, 90)
        for y in range(60, 400, 90)
    ]
    cells = shapely.voronoi_polygons(shapely.MultiPoint(true), ordered=True).geoms
    cells = {f"P{chr(65 + number)}": cell & shapely.box(0, 0, 480, 400) for number, cell in enumerate(cells)}
    cells["HAR"], cells["LAG"] = cells.pop("PS"), cells.pop("PT")
    provinces, points = {}, {}
    for (code, cell), (x, y) in zip(cells.items(), true, strict=True):
        army = [other for other in cells if other != code and (cell & cells[other]).length]
        provinces[code] = {"name": code.title(), "kind": "land", "center": len(code) == 3, "army": army}
        points[code] = [round(x + chance.uniform(-15, 15)), round(y + chance.uniform(-15, 15))]
    drawn = Drawn(tmp_path, points=points, provinces=provinces, files={"variant.toml": RULES.replace("F HAR", "A HAR")})
    assert (drawn.status, faults(drawn.folder), drawn.data["features"]) == (0, [], [])


@pytest.mark.trial
def test_a_border_that_cannot_be_drawn_is_named_and_shown_as_a_crossing(tmp_path):
    drawn = Drawn(tmp_path, rules='[borders]\narmy = ["MOO-CAP"]\nfleet = ["UPS-LOS"]\n')
    (line,) = [line for line in drawn.said.splitlines() if "can't be made to meet" in line]
    assert "Give one of them a point near [" in line
    assert drawn.status == 1
    pair = line.partition(":")[0]
    assert [feature["joins"] for feature in drawn.data["features"]] == [pair.split("-")]
    assert faults(drawn.folder) == []

    meant = Drawn(tmp_path, f'crossings = ["{pair}"]', rules='[borders]\narmy = ["MOO-CAP"]\nfleet = ["UPS-LOS"]\n')
    assert meant.status == 0
    assert "Crossing" in words(draw_svg(meant.variant, play.opening(meant.variant, "0")))


def test_provinces_that_meet_with_no_border_are_parted(tmp_path):
    drawn = Drawn(tmp_path, rules='[borders]\nno_army = ["HAR-LAG"]\n')
    assert faults(drawn.folder) == []
    assert drawn.shape("HAR").distance(drawn.shape("LAG")) > 4
    assert "HAR-LAG: no such border, so impassable ground parts them near [" in drawn.said


def test_a_box_lists_its_neighbours_and_a_river_is_a_province(tmp_path):
    provinces = CAPE | {"BOX": {"name": "Far Away", "kind": "sea"}, "RIV": {"name": "River", "kind": "sea"}}
    plan = "[boxes]\nBOX = [480, 0]\n[rivers]\nRIV = [[190, 70], [165, 130], [170, 165]]\n"
    drawn = Drawn(tmp_path, plan, provinces=provinces, rules='[borders]\nfleet = ["BOX-LOS", "RIV-UPS", "RIV-HAR"]\n')
    assert (drawn.status, faults(drawn.folder)) == (0, [])
    assert shapely.box(0, 0, 480, 400).contains(drawn.shape("BOX"))
    assert drawn.shape("RIV").distance(shapely.Point(168, 135)) < 6
    assert "To Lower Sea" in words(draw_svg(drawn.variant, play.opening(drawn.variant, "0")))


def test_a_river_can_be_widened(tmp_path):
    provinces = CAPE | {"RIV": {"name": "River", "kind": "sea"}}
    plan = "river_width = 36\n[rivers]\nRIV = [[190, 70], [165, 130], [170, 165]]\n"
    drawn = Drawn(tmp_path, plan, provinces=provinces, rules='[borders]\nfleet = ["RIV-UPS", "RIV-HAR"]\n')
    assert not drawn.shape("RIV").buffer(-13).is_empty


LAND = [[170, -4], [188, -4], [188, 4], [170, 4], [170, -4]]
ACROSS_THE_DATE_LINE = [[x - 360 * (x > 180), y] for x, y in LAND]
COASTLINES = [
    {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [ACROSS_THE_DATE_LINE]}},
    {
        "type": "Topology",
        "transform": {"scale": [2, 2], "translate": [170, -4]},
        "arcs": [[[0, 0], [9, 0], [0, 4]], [[0, 0], [0, 4], [9, 0]]],
        "objects": {"land": {"type": "GeometryCollection", "geometries": [{"type": "Polygon", "arcs": [[0, -2]]}]}},
    },
]
IN_DEGREES = {"UPS": [180, 7], "LOS": [180, -7], "CAP": [186, 0], "HAR": [179, 2], "LAG": [179, -2], "MOO": [172, 0]}


@pytest.mark.parametrize("coastline", COASTLINES, ids=["GeoJSON", "TopoJSON"])
def test_the_shore_is_the_coastlines(tmp_path, coastline):
    plan = 'units = "degrees"\nprojection = "world"\ncoastline = "land.json"\nmargins = [100, 60, 100, 60]'
    drawn = Drawn(tmp_path, plan, IN_DEGREES, files={"land.json": json.dumps(coastline)})
    assert faults(drawn.folder) == []
    # A degree is 20 pixels, so the land is from 120 to 280 down the page.
    assert drawn.shape("HAR").bounds[1] == pytest.approx(120, abs=3)
    assert drawn.shape("LAG").bounds[3] == pytest.approx(280, abs=3)


def test_a_crowded_part_is_enlarged_and_a_hint_is_still_in_degrees():
    lens = {"at": [179, 0], "radius": 2, "times": 3}
    data = {"size": [480, 400], "units": "degrees", "points": IN_DEGREES, "enlarge": [lens]}
    projection = Projection(read_plan(data, read_board(Table(CAPE))))
    near, nearer, far, farther = projection.to_page([[179.1, 0], [179, 0], [187, 0], [187.1, 0]])
    assert math.dist(near, nearer) == pytest.approx(3 * math.dist(far, farther), rel=0.02)
    assert projection.written(projection.to_page([181.5, 3])[0]) == "[181.5, 3.0]"


@pytest.mark.parametrize(
    ("plan", "changes", "complaint"),
    [
        ("", {"MOO": None}, "points: there is no point for MOO"),
        ("", {"Mor": [1, 1]}, "points.Mor: there is no province 'Mor'. Did you mean"),
        ("river_width = 2", {}, "river_width: must be from 12 to 80 pixels"),
        ("", {"Moor": [1, 1]}, "MOO is placed twice"),
        ("", {"MOO": [1]}, "points.MOO: a point is written [x, y]"),
        ("", {"MOO": [900, 1]}, "points.MOO: is off the page"),
        ("", {"MOO": [200, 150]}, "points.MOO: is at the same place as HAR"),
        ('units = "degrees"', {}, "is not [longitude, latitude]"),
        ('units = "degrees"\ncoastline = "land.json"', IN_DEGREES, "land.json can't be read"),
        ('units = "degrees"\ncoastline = "rules.md"', IN_DEGREES, "is neither TopoJSON nor GeoJSON"),
        ("size = [50, 50]", {}, "size: each side must be from 200 to 4000"),
        ("crosings = []", {}, "crosings: is not a known key. Did you mean"),
        ('crossings = ["MOO-UPS"]', {}, "MOO and UPS have no border on the board"),
        ("[boxes", {}, "line 2"),
        ('picture = "rules.md"', {}, "rules.md can't be read: it must be a whole picture"),
        ('picture = "scan.png"\n[land]', {}, "land: can't be used with a picture"),
    ],
)
def test_a_faulty_file_is_refused_and_nothing_is_written(tmp_path, plan, changes, complaint):
    drawn = Drawn(tmp_path, plan, {code: point for code, point in (POINTS | changes).items() if point})
    assert drawn.status == 1
    assert "Error: points.toml: " in drawn.said
    assert complaint in drawn.said
    assert not (drawn.folder / "drawing.json").exists()


def scan():
    picture = Image.new("RGB", (960, 800), "#e8d8a0")
    ImageDraw.Draw(picture).rectangle((0, 0, 200, 200), fill="#2060c0")
    file = BytesIO()
    picture.save(file, "JPEG")
    return file.getvalue()


def test_a_scan_is_the_map_and_a_game_keeps_its_own_copy(tmp_path):
    points = {code: [2 * x, 2 * y] for code, (x, y) in POINTS.items()}
    drawn = Drawn(tmp_path, 'size = [480, 480]\npicture = "scan.jpg"', points, files={"scan.jpg": scan()})
    assert (drawn.status, faults(drawn.folder), drawn.data["size"]) == (0, [], [480, 400])
    stored = json.dumps(drawn.variant.data)
    shutil.rmtree(drawn.folder)

    variant = load_variant(json.loads(stored))
    image = pixels(draw_png(variant, play.opening(variant, "0")))
    assert image.getpixel((40, HEADING + 40)) == pytest.approx((0x20, 0x60, 0xC0), abs=12)
    assert image.getpixel((400, HEADING + 300)) == pytest.approx((0xE8, 0xD8, 0xA0), abs=12)
    assert image.getpixel((190, HEADING + 242)) == (0x24, 0x47, 0x9E)  # The southern army.


def test_a_new_drawing_takes_nothing_from_the_one_that_it_would_inherit(tmp_path):
    rules = RULES.replace(', "drawing"]', "]")
    drawn = Drawn(tmp_path, 'picture = "scan.jpg"', files={"scan.jpg": scan(), "variant.toml": rules})
    assert drawn.variant.drawing == drawn.data


def test_a_point_off_the_scan_is_refused(tmp_path):
    drawn = Drawn(tmp_path, 'picture = "scan.jpg"', POINTS | {"MOO": [60, 900]}, files={"scan.jpg": scan()})
    assert "points.MOO: [60, 900] is off the picture, which is 960 by 800" in drawn.said


def test_a_picture_that_is_no_png_is_a_fault(tmp_path):
    folder = write(edits(tmp_path / "odd", ""), {"drawing.json": '{"picture": "scan.png"}'})
    (fault,) = faults(folder)
    assert "drawing.picture: must be a PNG in base 64" in fault


def test_an_edited_board_is_warned_of_its_inherited_drawing_and_can_still_be_played(tmp_path):
    folder = edits(tmp_path / "tunnel", '[borders]\narmy = ["LON-PIC"]\nno_army = ["PAR-BUR"]\n')
    missing, false = faults(folder)
    assert "warning: drawing.provinces: the map doesn't show these borders of the board: LON-PIC." in missing
    assert "warning: drawing.provinces: the map shows borders that the board doesn't have: BUR-PAR." in false

    crossing = {"kind": "crossing", "joins": ["LON", "PIC"], "points": [[340, 570], [350, 610]]}
    write(folder, {"drawing.json": json.dumps({"extra_features": [crossing]})})
    assert ["BUR-PAR" in line for line in faults(folder)] == [True]


@pytest.mark.parametrize("name", [folder.parent.name for folder in sorted(shipped.VARIANTS.glob("*/drawing.json"))])
def test_each_shipped_drawing_shows_its_board(name):
    variant = LIBRARY.by_id(name)
    assert list(compare_drawing(variant.drawing, variant.board)) == []
