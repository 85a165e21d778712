from itertools import accumulate
from pathlib import Path

import pytest

from mailgm.variant_library import VariantLibrary
from tests.kit.workshop import faults, mailgm, outcomes, played, shown, write

SHARED = Path(__file__).parents[3] / "shared" / "maps" / "dpjudge"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="DPjudge's maps aren't here")

GROUND = """\
# A cape between two seas.
Upper Sea = ups upper
Lower Sea = los
Cape (north coast) = cap/nc cap(nc) horn/nc
Cape (south coast) = cap/sc
Cape = cap
Harbour = har old+quay
Lagoon = lag
Moor = moo
Peak = pea
WATER UPS ABUTS CAP/NC HAR LOS
WATER LOS ABUTS CAP/SC LAG UPS
COAST CAP/NC ABUTS UPS HAR
COAST CAP/SC ABUTS LOS LAG
COAST cap ABUTS UPS LOS HAR LAG MOO
COAST HAR ABUTS UPS CAP/NC lag MOO
COAST LAG ABUTS LOS CAP/SC har MOO
LAND MOO ABUTS CAP HAR LAG PEA
SHUT PEA ABUTS MOO
"""
POWERS = "NORTH (NORTHERN) HAR\nF HAR\nNEW+SOUTH (SOUTHERN:Z) LAG\nA LAG\nUNOWNED CAP MOO\n"


class Import:
    """The amendments begin on line 2 of mine.map."""

    def __init__(self, folder, amendments="", **files):
        base = {"cape.geography": GROUND, "cape.map": "USE cape.geography\n" + POWERS}
        write(folder, base | {"mine.map": f"USE cape\n{amendments}\n"} | {f"{k}.map": v for k, v in files.items()})
        self.folder = folder / "out" / "mine"
        result = mailgm("variant", "import", folder / "mine.map", "--out", self.folder)
        self.said = result.stderr.replace(f"{folder}/", "")
        self.refused = result.exit_code == 1
        assert self.folder.exists() != self.refused, result.output

    @property
    def variant(self):
        assert not self.refused, self.said
        assert faults(self.folder) == []
        return VariantLibrary().by_id_or_path(str(self.folder))


def ground(variant):
    return {c: (p.terrain, p.center, p.army, p.fleet) for c, p in variant.board.provinces.items()}


def forces(variant):
    return {c: (p.name, p.adjective, set(p.homes), set(p.centers), set(p.units)) for c, p in variant.powers.items()}


def test_a_map_and_its_includes(tmp_path):
    imported = Import(tmp_path)
    board, south = imported.variant.board, imported.variant.powers["NEWSOUTH"]
    assert imported.said == ""
    assert (board["HAR"].army, {str(p) for p in board["HAR"].fleet[None]}) == ({"CAP", "LAG", "MOO"}, {"UPS", "CAP/NC"})
    assert (board["CAP"].coasts, board["MOO"].army) == (("NC", "SC"), {"CAP", "HAR", "LAG"})
    assert (board.find("old quay"), board.find("Horn")) == ("HAR", "CAP")
    assert (south.name, south.adjective, south.initial) == ("New South", "Southern", "Z")
    (step,) = played(imported.folder, {"NORTH": ["F Har-Cap"]}, phase="F1901M")
    assert (step["units"]["NORTH"], step["centers"]["NORTH"]) == (["F CAP/NC"], ["CAP", "HAR"])


def test_amendments_to_the_ground(tmp_path):
    amendments = (
        "DROP MOO\nLAG -> Salt Pan = sal lagoon\nAMEND HAR ABUTS -SAL LOS\namend SAL ABUTS -HAR\nAMEND LOS ABUTS HAR"
    )
    out = shown(Import(tmp_path, amendments).folder)
    assert {code: each["borders"] for code, each in out["provinces"].items()} == {
        "CAP": ["HAR", "LOS", "SAL", "UPS"],
        "HAR": ["CAP", "LOS", "UPS"],
        "LOS": ["CAP", "HAR", "SAL", "UPS"],
        "SAL": ["CAP", "LOS"],
        "UPS": ["CAP", "HAR", "LOS"],
    }
    assert out["powers"]["NEWSOUTH"]["homes"] == ["SAL"]


def test_coasts_are_joined_and_terrain_changes_without_losing_borders(tmp_path):
    board = Import(tmp_path, "AMEND CAP\nLAND PEA").variant.board
    assert (board["CAP"].coasts, board["UPS"].borders, board["PEA"].army) == ((), {"CAP", "HAR", "LOS"}, {"MOO"})


def test_borders_for_one_direction_or_for_fleets_only(tmp_path):
    imported = Import(tmp_path, "AMEND LOS ABUTS -UPS :UPS\nAMEND HAR ABUTS -LAG Lag\nAMEND LAG ABUTS -HAR Har")
    board = imported.variant.board
    assert ("LOS" in board["UPS"].borders, "UPS" in board["LOS"].borders) == (True, False)
    assert ("LAG" in board["HAR"].borders, "LAG" in board["HAR"].army) == (True, False)
    assert imported.said == ""


def test_amendments_to_the_powers(tmp_path):
    amendments = (
        "NORTH -HAR CAP\nOWNS CAP HAR\nUNITS\nF CAP/NC\nNORTH -> U+S+A (AMERICAN)\n"
        "_MOORS MOO\nDUMMY\nA MOO\nWEST\nA CAP\nUNPLAYED NEW+SOUTH\nVICTORY 3"
    )
    variant = Import(tmp_path, amendments).variant
    powers = {
        c: (p.name, p.played, p.homes, p.centers, [u.province for u in p.units]) for c, p in variant.powers.items()
    }
    assert powers == {
        "USA": ("USA", True, ("CAP",), ("CAP", "HAR"), []),
        "WEST": ("West", True, (), (), ["CAP"]),
        "MOORS": ("Moors", False, ("MOO",), ("MOO",), ["MOO"]),
    }
    assert (variant.board.centers, variant.parts[0].needed) == ({"CAP", "HAR", "MOO"}, 3)


@pytest.mark.parametrize(
    ("rules", "builds"),
    [
        ("", False),
        ("RULE BUILD_ANY", True),
        ("DIRECTIVES\nRULE REMOTE_BUILDS\nEND DIRECTIVES", True),
        ("RULE !BUILD_ANY BUILD_ANY", False),
    ],
)
def test_rules_about_building(tmp_path, rules, builds):
    (step,) = played(
        Import(tmp_path, rules).folder, {"NORTH": ["A MOO B"]}, phase="W1901A", centers={"NORTH": ["HAR", "MOO"]}
    )
    assert (outcomes(step)["A MOO B"] is True) == builds


@pytest.mark.parametrize(
    ("lines", "phases"),
    [
        ("BEGIN WINTER 1900 ADJUSTMENTS", "W1900A S1901M S1901R"),
        ("BEGIN WET 7 MOVEMENT\nFLOW WET:MOVEMENT,RETREATS DRY:ADJUSTMENTS", "W7M W7R D7A W8M"),
        (("BEGIN YEAR 220 MOVEMENT\nFLOW NEWYEAR:-1 "
"YEAR:MOVEMENT,RETREATS,ADJUSTMENTS"), "Y220BCM Y220BCR Y220BCA Y219BCM"),
        (("BEGIN A.D. 1425 MOVEMENT\nFLOW NEWYEAR:5 A.D.:MOVEMENT,RETREATS "
"IFYEARDIV:10 A.D.:ADJUSTMENTS"), "S1425M S1425R F1425M"),
        (("BEGIN B.C. 272 MOVEMENT\nFLOW NEWYEAR:-1 B.C.:MOVEMENT,RETREATS "
"IFYEARDIV:2 B.C.:ADJUSTMENTS"), "F272BCM F272BCR W272BCA"),
    ],
)  # fmt: skip
def test_calendars(tmp_path, lines, phases):
    calendar = Import(tmp_path, lines).variant.calendar
    sequence = accumulate(phases.split()[1:], lambda phase, _: calendar.after(phase), initial=calendar.first)
    assert [calendar.code(phase) for phase in sequence] == phases.split()


@pytest.mark.parametrize(
    ("lines", "named"),
    [
        *((word, word) for word in ("TEXTONLY", "FLAGS", "RESERVES", "MILITIA", "ROTATE")),
        ("NEWHOMES 1905", "NEWHOMES"),
        ("LEAGUE HANSA STRICT", "LEAGUE"),
        ("RULE NO_PRESS", "NO_PRESS"),
        ("VICTORY 4 3", "VICTORY"),
        ("IN SPRING: WATER PEA", "IN SPRING"),
        ("FROM S1904M\nDROP MOO\nFROM START", "DROP MOO"),
        ("PAYOLA DIRECTIVES\nRULE BUILD_ANY", "BUILD_ANY"),
        ("AMEND HAR ABUTS -LAG lag~", "lag~"),
        ("AMEND UPS ABUTS -LOS N:LOS(CAP)", "N:LOS(CAP)"),
        ("AMEND HAR ABUTS -LAG LAG", "a fleet can move from HAR to LAG, but not back"),
        ("AMEND HAR ABUTS -CAP CAP", "taken as CAP/NC"),
        ("NORTH +MOO\nRULE BUILD_ANY", "+MOO"),
        ("NORTH &SC", "&SC"),
        ("MOO -> Moor = moo har", "already means HAR"),
        ("MOO -> Moor = moo mo?", "mo?"),
        ("Heath = moo", "MOO is already the code of Moor"),
        ("USE cape.geography", "already in use"),
    ],
)
def test_what_cannot_be_honoured_is_named(tmp_path, lines, named):
    imported = Import(tmp_path, lines)
    assert any(
        said.startswith("mine.map:") and ": warning: " in said and named in said for said in imported.said.split("\n")
    )
    assert "MOO" in imported.variant.board.provinces


@pytest.mark.parametrize(("terrain", "lands"), [("PORT", True), ("COAST", False)])
def test_a_fleet_in_a_port_convoys(tmp_path, terrain, lands):
    isle = f"Isle = isl\nCOAST ISL ABUTS Har\nAMEND HAR ABUTS Isl\n{terrain} HAR"
    units, orders = ["A CAP", "F UPS", "F HAR"], ["A CAP-ISL", "F HAR C A CAP-ISL"]
    (step,) = played(Import(tmp_path, isle).folder, {"NORTH": orders}, units={"NORTH": units})
    assert ("A ISL" in step["units"]["NORTH"]) == lands


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("USE nowhere", "it uses nowhere.map, which is missing"),
        ("USE mine", "the files use each other in a loop: mine.map uses mine.map"),
        ("TELEPORT", "TELEPORT is neither a known directive nor a power"),
        ("WEATHER 3", "WEATHER has the centre 3, which is not a province of the map. If WEATHER is a directive"),
        ("SWAMP MOO ABUTS HAR", "SWAMP is neither a directive nor a power's name"),
        ("AMEND UPS ABUTS LAG", "one-way border: UPS abuts LAG, but LAG doesn't abut UPS, at cape.geography:17"),
        ("AMEND UPS ABUTS ATL", "UPS abuts ATL, which is not on the map"),
        ("AMEND ATL ABUTS UPS", "there is no ATL to amend"),
        ("NORTH +PEA", "+PEA: a factory must be in a land province"),
        ("COAST CAP/XC ABUTS UPS", "CAP/XC: a coast is one of"),
        ("A MOO", "'A MOO' must come after a power's name"),
        ("WEST HAR", "powers.WEST.homes: HAR can't belong to both"),
        ("MOO -> Lagoon = moo", "provinces.MOO.name: clashing names"),
        ("UNPLAYED SPAIN", "there is no power SPAIN"),
        ("BEGIN SUMMER 1901 MOVEMENT", "BEGIN names SUMMER MOVEMENT"),
        (
            "FLOW SPRING:MOVEMENT WINTER:ADJUSTMENTS",
            "calendar.seasons: Spring must be followed by a season of retreats",
        ),
        ("VICTORY most", "it must read like this"),
        ("Moor =", "a place is named like this"),
    ],
)
def test_a_faulty_map_is_refused_at_its_line(tmp_path, lines, expected):
    imported = Import(tmp_path, lines)
    assert imported.refused
    assert f"mine.map:2: {expected}" in imported.said


def test_a_longer_loop_and_a_unit_that_cannot_stand(tmp_path):
    assert "mine.map uses other.map uses mine.map" in Import(tmp_path, "USE other", other="USE mine").said
    assert "mine.map:3: powers.NORTH.units: 'F CAP' needs a coast" in Import(tmp_path, "NORTH\nF CAP").said


def test_an_unreachable_province_is_imported_with_a_warning(tmp_path):
    imported = Import(tmp_path, "Isle = isl\nLAND ISL")
    assert "mine.map:3: warning: provinces.ISL: ISL is unreachable" in imported.said
    assert len(faults(imported.folder)) == 1


def test_a_map_reads_alike_however_it_was_saved(tmp_path):
    saved = (GROUND + POWERS).replace(" ", "\u00a0").replace("\n", " \t\r\n").encode("utf-16")
    assert ground(Import(tmp_path / "a", mine=saved).variant) == ground(Import(tmp_path / "b").variant)
    assert "is not a text file" in Import(tmp_path / "c", mine=bytes(range(1, 256))).said


def test_an_import_overwrites_only_when_forced(tmp_path):
    folder = Import(tmp_path).folder
    (folder / "board.toml").write_text("# mine")
    again = ["variant", "import", tmp_path / "mine.map", "--out", folder]
    assert (mailgm(*again).exit_code, (folder / "board.toml").read_text()) == (1, "# mine")
    assert (mailgm(*again, "--force").exit_code, faults(folder)) == (0, [])


def test_an_import_into_the_hosts_directory_gets_a_folder_and_plays_by_mail(tmp_path, open_judge):
    Import(tmp_path)
    own = write(tmp_path / "own", {})
    setting = f"variants = '{own}'"
    mailgm("variant", "import", tmp_path / "cape.map", "--out", own, config=open_judge(judge=setting).config)
    game = open_judge(judge=setting).game("cape")
    game.run(NEWSOUTH="A Lagoon-Moor")
    assert game.export()["units"]["NEWSOUTH"] == ["A MOO"]


def import_shared(name, root):
    result = mailgm("variant", "import", SHARED / f"{name}.map", "--out", root / name)
    assert result.exit_code == 0, result.output
    return VariantLibrary(root).by_id(name)


@needs_shared
@pytest.mark.parametrize("name", sorted(file.stem for file in SHARED.glob("*.map")))
def test_each_real_map_imports_and_passes(tmp_path, name):
    import_shared(name, tmp_path)
    assert faults(tmp_path / name) == []


@needs_shared
def test_the_standard_map_equals_ours(tmp_path):
    theirs, ours = import_shared("standard", tmp_path), VariantLibrary().by_id("standard")
    assert (ground(theirs), forces(theirs), theirs.calendar) == (ground(ours), forces(ours), ours.calendar)
    assert (theirs.parts[0].needed, theirs.drawing) == (18, ours.drawing)


@needs_shared
def test_youngstown_plays_a_year_by_mail(tmp_path, open_judge):
    variant = import_shared("youngstown", tmp_path / "own")
    assert (len(variant.played_powers), len(variant.board.centers)) == (10, 72)
    game = open_judge(judge=f"variants = '{tmp_path / 'own'}'").game("youngstown")
    game.run(CHINA="A Peking-Manchuria")
    game.run()
    game.run(CHINA="Build A Peking")
    exported = game.export()
    assert exported["phase"] == "S1902M"
    assert exported["units"]["CHINA"] == ["A HAN", "A MAN", "A PEK", "F CAN"]
    assert exported["centers"]["CHINA"] == ["CAN", "HAN", "MAN", "PEK"]


def test_a_translated_map_keeps_its_coasts_and_gets_its_own_seasons(tmp_path):
    translated = Import(
        tmp_path,
        "cap -> Kaap = kaa\ncap/nc -> Kaap (noord) = kaa/nk\ncap/sc -> Kaap (zuid) = kaa/zk\n"
        "FLOW SPRING:MOVEMENT,RETREATS\nREFLOW\nFLOW LENTE:MOVEMENT,RETREATS WINTER:ADJUSTMENTS\n"
        "BEGIN LENTE 1901 MOVEMENT",
    )
    assert "mine.map:3: warning: a coast's letters can't be translated to NK. It is called KAA/NC." in translated.said
    assert [season.code for season in translated.variant.calendar.seasons] == ["L{year}M", "L{year}R", "W{year}A"]
    assert played(translated.folder, {"NORTH": ["F Har-Kaap"]})[0]["units"]["NORTH"] == ["F KAA/NC"]


def test_a_factory_is_built_in_but_is_no_centre(tmp_path):
    made = Import(tmp_path, "UNOWNED -MOO\nNORTH +MOO +CAP\nNORTH -CAP\nMOO -> Works = wor")
    assert not made.variant.board["WOR"].center
    orders = {"NORTH": ["A CAP B", "A WOR B"]}
    (step,) = played(made.folder, orders, phase="W1901A", centers={"NORTH": ["HAR", "CAP"]})
    assert step["units"]["NORTH"] == ["A WOR", "F HAR"]


POSTSCRIPT = """\
%!PS-Adobe-3.0
% INFO
%  300  420 UPS    Upper Sea
%  300   80 LWR    Lower Sea
%  430  290 CAP/NC Cape (north coast)
%  400  250 CAP    Cape
%  200  340 HAR    Harbour
%  200  160 LAG    Lagoon
%  220  250 MOO    Moor
% MAP
%    1    1 MOO    This is no longer the list
"""


def test_the_points_of_the_postscript_file_make_the_map(tmp_path):
    imported = Import(write(tmp_path, {"CAPE.PS": POSTSCRIPT}))
    units = {code: entry.get("unit") for code, entry in imported.variant.drawing["provinces"].items()}
    assert units["HAR"][1] < units["MOO"][1] < units["LAG"][1]
    assert units["MOO"][0] < units["CAP"][0]
    assert "MOO = [" in (imported.folder / "points.toml").read_text()


@pytest.mark.parametrize(
    ("text", "warning"),
    [(POSTSCRIPT.replace("LAG    Lagoon", "X"), "it has no point for LAG"), ("%!PS", "it has no list of points")],
)
def test_a_postscript_file_that_cannot_be_used_leaves_a_diagram(tmp_path, text, warning):
    imported = Import(write(tmp_path, {"mine.ps": text}))
    assert f"mine.ps: warning: {warning}" in imported.said
    assert imported.variant.drawing is None
