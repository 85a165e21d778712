"""Nothing covers a province's name, on any board that is shipped."""

from dataclasses import replace
from random import Random

import pytest
from PIL import Image, ImageChops

from mailgm.reports.maps import _picture
from mailgm.reports.maps.board import draw_board
from mailgm.reports.maps.choose_drawing import drawing_of
from mailgm.reports.maps.colours import power_styles
from mailgm.reports.maps.contents import MapContents
from mailgm.reports.maps.geometry import touching
from mailgm.reports.maps.moves import line_layers
from mailgm.reports.maps.names import boxes_along, name_layers
from mailgm.reports.maps.pixels import image_of
from mailgm.rules import play
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.board import Place, Terrain
from mailgm.rules.orders import Move, Support
from mailgm.rules.position import Dislodgement, UnitKind
from mailgm.rules.reasons import Done, NotSoOrdered
from tests.maps.pictures import LIBRARY, STANDARD, with_units


def one_variant_for_each_board():
    """Variants are drawn alike if they have the same drawing, the same names, and the same kinds of unit."""
    variants = {}
    for variant in map(LIBRARY.by_id, sorted(LIBRARY.folders)):
        names = tuple(province.name for province in variant.board.provinces.values())
        if names:
            variants.setdefault((repr(variant.drawing), names, tuple(variant.unit_types)), variant)
    return list(variants.values())


BOARDS = one_variant_for_each_board()


def board_of(variant, position, played=None):
    drawing = drawing_of(variant)
    return draw_board(MapContents(variant, drawing, power_styles(variant, drawing), position, played, ()))


def solid_pixels(drawing, layers, is_solid):
    page = Image.new("1", (drawing.width, drawing.height))
    for layer in layers:
        mask = is_solid(image_of(layer).convert("RGBA"))
        page.paste(1, (layer.x + layer.box[0], layer.y + layer.box[1]), mask)
    return page


def darker_than(image, limit):
    opaque = image.getchannel("A").point(lambda level: 255 * (level > 200))
    return ImageChops.multiply(opaque, image.convert("L").point(lambda level: 255 * (level < limit)))


def coloured(image):
    """All of a mark but its white edge."""
    return darker_than(image, 225)


def dark(image):
    return darker_than(image, 130)


def names_touching(variant, board, layers):
    """The names whose letters share a pixel with these layers. This looks at pixels, and not at the boxes."""
    drawing = drawing_of(variant)
    both = ImageChops.logical_and(
        solid_pixels(drawing, layers, coloured), solid_pixels(drawing, name_layers(drawing, board.labels), dark)
    )
    return [code for code, label in board.labels.items() if any(both.crop(piece).getbbox() for piece in label.pieces)]


def unit_in_every_province(variant):
    opening = play.opening(variant, "seed")
    sample = replace(with_units(STANDARD, FRANCE="A PAR").units[0], power=variant.played_powers[0])
    units = []
    for code, province in variant.board.provinces.items():
        if province.terrain is not Terrain.IMPASSABLE:
            like = [unit for unit in opening.units if unit.kind is UnitKind.FLEET and province.fleet]
            coast = next(iter(drawing_of(variant).regions[code].coasts), None) if like else None
            units.append(replace((like or opening.units or [sample])[0], province=code, coast=coast, cargo=None))
    return replace(opening, units=tuple(units))


def crowded_turn(variant, seed):
    """Half the provinces hold a unit, and every unit moves, bounces or supports. Some are dislodged."""
    chance = Random(seed)
    full = unit_in_every_province(variant)
    by_province = {unit.province: unit for unit in full.units}
    units = chance.sample(full.units, len(full.units) // 2)
    results = []
    for unit in units:
        other = by_province[chance.choice(sorted(variant.board[unit.province].borders & by_province.keys()))]
        order = chance.choice([Move(other, Place(unit.province, unit.coast))] * 2 + [Support(unit, other)])
        results.append(Result(order, chance.choice([Done(), Done(), NotSoOrdered(None)])))
    dislodged = tuple(Dislodgement(unit, ()) for unit in units[:4])
    return Adjudication(full.phase, replace(full, units=tuple(units)), tuple(results), dislodged)


@pytest.mark.parametrize("variant", BOARDS, ids=lambda variant: variant.id)
@pytest.mark.every_variant
def test_no_unit_touches_a_name_wherever_it_stands(variant):
    board = board_of(variant, unit_in_every_province(variant))
    assert names_touching(variant, board, board.marks) == []


@pytest.mark.parametrize("variant", BOARDS, ids=lambda variant: variant.id)
@pytest.mark.every_variant
def test_in_a_crowded_turn_no_mark_touches_a_name_and_no_line_lies_over_one(variant):
    played = crowded_turn(variant, variant.id)
    board = board_of(variant, played.position, played)
    assert names_touching(variant, board, board.marks) == []

    drawn = [layer.svg for layer in _picture(variant, played.position, played, "", ()).layers]
    first_name = min(drawn.index(layer.svg) for layer in name_layers(drawing_of(variant), board.labels))
    assert all(drawn.index(layer.svg) < first_name for layer in line_layers(board.lines))
    assert len(names_touching(variant, board, line_layers(board.lines))) <= max(
        3, len(variant.board.provinces) // 25
    )  # Where there is no room, it runs behind.


def test_ruhr_steps_aside_from_the_arrows_and_the_dislodged_unit_round_it():
    position = with_units(STANDARD, GERMANY="A RUH, A KIE, A HOL", FRANCE="A BUR, A BEL, A MUN")
    at, ruhr = position.occupant, Place("RUH")
    orders = [Move(at["BUR"], ruhr), Support(at["BEL"], at["BUR"], ruhr), Move(at["KIE"], Place("MUN"))]
    played = play.play(STANDARD, position, orders)
    board = board_of(STANDARD, played.position, played)
    assert played.dislodged
    assert names_touching(STANDARD, board, [*board.marks, *line_layers(board.lines)]) == []
    assert not any(touching(boxes_along(line), board.labels["RUH"].box) for line in board.lines)
