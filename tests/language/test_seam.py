"""A rule part's own grammar fragment and reader, added with no edit to the language."""

import shutil
from dataclasses import replace

from mailgm import shipped
from mailgm.language.orders.read import read_orders
from mailgm.language.orders.reader import Candidates, Reader
from mailgm.language.orders.tree import UnitName, children
from mailgm.language.orders.write import print_order
from mailgm.parts import catalogue
from mailgm.rules import play
from mailgm.rules.conditions import Condition
from mailgm.rules.orders import UnitOrder
from mailgm.rules.part import Part
from mailgm.rules.plans import follow
from mailgm.rules.records import record
from mailgm.rules.variant import Variant
from tests.language.letters import STANDARD

FRAGMENT = """
%extend order: digs
digs: unit "digs a trench"
%extend fact: "it is" NOT? "raining" -> rains
"""


@record("dig")
class Dig(UnitOrder):
    pass


class Rains(Condition):
    def holds(self, evidence):
        return False


class Trenches(Part):
    name = "trenches"
    order_types = (Dig,)


def test_a_part_adds_an_order_and_a_condition(tmp_path, monkeypatch):
    shutil.copytree(shipped.GRAMMAR, tmp_path, dirs_exist_ok=True)
    (tmp_path / "parts").mkdir(exist_ok=True)
    (tmp_path / "parts/trenches.lark").write_text(FRAGMENT)
    reader = Reader("trenches")
    reader.rule("digs")(
        lambda tree, context: [Candidates([Dig(unit) for unit in context.own(children(tree, UnitName)[0])])]
    )
    reader.condition("rains")(lambda tree, context: Rains())
    print_order.register(Dig, lambda order, variant: "a trench")
    monkeypatch.setattr(shipped, "GRAMMAR", tmp_path)
    usual = catalogue()
    extended = replace(usual, parts={"trenches": Trenches}, readers={**usual.readers, "trenches": reader})
    variant = Variant({**STANDARD.data, "parts": [{"use": "trenches"}]}, extended)
    position = play.opening(variant, "")
    lines = ["A Pariss digs a trench", "IF it is not raining THEN A Mar digs a trench ELSE F Bre digs a trench"]

    reading = read_orders(lines, variant, position, "FRANCE")

    assert reading.sheet.orders == (Dig(position.occupant["PAR"]),)
    assert "taken for Paris" in reading.notes[0].message
    played = play.play(variant, position)
    followed = follow(variant, "FRANCE", reading.sheet, played.position, [played])
    assert followed.sheet.orders == (Dig(position.occupant["MAR"]),)
