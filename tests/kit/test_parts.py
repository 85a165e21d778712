"""The rule parts and calendars that the zines describe for games whose rules they don't print."""

import pytest

from tests.kit.workshop import edits, faults, mailgm, outcomes, played

VICTORY = '[[parts]]\nuse = "centre-victory"\n'
FRENCH = {"FRANCE": ["BRE", "MAR", "PAR", "SPA", "BEL", "MUN"]}


def with_part(folder, text, first=VICTORY):
    folder = edits(folder / "mine", f"{first}[[parts]]\n{text}\n")
    assert faults(folder) == []
    return folder


def builds(folder, *orders, centers=FRENCH):
    return outcomes(played(folder, {"FRANCE": orders}, phase="W1901A", units={}, centers=centers)[0])


def test_builds_only_at_named_sites(tmp_path):
    folder = with_part(tmp_path, 'use = "build-sites"\nsites.FRANCE = ["A PAR", "F BRE", "BEL", "HOL"]')
    assert builds(folder, "A BRE B", "A MAR B", "A HOL B", "F BRE B", "A PAR B", "F BEL B") == {
        "A BRE B": "only fleets can be built in Brest",
        "A MAR B": "Marseilles is not one of the power's home centres",
        "A HOL B": "the power doesn't own Holland",
        "F BRE B": True,
        "A PAR B": True,
        "F BEL B": True,
    }


@pytest.mark.parametrize(
    ("option", "owned", "built"),
    [
        ("", ["SPA", "MUN"], ["A SPA B", "A MUN B"]),
        ("needs_home = true", ["SPA", "MUN"], []),
        ("needs_home = true", ["SPA", "MUN", "PAR"], ["A SPA B", "A MUN B"]),
        ("only_homes = true", ["SPA", "MUN"], ["A MUN B"]),
    ],
)
def test_builds_in_any_owned_centre(tmp_path, option, owned, built):
    folder = with_part(tmp_path, f'use = "build-anywhere"\n{option}')
    results = builds(folder, "A POR B", "A GAS B", "A SPA B", "A MUN B", centers={"FRANCE": owned})
    assert [order for order, ok in results.items() if ok is True] == built


def test_building_anywhere_leaves_the_1971_removal_as_it_was(tmp_path):
    folder = with_part(tmp_path, 'use = "build-anywhere"')
    position = {"units": {"FRANCE": ["A BUR", "A MOS"]}, "centers": {"FRANCE": ["MOS"]}}
    assert played(folder, {}, phase="W1901A", rulebook="1971", **position)[0]["units"] == {"FRANCE": ["A BUR"]}


def test_a_centre_won_this_year_is_built_in_by_mail(tmp_path, open_judge):
    with_part(tmp_path / "own", 'use = "build-anywhere"')
    game = open_judge(judge=f"variants = '{tmp_path / 'own'}'").game("mine")
    for orders in ("A Par H", "A Mar-Spa", "Build A Mar", "A Spa-Por", "A Por H", "Build F Spa/nc"):
        game.run(FRANCE=orders)
    assert "F SPA/NC" in game.export()["units"]["FRANCE"]


@pytest.mark.parametrize(
    ("phase", "centers", "winner"),
    [
        ("F1901M", {"FRANCE": ["PAR", "BRE"], "ITALY": ["ROM", "NAP", "VEN"]}, None),
        ("F1901M", {"FRANCE": ["PAR", "BRE", "MAR"], "RUSSIA": ["MOS", "STP", "WAR", "SEV"]}, "FRANCE"),
        ("S1901M", {"FRANCE": ["PAR", "BRE", "MAR"]}, None),
        ("F1901M", {"ITALY": ["ROM", "TUN"]}, "ITALY"),
        ("F1901M", {"FRANCE": ["PAR", "BRE", "MAR"], "ITALY": ["ROM", "TUN"]}, None),
        ("F1901M", {"FRANCE": ["PAR", "BRE", "MAR"], "ITALY": ["ROM", "TUN", "NAP"]}, "ITALY"),
    ],
)
def test_each_power_has_its_own_goal(tmp_path, phase, centers, winner):
    goals = 'goals.FRANCE = { centers = 3 }\ngoals.ITALY = { centers = 2, holding = ["TUN"] }'
    folder = with_part(tmp_path, f'use = "power-victory"\n{goals}', first="")
    assert played(folder, {}, phase=phase, units={}, centers=centers)[0]["winner"] == winner


def test_bad_sites_and_goals_are_all_found(tmp_path):
    text = (
        '[[parts]]\nuse = "build-sites"\nsites.FRANCE = ["F PAR"]\nsites.SPAIN = ["SPA"]\nsites.ITALY = ["ROM"]\n'
        '[[parts]]\nuse = "power-victory"\ngoals.FRANCE = { centers = 35 '
        '}\ngoals.ITALY = { centers = 3, holding = ["TUS"] }\n'
    )
    assert [line.split(": ")[:2] for line in faults(edits(tmp_path / "mine", text))] == [
        ["variant.toml:5", "parts[1].sites.FRANCE"],
        ["variant.toml:6", "parts[1].sites.SPAIN"],
        ["variant.toml:10", "parts[2].goals.FRANCE.centers"],
        ["variant.toml:11", "parts[2].goals.ITALY.holding"],
    ]


def test_carrying_takes_the_place_of_convoy_on_the_regular_board(tmp_path):
    folder = with_part(tmp_path, 'use = "carried-armies"\n[[parts]]\nuse = "no-convoys"')
    units = {"ENGLAND": ["A YOR", "F LON", "A WAL", "F ENG"]}
    orders = ["A YOR-LON", "A WAL-BRE", "F ENG C A WAL-BRE"], ["F LON-NTH"], ["F NTH disembark A NWY"]
    steps = [
        {"phase": p, "orders": {"ENGLAND": o}} for p, o in zip(("S1901M", "F1901M", "S1902M"), orders, strict=True)
    ]
    first, _, last = played(folder, *steps, units=units, centers={"ENGLAND": ["LON", "EDI", "LVP", "BEL"]})
    assert first["units"] == {"ENGLAND": ["A WAL", "F ENG", "F+A LON"]}
    assert last["units"] == {"ENGLAND": ["A NWY", "A WAL", "F ENG", "F NTH"]}


def test_a_calendar_by_months(tmp_path):
    seasons = (
        '{ name = "{month}", kind = "moves", captures = true },'
        '{ name = "{month} {year} retreats", kind = "retreats", captures = true }'
    )
    months = '{ name = "November" }, { name = "December" }'
    folder = edits(tmp_path / "mine", f"[calendar]\nyear = 1870\nmonths = [{months}]\nseasons = [{seasons}]")
    assert faults(folder) == []
    phases = [step["phase"] for step in played(folder, {}, {}, {})]
    assert phases == ["November 1870", "December 1870", "November 1871"]


def test_years_count_down_to_1_bc_and_go_on_to_1_ad(tmp_path):
    folder = edits(tmp_path / "mine", '[calendar]\nyear = "2 BC"')
    assert [step["phase"] for step in played(folder, *[{}] * 7)][::2] == ["S2BCM", "S1BCM", "S1ADM", "S2ADM"]
    assert "is not a phase" in mailgm("adjudicate", stdin=f'{{"variant": "{folder}", "phase": "S0M"}}').output


@pytest.mark.parametrize("name", ["F219BCM", "F219M", "Fall 219 BC", "fall 219 b.c.", "Autumn 219 BCE", "Fall 219"])
def test_a_later_phase_has_a_smaller_year_bc(tmp_path, name):
    folder = edits(tmp_path / "mine", '[calendar]\nyear = "220 BC"')
    later, passed = played(
        folder,
        {"phase": name, "orders": {"FRANCE": ["A PAR-BUR"]}},
        {"phase": "S220BCM", "orders": {"FRANCE": ["A BUR-PAR"]}},
    )
    assert later["phase"] == "F219BCM"
    assert "A BUR" in passed["units"]["FRANCE"]


def test_an_early_year_is_not_taken_for_a_short_one(tmp_path):
    folder = edits(tmp_path / "mine", "[calendar]\nyear = 1")
    assert played(folder, {}, phase="S60M")[0]["phase"] == "S60M"


def test_an_unplayed_power_has_no_seat_and_takes_no_centre(tmp_path, open_judge):
    edits(tmp_path / "own" / "mine", '[powers.TURKEY]\nplayed = false\nunits = ["A BUL"]')
    game = open_judge(judge=f"variants = '{tmp_path / 'own'}'").game("mine")
    game.run()
    game.run()
    exported = game.export()
    assert "TURKEY" not in exported["players"]
    assert (exported["units"]["TURKEY"], exported["centers"]["TURKEY"]) == (["A BUL"], ["ANK", "CON", "SMY"])


def test_a_site_that_is_no_centre_needs_no_owning(tmp_path):
    folder = with_part(tmp_path, 'use = "build-sites"\nsites.FRANCE = ["A PAR", "F PIC"]')
    assert builds(folder, "A PIC B", "F PIC B") == {"A PIC B": "only fleets can be built in Picardy", "F PIC B": True}
    assert (
        "nothing can be built in ENG"
        in faults(edits(tmp_path / "wet", '[[parts]]\nuse = "build-sites"\nsites.FRANCE = ["ENG"]'))[0]
    )


def test_a_running_judge_sees_a_variant_added_and_edited(open_judge, tmp_path):
    (tmp_path / "own").mkdir()
    judge = open_judge(judge=f"variants = '{tmp_path / 'own'}'")
    assert "no variant" in judge.gm.send("CREATE one mine").text
    edits(tmp_path / "own" / "mine", "")
    judge.gm.send("CREATE one mine")
    edits(tmp_path / "own" / "mine", "[calendar]\nyear = 1914")
    judge.gm.send("CREATE two mine")
    assert [judge.export(name)["phase"] for name in ("one", "two")] == ["S1901M", "S1914M"]


@pytest.mark.parametrize(
    "part", ['use = "power-victory"\ngoals.TURKEY = { centers = 9 }', 'use = "fleet-limits"\nbuilds.TURKEY = 1']
)
def test_a_part_may_name_a_power_that_the_deal_leaves_out(tmp_path, part):
    deal = '[[parts]]\nuse = "deal"\nplayers = 3\nhomes = 3\n'
    folder = with_part(tmp_path, part, first=VICTORY + deal)
    (step,) = played(folder, {}, phase="F1901M")
    assert (sorted(step["units"]), step["winner"]) == (["AUSTRIA", "ENGLAND", "FRANCE"], None)
