"""A package's rule part that adds an order, as the manual prints it."""

import sys
from importlib.metadata import EntryPoint
from types import ModuleType

import pytest

from mailgm import parts, plugins
from tests.kit.test_designing import printed
from tests.kit.workshop import edits, faults, outcomes, played

TAX = """
from mailgm.kit.parts import *
from dataclasses import replace

@record("pillage.tax")
class Tax(Order):
    by: str
    province: str
    power = property(lambda self: self.by)
    slot = "tax"

@record("pillage.paid")
class Paid(Success):
    pass

explain.register(Paid, lambda reason, variant: "paid in full")
write_order.register(Tax, lambda order, variant: f"TAX {order.province}")
reader = Reader("pillage")

@reader.rule("tax")
def _(tree, context):
    yield Candidates([Tax(context.sender(), place.province) for place in context.places(children(tree, PlaceName)[0])])

class Pillaging(Part):
    name, order_types, reader = "pillage", (Tax,), reader
    grammar = '%extend order: tax\\ntax: _TAX place\\n_TAX: "tax"'

    def begin(self, played, orders):
        results = tuple(Result(order, Paid()) for order in orders if isinstance(order, Tax))
        return replace(played, results=played.results + results), [each for each in orders if not isinstance(each, Tax)]
"""


@pytest.fixture
def install(monkeypatch, tmp_path, request):
    """Installs a package in this process, and returns the folder of a variant that uses its part."""

    def install(source):
        name = f"pillage{abs(hash(request.node.name))}"
        module = ModuleType(name)
        monkeypatch.setitem(sys.modules, name, module)
        exec(source.replace('"pillage.', f'"{name}.'), module.__dict__)
        point = EntryPoint("pillage", f"{name}:Pillaging", "mailgm.parts")
        monkeypatch.setattr(plugins, "entry_points", lambda group: [point])
        forget()
        text = 'powers.FRANCE.units = ["A MUN", "A PAR"]\npowers.GERMANY.units = ["A BER", "A KIE"]\n'
        return edits(tmp_path / "own" / "raids", f'{text}parts = [{{use = "centre-victory"}}, {{use = "pillage"}}]')

    def forget():
        parts.plugins.cache_clear()
        parts.catalogue.cache_clear()

    yield install
    forget()


def test_the_manuals_order_is_read_judged_and_carried_out(install):
    folder = install(printed("pillage.py"))
    assert faults(folder) == []
    (step,) = played(folder, {"FRANCE": ["burn Munich", "A Par lays waste"]})
    assert outcomes(step) == {"A MUN PILLAGES": True, "A PAR PILLAGES": "only another power's centre can be pillaged"}
    assert step["centers"]["GERMANY"] == ["BER", "KIE"]

    attack = {"GERMANY": ["A Kie-Mun", "A Ber S A Kie-Mun"]}
    (step,) = played(folder, {"FRANCE": ["A Mun pillages"], **attack})
    assert "dislodged" in outcomes(step)["A MUN PILLAGES"]
    assert "MUN" in step["centers"]["GERMANY"]


def test_an_order_that_is_for_no_unit(install):
    (step,) = played(install(TAX), {"FRANCE": ["Tax Paris", "A Par-Bur"]})
    assert outcomes(step) == {"TAX PAR": True, "A PAR - BUR": True}


@pytest.mark.trial
@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("unit _DASH?", "unit _DSAH?", "its grammar is faulty"),
        ('rule("pillage")', 'rule("plunder")', "its order pillage has no reader"),
        ("@write_order.register", "", "the order Pillage has no written form"),
        ('} pillages"', '} plunders"', "writes an order as 'A Munich plunders', but doesn't read that back"),
    ],
)
def test_a_faulty_order_is_found_by_the_check(install, old, new, fault):
    found = faults(install(printed("pillage.py").replace(old, new)))
    assert [line for line in found if "parts[2].use" in line and fault in line], found


@pytest.mark.trial
def test_the_manuals_order_by_mail(install, open_judge):
    folder = install(printed("pillage.py"))
    game = open_judge(judge=f"variants = '{folder.parent}'").game("raids")
    assert game["FRANCE"].send("MOVES").text.count("pillages") == 1
    assert "A Munich pillages" in game["FRANCE"].send("Please burn Munich.\nA Par-Bur").text
    game.gm.send("OVERRIDE A Mun pillages FAILS BECAUSE it rained")
    assert "it rained" in game.run().text
    assert "MUN" in game.export()["centers"]["GERMANY"]
    game.gm.send("ROLLBACK")
    assert "A Munich pillages" in game.run().text
    assert "MUN" not in game.export()["centers"]["GERMANY"]
