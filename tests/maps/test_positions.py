"""What a map of a position shows."""

import io
import math
import subprocess
import sys
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import pytest
import resvg_py
from PIL import ImageChops
from PIL.ImageColor import getrgb

from mailgm.parts.ring.drawing import RING
from mailgm.reports.maps import _picture, draw_png, draw_svg
from mailgm.reports.maps.choose_drawing import drawing_of
from mailgm.reports.maps.colours import power_styles
from mailgm.reports.maps.geometry import Box
from mailgm.reports.maps.lettering import FONT_FILES, width_of
from mailgm.rules import play
from mailgm.rules.position import Dislodgement
from tests.maps.pictures import (
    HEADING,
    LIBRARY,
    STANDARD,
    SVG,
    changed,
    edited,
    pixels,
    spot,
    with_units,
    words,
    words_near,
)

OPENING = play.opening(STANDARD, "seed")
THIRD_AGE = LIBRARY.by_id("third-age")
CROWD = edited(
    STANDARD,
    powers={
        code: {"name": STANDARD.board.name(code), "homes": [code], "units": [f"A {code}"]}
        for code in sorted(STANDARD.board.centers)
    },
)


@pytest.mark.parametrize("name", LIBRARY.folders)
@pytest.mark.every_variant
def test_every_variant_has_a_small_map_on_which_every_name_is_inked(name):
    variant = LIBRARY.by_id(name)
    png = draw_png(variant, play.view(variant, play.opening(variant, "seed"), None))
    drawing, image = drawing_of(variant), pixels(png).convert("L")
    assert len(png) < 200_000
    assert drawing.schematic == (variant.drawing is None)
    assert image.width == drawing.width
    for code in variant.board.provinces.keys() & drawing.regions.keys():
        region = drawing.regions[code]
        assert "".join(region.label.lines).replace(" ", "") == variant.board.name(code).replace(" ", "")
        left, top, right, bottom = region.label.box
        dark = sum(image.crop((left, top + HEADING, right, bottom + HEADING)).histogram()[:130])
        assert dark > 15, code


def test_the_title_and_the_legend_reach_the_png():
    image = pixels(draw_png(STANDARD, OPENING)).convert("L")
    assert sum(image.crop((0, 0, 600, HEADING - 5)).histogram()[:80]) > 1000
    top = HEADING + drawing_of(STANDARD).height + 15
    assert sum(image.crop((72, top, 160, top + 30)).histogram()[:80]) > 200
    assert words(draw_svg(STANDARD, OPENING))[0] == "Diplomacy: Spring 1901"


def test_the_png_is_the_svg():
    fonts = list(FONT_FILES.values())
    whole = pixels(resvg_py.svg_to_bytes(draw_svg(STANDARD, OPENING), skip_system_fonts=True, font_files=fonts))
    layered = pixels(draw_png(STANDARD, OPENING))
    assert layered.size == whole.size
    assert sum(ImageChops.difference(whole, layered).convert("L").histogram()[60:]) < 50


def test_the_legend_counts_each_powers_centres():
    written = words(draw_svg(STANDARD, OPENING))
    assert [written[written.index(name) + 1] for name in ("Austria", "Russia")] == ["3", "4"]


def test_a_change_of_owner_changes_that_province_alone_and_not_only_in_colour():
    taken = replace(OPENING, centers={**OPENING.centers, "SPA": "ENGLAND"})
    left, top, right, bottom = changed(STANDARD, draw_png(STANDARD, OPENING), draw_png(STANDARD, taken))
    x, y = spot(STANDARD, "SPA")
    assert x - 130 < left < x < right < x + 180
    assert y - 160 < top < y < bottom < y + 110
    assert words_near(draw_svg(STANDARD, OPENING), STANDARD, "SPA", 60) == []
    assert words_near(draw_svg(STANDARD, taken), STANDARD, "SPA", 60) == ["E"]


@pytest.mark.parametrize(("coast", "other"), [("STP/NC", "STP/SC"), ("SPA/SC", "SPA/NC"), ("BUL/EC", "BUL/SC")])
def test_a_fleet_stands_on_its_coast(coast, other):
    svg = draw_svg(STANDARD, with_units(STANDARD, ITALY=f"F {coast}"))
    assert (words_near(svg, STANDARD, coast, 2), words_near(svg, STANDARD, other, 2)) == (["I"], [])


@pytest.mark.parametrize("unit", ["SA Dunland", "*TA Dunland", "F+DA Lhun"])
def test_strength_star_and_cargo_are_written_beside_the_unit(unit):
    symbol, place = unit.split()
    assert symbol in words_near(draw_svg(THIRD_AGE, with_units(THIRD_AGE, UMBAR=unit)), THIRD_AGE, place)


def test_a_dislodged_unit_is_shown_beside_the_victor():
    position = with_units(STANDARD, GERMANY="A BUR")
    position = replace(position, dislodged=(Dislodgement(STANDARD.read_unit("ITALY", "A BUR"), ()),))
    svg = draw_svg(STANDARD, position)
    assert sorted(words_near(svg, STANDARD, "BUR", 33)) == ["G", "I"]
    assert "Dislodged" in words(svg)


def test_34_powers_each_have_their_own_letters_and_their_own_colour():
    styles = power_styles(CROWD, drawing_of(CROWD)).values()
    assert len({each.tag.upper() for each in styles if each.tag.isalpha() and len(each.tag) <= 2}) == 34
    assert min(math.dist(*(getrgb(each.color) for each in pair)) for pair in combinations(styles, 2)) > 40
    png = draw_png(CROWD, play.opening(CROWD, "seed"))
    assert len(png) < 200_000
    assert pixels(png).width == 1200
    assert {getrgb(each.color) for each in styles} <= {color for _, color in pixels(png).getcolors()}


def test_the_biggest_board_is_mailed_at_full_size_with_every_power_in_its_own_colour():
    variant = LIBRARY.by_id("youngstown")
    image = pixels(draw_png(variant, play.opening(variant, "seed")))
    colors = {getrgb(style.color) for style in power_styles(variant, drawing_of(variant)).values()}
    assert image.width == drawing_of(variant).width
    assert len(colors & {color for _, color in image.getcolors()}) == 10


def test_powers_that_share_an_initial_get_two_letters():
    variant = edited(STANDARD, powers={name: {"initial": name[0]} for name in ("ALBA", "ARAGON", "BOHEMIA")})
    assert [each.tag for each in power_styles(variant, drawing_of(variant)).values()] == ["Al", "Ar", "B"]


def test_a_power_with_no_initial_gets_letters_that_no_other_has():
    powers = {"ROME": {"initial": "R"}, "RHODES": {}, "NS": {"name": "New Spain"}, "NOR": {}, "HAN": {"name": "漢"}}
    variant = edited(STANDARD, powers=powers)
    assert [each.tag for each in power_styles(variant, drawing_of(variant)).values()] == ["R", "Rh", "Ns", "No", "H"]


def renamed(name):
    return edited(STANDARD, powers={**STANDARD.data["powers"], "ITALY": {"name": name}})


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("</text><a>&amp;", "</text><a>&amp;"),
        ('Łódź "Élan"', 'Łódź "Élan"'),
        ("Bell\x07\x00 \ud800Tower\uffff\n\u202e", "Bell Tower"),
        ("日本", "日本"),
    ],
)
def test_what_a_person_wrote_stays_text(name, shown):
    variant = renamed(name)
    position = play.opening(variant, "seed")
    svg = draw_svg(variant, position, title=name)
    assert words(svg).count(shown) == 2
    assert not list(ElementTree.parse(io.BytesIO(svg.encode())).iter(SVG + "a"))
    assert pixels(draw_png(variant, position, title=name)).width == 1200


def test_a_long_name_is_made_to_fit():
    variant = renamed("W" * 5000)
    svg = ElementTree.fromstring(draw_svg(variant, play.opening(variant, "seed"), title="W" * 5000))
    title, name = (text for text in svg.iter(SVG + "text") if text.text.endswith("W…"))
    assert 1000 < width_of(title.text, float(title.get("font-size")), "bold") < 1170
    assert 200 < width_of(name.text, float(name.get("font-size")), "bold") < 300


def with_ring(at, state):
    position = play.opening(THIRD_AGE, "seed")
    for part in THIRD_AGE.parts:
        position = part.read_json(position, {"ring": {"at": at, "state": state}})
    return position


def seen(position, power, draw=draw_svg):
    return draw(THIRD_AGE, play.view(THIRD_AGE, position, power))


@pytest.mark.parametrize("state", ["lying", "carried"])
def test_a_private_map_shows_only_that_players_secret(state):
    here, elsewhere = with_ring("Edoras", state), with_ring("Dunland", "lying")
    assert any(line.startswith("The Ring") and line.endswith("in Edoras") for line in words(seen(here, "ROHAN")))
    left, top, right, bottom = changed(THIRD_AGE, seen(here, "ROHAN", draw_png), seen(here, None, draw_png))
    x, y = spot(THIRD_AGE, "Edoras")
    layers = _picture(THIRD_AGE, play.view(THIRD_AGE, here, "ROHAN"), None, "", ()).layers
    assert [(each.x, each.y) for each in layers if each.svg == RING] == [pytest.approx((x, y), abs=40)]
    # All that changes is the Ring beside Edoras, and any name that steps aside for it.
    assert Box(x - 120, y - 120, x + 120, y + 120).holds(Box(left, top, right, bottom))
    for reader in {None, *THIRD_AGE.powers} - {"ROHAN"}:
        assert seen(here, reader) == seen(elsewhere, reader) == seen(elsewhere, "ROHAN")


def test_everyone_sees_a_ring_that_is_worn():
    assert "The Ring is worn in West Emnet" in words(seen(with_ring("West Emnet", "worn"), None))


def test_the_garrison_is_shown_while_it_lasts():
    manned = fallen = with_ring("Dunland", "lying")
    for part in THIRD_AGE.parts:
        fallen = part.read_json(fallen, {"garrison": False})
    assert "Garrison of Minas Tirith" in words(seen(manned, None))
    assert "Garrison of Minas Tirith" not in words(seen(fallen, None))


def test_drawing_needs_none_of_the_cartographers_libraries():
    script = "import sys, mailgm.reports.maps; sys.exit(bool({'shapely', 'numpy'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
