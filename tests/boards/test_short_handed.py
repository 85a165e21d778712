"""The regular game for six players and for five, and variants that drop something of their base."""

import pytest

from mailgm.rules.tables import VariantError
from mailgm.variant_library import VariantLibrary
from tests.parts.anarchy.cases import LIBRARY, failures, last


@pytest.mark.parametrize(("variant", "unplayed"), [("six-player", {"ITALY"}), ("five-player", {"ITALY", "GERMANY"})])
def test_the_unplayed_powers_have_no_seat_and_their_units_stand(judge, variant, unplayed):
    game = judge.game(variant)
    before = game.export()
    assert before["units"].keys() - before["players"].keys() == unplayed
    game.run(FRANCE="A Par-Bur")
    results = game.run(FRANCE="A Bur-Mun").text
    assert "NMR" not in results
    assert all(game.export()["units"][power] == before["units"][power] for power in unplayed)


def test_no_one_can_order_an_unplayed_unit():
    step = last("five-player", ("S1901M", {"GERMANY": ["A Mun-Bur"]}))
    assert list(failures(step).values()) == ["no one plays this power"]
    assert "A MUN" in step["units"]["GERMANY"]


ATTACK = {"AUSTRIA": ["A Tyr-Ven", "F Tri S A Tyr-Ven"]}
UNITS = {"AUSTRIA": ["A TYR", "F TRI"], "ITALY": ["A VEN"], "FRANCE": ["A PIE"]}


def test_an_unplayed_unit_can_be_supported():
    step = last("six-player", ("S1901M", {**ATTACK, "FRANCE": ["A Pie S A Ven"]}), units=UNITS)
    assert step["units"]["ITALY"] == ["A VEN"]


def test_a_dislodged_one_vanishes_and_is_never_rebuilt():
    step = last("six-player", ("F1901M", ATTACK), (None, {}), phase="F1901M", units=UNITS)
    assert step["phase"] == "W1901A"
    assert "ITALY" not in step["units"]
    assert step["centers"]["ITALY"] == ["NAP", "ROM"]


@pytest.mark.parametrize(
    "variant", ["standard", "six-player", "five-player", "anarchy-1", "anarchy-2", "anarchy-4", "anonymity"]
)
def test_each_has_its_own_sheet_that_credits_the_designer(variant):
    chosen = LIBRARY.by_id(variant)
    assert chosen.sheet.startswith(f"# {chosen.name}\n")
    assert chosen.designer in chosen.sheet


def based_on_standard(folder, text):
    (folder / "own").mkdir()
    (folder / "own" / "variant.toml").write_text(f'based_on = "standard"\n{text}\n')
    return VariantLibrary(folder)


def test_remove_drops_keys_of_the_base(tmp_path):
    library = based_on_standard(tmp_path, 'remove = ["powers.ITALY", "provinces.SWI", "powers.FRANCE.units"]')
    own, base = library.by_id("own"), library.by_id("standard")
    assert base.powers.keys() - own.powers.keys() == {"ITALY"}
    assert base.board.provinces.keys() - own.board.provinces.keys() == {"SWI"}
    assert (len(own.powers["FRANCE"].units), len(base.powers["FRANCE"].units)) == (0, 3)


@pytest.mark.parametrize(
    ("keys", "why"), [('["powers.ITALI"]', "ITALY"), ('["name.first"]', "no key 'name.first'"), ('"powers"', "a list")]
)
def test_a_faulty_remove_is_refused(tmp_path, keys, why):
    with pytest.raises(VariantError, match=why):
        based_on_standard(tmp_path, f"remove = {keys}").by_id("own")
