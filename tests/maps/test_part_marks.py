"""The marks for ice, capitals and naval bases."""

import pytest

from mailgm.language.positions import read_position
from mailgm.parts.ice.drawing import SNOWFLAKE
from mailgm.parts.moving_capital.drawing import ANCHOR, CROWN
from mailgm.reports.maps import draw_svg
from mailgm.variant_library import VariantLibrary

LIBRARY = VariantLibrary()


def drawn(name, **keys):
    variant = LIBRARY.by_id(name)
    return draw_svg(variant, read_position(keys, variant, "1"))


@pytest.mark.parametrize(("phase", "month"), [("December 1914", "January"), ("April 1915", "April")])
def test_five_frozen_provinces_share_one_entry_in_the_key(phase, month):
    svg = drawn("abstraction", phase=phase)
    assert svg.count(SNOWFLAKE) == 5 + 1
    assert f"Frozen in {month} 1915" in svg


def test_there_is_no_ice_in_may_and_the_key_explains_a_loaded_fleet():
    svg = drawn("abstraction", phase="May 1915", units={"FRANCE": ["F+A GOL"]})
    assert SNOWFLAKE not in svg
    assert "Army aboard" in svg


def test_only_the_capitals_and_bases_that_their_powers_own_are_marked():
    svg = drawn("1958", centers={"RUSSIA": ["STP", "SEV"], "ITALY": ["ROM", "BRE", "PAR"]})
    assert (svg.count(CROWN), svg.count(ANCHOR)) == (2 + 1, 2 + 1)
