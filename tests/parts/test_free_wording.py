"""The variants' orders in a player's own words. The cases are model-labelled."""

import pytest

from mailgm.language.orders.grammar import language_of
from mailgm.language.orders.read import read_orders
from mailgm.language.orders.write import write_order
from mailgm.rules import play
from mailgm.variant_library import VariantLibrary
from tests.parts.middle_earth.table import THIRD_AGE, mordor, third_age
from tests.parts.middle_earth.test_notation import LANDS, eriador, reading
from tests.parts.militarism.table import VARIANT, Table

GONDOR = {
    "PERMIT ROHAN": """I give Rohan permission to enter Minas Tirith|Grant Rohan access to Minas Tirith
Let Rohan into Minas Tirith|Open Minas Tirith to Rohan|I grant entry to Rohan|I hereby allow Rohan to enter Minas Tirith
Let Rohan enter Minas Tirith|I give permission for Rohan to enter Minas Tirith""",
    "DO NOT PERMIT ROHAN": """I refuse Rohan entry to Minas Tirith|Revoke Rohan's permission|Close Minas Tirith to Rohan
Don't let Rohan into Minas Tirith|Bar Rohan from Minas Tirith|I withdraw Rohan's permission to enter Minas Tirith""",
    "DECLARE WAR ON ROHAN": "I hereby declare war on Rohan|We are at war with Rohan|I go to war against Rohan",
}
ERIADOR = {
    "ALWAYS TAKE THE RING": """If I find the Ring, pick it up|Should I find the Ring, I'll take it
Always pick the Ring up
If any of my units finds the Ring, grab it|Pick the Ring up if I find it|If the Ring turns up, keep it""",
    "NEVER TAKE THE RING": "If I find the Ring, leave it alone|If I find the Ring, don't pick it up",
    "SA EVE - LHU": """SA Evendim boards F Lhun|SA Evendim gets aboard F Lhun|Load SA Evendim onto F Lhun
F Lhun takes on SA Evendim|SA Evendim is picked up by F Lhun""",
    LANDS: """F Ice Bay puts its army ashore at Arnor|SA Ice Bay goes ashore in Arnor
F Ice Bay drops off the army in Arnor""",
}


def cases(table):
    return [(text, meant) for meant, texts in table.items() for text in texts.replace("\n", "|").split("|")]


def filed(game, power, text):
    return "; ".join(write_order(order, game.variant) for order in game.read(power, text))


@pytest.mark.parametrize(("text", "meant"), cases(GONDOR))
def test_permits_and_war(text, meant):
    assert filed(third_age(), "GONDOR", text) == meant


@pytest.mark.parametrize(("text", "meant"), cases(ERIADOR))
def test_the_ring_and_fleets(text, meant):
    assert filed(eriador(), "ERIADOR", text) == meant


@pytest.mark.parametrize(
    "text", ["Turn SA Poros into a fleet", "SA Poros is to become a fleet", "SA Poros is converted to a fleet"]
)
def test_conversion(text):
    assert filed(mordor(GONDOR="SA POR"), "GONDOR", text) == "SA POR CONVERTS"


@pytest.mark.parametrize(
    "text", ["I nominate Paris, Brest and Kiel as my homes", "My home centres shall be Par, Bre and Kie"]
)
def test_homes(text):
    anarchy = VariantLibrary().by_id("anarchy-1")
    position = play.opening(anarchy, "1")
    read = read_orders([text], anarchy, position, next(iter(anarchy.powers)))
    assert [write_order(order, anarchy) for order in read.sheet.orders] == ["HOMES BRE, KIE, PAR"]


def test_a_boarding_that_moves_the_other_unit_gets_a_note():
    game = third_age(ERIADOR="F ICE, SA ARN")
    (note,) = reading(game, "ERIADOR", "SA Arnor boards F Ice Bay").notes
    assert "it is the fleet that moves" in note.message


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("C Ber-Pru, the other corps to Silesia", "2C BER - SIL"),
        ("2C Ber-Pru\nThe remaining corps holds", "1C BER H"),
        ("C Ber-Pru; the rest to Sil", "2C BER - SIL"),
        ("The other corps in Berlin to Silesia\n2C Ber-Pru", "1C BER - SIL"),
        ("2C Ber-Sil, the other one supports C Mun", "1C BER S 1C MUN"),
    ],
)
def test_the_rest_of_a_stack(text, meant):
    read = Table(G="3C BER, 1C MUN").read("G", text)
    assert meant in [write_order(order, VARIANT) for order in read.sheet.orders]
    assert read.notes


@pytest.mark.parametrize("variant", [THIRD_AGE, VARIANT], ids=lambda variant: variant.id)
@pytest.mark.parametrize("file", ["plans/conditions.lark", "plans/retreats.lark"])
def test_the_grammars_of_plans_fit_each_variant(variant, file):
    assert "otherwise" in language_of(variant, file).lexicon.keywords


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Berlin: 2 corps to Silesia, 1 to Prussia", "2C BER - SIL; 1C BER - PRU"),
        ("2 corps to Silesia, 1 to Prussia", "2C BER - SIL; 1C BER - PRU"),
        ("2C Ber-Sil, 1 holds", "2C BER - SIL; 1C BER H"),
        ("2C Ber-Sil, 2 to Pru", "2C BER - SIL"),
        ("1 corps to Silesia", ""),
    ],
)
def test_units_with_no_space_are_those_of_the_order_before_or_the_only_ones_that_fit(text, meant):
    read = Table(G="3C BER, 1C MUN").read("G", text)
    assert "; ".join(write_order(order, VARIANT) for order in read.sheet.orders) == meant
    assert bool(read.errors or read.questions) == (";" not in meant)
