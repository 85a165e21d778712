import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailgm.variant_library import VariantLibrary
from tests.kit.workshop import edits, faults, mailgm, outcomes, played, shown, write

RULES = """\
name = "Bay"

[calendar]
year = 1901
seasons = [
    { name = "Spring", kind = "moves", captures = true },
    { name = "Summer", kind = "retreats", captures = true },
    { name = "Winter", kind = "adjustments" },
]

[[parts]]
use = "centre-victory"

[powers.EAST]
homes = ["EST"]
units = ["A EST"]

[powers.WEST]
homes = ["WST"]
units = ["F WST"]
"""

BOARD = """\
[provinces.BAY]
name = "The Bay"
kind = "sea"
fleet = ["EST", "WST"]

[provinces.EST]
name = "Eastport"
kind = "coast"
center = true
army = ["MID"]
fleet = ["BAY"]

[provinces.MID]
name = "Mídland"
kind = "land"
center = true
army = [
    "EST",
    "WST",
]

[provinces.WST]
name = "Westport"
kind = "coast"
center = true
army = ["MID"]
fleet = ["BAY"]
"""


def bay(folder, *changes, **more):
    files = {"variant.toml": RULES, "board.toml": BOARD}
    for old, new in changes:
        name = next(name for name, text in files.items() if old in text)
        files[name] = files[name].replace(old, new, 1)
    return write(folder / "bay", files | more)


@pytest.mark.parametrize("name", VariantLibrary().folders)
def test_every_shipped_variant_passes(name):
    assert mailgm("variant", "check", name).output == f"{name}: no faults.\n"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('army = ["MID"]', "army = []", ("board.toml:18: provinces.MID.army: one-way border: "
"an army can go from MID to EST")),
        ('"EST", "WST"]', '"EST", "WST", "MID"]', "board.toml:4: provinces.BAY.fleet: MID is land, so a fleet"),
        ('"EST", "WST"]', '"EST", "WST/NC"]', "board.toml:4: provinces.BAY.fleet: a fleet can't stand in WST/NC"),
        ('"WST",\n', '"WST",\n"WSTT",\n', "board.toml:20: provinces.MID.army: WSTT is not the code of a province. Did"),
        ('"WST",\n', '"WST", "MID"\n', "board.toml:19: provinces.MID.army: MID borders itself"),
        ('"WST",\n', '"WST", "BAY"\n', "board.toml:19: provinces.MID.army: BAY is sea, so an army can't go there"),
        ('kind = "land"', 'kind = "coast"', "board.toml:15: provinces.MID.kind: impossible coast"),
        ('kind = "land"', 'kind = "land"\ncoasts.NC = []', "board.toml:16: provinces.MID.coasts: impossible coast"),
        ('kind = "land"', 'kind = "land"\ncoasts.XC = []', "board.toml:16: provinces.MID.coasts.XC: a coast is one of"),
        ('"Westport"', '"MIDLAND"', "board.toml:23: provinces.WST.name: clashing names: 'MIDLAND' would mean both MID"),
        ('"Westport"', '"?"', "board.toml:23: provinces.WST.name: '?' needs a letter or a digit"),
        ("[provinces.MID]", '[provinces.ISL]\nname = "Isle"\nkind = "land"\n[provinces.MID]',
         "board.toml:13: provinces.ISL: ISL is unreachable"),
        ("centre-victory", "center-victory", "variant.toml:12: parts[1].use: 'center-victory' is not one of"),
        ('victory"', 'victory"\ncenters = 4', "variant.toml:13: parts[1].centers: no one can win with 4 of the 3"),
        ('"F WST"', '"F MID"', "variant.toml:20: powers.WEST.units: 'F MID' can't stand there"),
        ('"F WST"', '"F EST"', "variant.toml:20: powers.WEST.units: there is no room for 'F EST'"),
        ('homes = ["WST"]', 'homes = ["BAY"]', "variant.toml:19: powers.WEST.homes: BAY is not a supply centre"),
        ('homes = ["WST"]', 'homes = ["EST"]', "variant.toml:19: powers.WEST.homes: EST can't belong to both"),
        ('homes = ["WST"]', 'aliases = ["east"]', "variant.toml:19: powers.WEST.aliases: clashing names"),
        ('homes = ["WST"]', "played = false", "variant.toml:14: powers: a game needs at least two played powers"),
        ('"retreats"', '"interlude"', ("variant.toml:5: calendar.seasons: "
"Spring must be followed by a season of retreats")),
        ('"adjustments"', '"builds"', "variant.toml:8: calendar.seasons[3].kind: must be one of"),
        ("year = 1901", "year = 0", "variant.toml:4: calendar.year: must be a year such as"),
        ("[calendar]", '[settings]\ngrace = "soon"\n[calendar]', "variant.toml:4: settings.grace: "),
        ("[calendar]", '[settings]\nanonymous = "yes"\n[calendar]', "variant.toml:4: settings.anonymous: must be true"),
        ('"Eastport"', "“Eastport”", "board.toml:7: it isn't TOML: "),
    ],
)  # fmt: skip
def test_a_fault_is_named_with_its_file_line_and_key(tmp_path, old, new, expected):
    assert faults(bay(tmp_path, (old, new)))[0].startswith(expected)


def test_all_the_faults_come_at_once_and_none_begets_another(tmp_path):
    folder = bay(
        tmp_path,
        ("[[parts]]\n", '[[parts]]\nuse = "dragons"\nfire = true\n[[parts]]\nuse = "no-convoys"\nat = 1\n[[parts]]\n'),
        ('["A EST"]', '["A BAY", "X EST"]'),
        ('homes = ["WST"]', 'hoems = ["WST"]'),
        ('kind = "land"\ncenter = true', 'kind = "hill"\ncenter = "yes"'),
        ('"EST", "WST"]', '"EST"]'),
        **{"drawing.json": '{"size": [9, 9],\n"provinces": {\n"BAY": {"shapes": []},\n"EST": {"shapes": 3}}}'},
    )
    assert [": ".join(line.split(": ")[:2]) for line in faults(folder)] == [
        "board.toml:15: provinces.MID.kind",
        "board.toml:16: provinces.MID.center",
        "board.toml:27: provinces.WST.fleet",
        "drawing.json:1: drawing.size",
        "drawing.json:2: drawing.provinces",
        "drawing.json:3: drawing.provinces.BAY.shapes",
        "drawing.json:4: drawing.provinces.EST.shapes",
        "variant.toml:12: parts[1].use",
        "variant.toml:16: parts[2].at",
        "variant.toml:22: powers.EAST.units",
        "variant.toml:22: powers.EAST.units",
        "variant.toml:25: powers.WEST.hoems",
    ]


def test_a_border_may_be_one_way_on_purpose(tmp_path):
    folder = bay(tmp_path, ('army = ["MID"]', "army = []"), ('kind = "land"', 'kind = "land"\none_way = ["EST"]'))
    assert faults(folder) == []
    assert outcomes(played(folder, {"EAST": ["A EST-MID"]})[0])["A EST - MID"] is not True


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252") + b"\x1a",
        lambda text: text.replace(" ", "\u00a0").replace("\n", "\r").encode(),
    ],
)
def test_files_read_alike_however_they_were_saved(tmp_path, saved):
    folder = write(tmp_path / "other" / "bay", {"variant.toml": saved(RULES), "board.toml": saved(BOARD)})
    assert shown(folder) == shown(bay(tmp_path))


@pytest.mark.parametrize(
    "content", [b"", bytes(range(256)), b"a = " + b"[" * 5000, b"a." * 900 + b"b = 1", b"#" * 2_000_001]
)
def test_a_file_of_nonsense_is_a_fault(tmp_path, content):
    assert faults(write(tmp_path / "odd", {"variant.toml": content}))[0].startswith("variant.toml:1: ")


VALUES = [
    "1",
    "-1",
    '""',
    '"x"',
    "[]",
    "[1]",
    '["x"]',
    "[[]]",
    "{}",
    "{ a = 1 }",
    "[{ a = 1 }]",
    "true",
    "1.5",
    "2027-01-01",
]
KEYS = [
    *("name", "based_on", "remove", "rulebook", "resolver", "parts", "settings", "settings.press", "drawing"),
    *("borders", "borders.army"),
    *("calendar", "calendar.year", "calendar.seasons", "calendar.months", "calendar.start", "powers"),
    *("powers.EAST", "powers.EAST.units", "powers.EAST.name", "provinces", "provinces.MID", "provinces.MID.army"),
    *("provinces.EST.coasts", "provinces.EST.coasts.NC", "provinces.EST.aliases", 'provinces."a.b".name'),
]  # fmt: skip


@settings(max_examples=120)
@given(st.dictionaries(st.sampled_from(KEYS), st.sampled_from(VALUES), min_size=1, max_size=3))
def test_no_value_in_any_key_gives_a_traceback_and_what_passes_can_be_played(tmp_path_factory, values):
    root = tmp_path_factory.mktemp("odd")
    bay(root)
    lines = ({"based_on": '"bay"'} | values).items()
    folder = write(root / "odd", {"variant.toml": "".join(f"{key} = {value}\n" for key, value in lines)})
    checked = mailgm("variant", "check", folder)
    assert "a part failed" not in checked.output
    assert mailgm("variant", "show", folder).exit_code <= checked.exit_code


def test_faults_in_edits_are_placed_in_the_file_that_made_them(tmp_path):
    text = (
        'remove = ["powers.SPAIN"]\n[borders]\narmy = [\n"LON-PIC",\n"LON-XXX",\n]\nfleet '
        '= ["PAR-BRE"]\nno_army = ["PAR-MOS"]\n'
    )
    assert faults(edits(tmp_path / "mine", text)) == [
        "variant.toml:3: remove: the base has no key 'powers.SPAIN'.",
        "variant.toml:7: borders.army: XXX is not the code of a province.",
        "variant.toml:9: borders.fleet: PAR is land, so a fleet can't go there from BRE",
        "variant.toml:9: borders.fleet: PAR is land, so a fleet can't stand there",
        "variant.toml:10: borders.no_army: there is no border PAR-MOS to close",
    ]


def test_a_loop_of_bases_and_a_missing_base(tmp_path):
    edits(tmp_path / "two", "", base="one")
    (loop,) = faults(edits(tmp_path / "one", "", base="two"))
    assert loop.endswith("two/variant.toml:1: based_on: one is based on two, on one, which makes a loop")
    assert "Did you mean standard?" in faults(edits(tmp_path / "lost", "", base="standrad"))[0]


def test_parts_that_leave_out_the_victory_get_a_warning(tmp_path):
    (warning,) = faults(edits(tmp_path / "endless", '[[parts]]\nuse = "build-anywhere"\n'))
    assert warning.startswith("variant.toml:3: warning: parts: no part ends the game")


def test_a_path_may_be_a_file_of_the_variant_but_not_just_any_folder(tmp_path):
    assert mailgm("variant", "check", bay(tmp_path) / "board.toml").output == "bay: no faults.\n"
    refused = mailgm("variant", "check", tmp_path)
    assert refused.exit_code == 1
    assert "is not a folder with a variant.toml" in refused.output


@pytest.mark.parametrize(
    ("text", "warns"),
    [
        ('name = "Another game"', True),
        ("powers.ITALY.played = false", True),
        ('settings.grace = "24 hours"', False),
        ('name = "Another game"\nremove = ["sheet"]', False),
    ],
)
def test_a_rules_sheet_inherited_from_a_different_game_is_a_warning(tmp_path, text, warns):
    found = faults(write(tmp_path / "mine", {"variant.toml": f'based_on = "standard"\n{text}'}))
    warning = "variant.toml:1: warning: based_on: players would get the rules sheet of standard, which is a different"
    assert [line[: len(warning)] for line in found] == [warning] * warns
