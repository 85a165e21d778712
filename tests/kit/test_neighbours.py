"""A province lists its neighbours once, and the army and fleet borders are worked out."""

import json

import pytest

from mailgm.variant_library import VariantLibrary
from tests.kit.workshop import edits, faults, write


def board(folder):
    return VariantLibrary().by_id_or_path(str(folder)).board


def sails(province, coast=None):
    return sorted(map(str, province.fleet[coast]))


@pytest.mark.parametrize("from_both_sides", [True, False])
def test_the_regular_board_needs_no_exception(tmp_path, from_both_sides):
    regular = board("standard")
    lines = ["[provinces]"]
    for code, province in regular.provinces.items():
        listed = sorted(other for other in province.borders if from_both_sides or other > code)
        coasts = ", ".join(f"{coast} = {json.dumps(sails(province, coast))}" for coast in province.coasts)
        lines.append(f"{code} = {{ neighbours = {json.dumps(listed)}, coasts = {{ {coasts} }} }}")
    folder = write(edits(tmp_path / "again", ""), {"board.toml": "\n".join(lines)})
    assert faults(folder) == []
    assert board(folder).provinces == regular.provinces


def test_a_shore_joins_the_coast_whose_sea_it_shares(tmp_path):
    text = '[provinces.STP]\nneighbors = ["FIN", "LVN", "MOS", "NWY"]\ncoasts = { NC = ["BAR"], SC = ["BOT"] }'
    assert board(edits(tmp_path / "v", text)).provinces == board("standard").provinces


def test_new_neighbours_replace_the_inherited_borders_on_both_sides(tmp_path):
    changed = board(edits(tmp_path / "v", '[provinces.GAS]\nneighbours = ["MAO", "PAR", "SPA/NC", "SWI"]'))
    assert changed["GAS"].army == {"PAR", "SPA"}
    assert sails(changed["GAS"]) == ["MAO", "SPA/NC"]
    assert "GAS" not in changed["BRE"].borders


def test_exceptions_are_applied_afterwards(tmp_path):
    text = """
        [provinces.YOR]
        neighbours = ["EDI", "LON", "LVP", "NTH", "WAL"]
        [borders]
        fleet = ["YOR-LVP"]
        no_fleet = ["YOR-EDI"]
        no_army = ["YOR-LON"]
    """
    yorkshire = board(edits(tmp_path / "v", text))["YOR"]
    assert sails(yorkshire) == ["LON", "LVP", "NTH"]
    assert yorkshire.army == {"EDI", "LVP", "WAL"}


@pytest.mark.parametrize(
    ("code", "entry", "fault"),
    [
        ("PAR", 'neighbours = ["BRE", "BRU"]', "BRU is not the code of a province"),
        ("PAR", 'neighbours = ["BRE", "PAR"]', "PAR borders itself"),
        ("PAR", 'neighbours = ["BRE", "ENG"]', 'PAR is land and ENG is sea: make the land "coast"'),
        ("PAR", 'neighbours = ["BRE", "SPA/NC"]', "name no coast"),
        ("PAR", 'neighbours = "BRE"', "must be a list"),
        ("PAR", 'army = ["BRE"]\nneighbours = ["BRE"]', "is worked out from `neighbours`"),
        ("GAS", 'neighbours = ["MAO", "SPA"]', "a fleet could go GAS-SPA/NC or GAS-SPA/SC"),
        ("GAS", 'neighbours = ["MAO", "SPA/EC"]', "SPA has no coast EC"),
        ("LYO", 'neighbours = ["MAR", "SPA"]', "a fleet could go LYO-SPA/NC or LYO-SPA/SC"),
    ],
)
def test_a_fault_is_given_with_its_line(tmp_path, code, entry, fault):
    found = faults(edits(tmp_path / "v", f"[provinces.{code}]\n{entry}"))
    assert [line for line in found if line.startswith("variant.toml:4: ") and fault in line], found
