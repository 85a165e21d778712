"""Starting a variant, the host's directory, the manual's examples, and a package's rule part."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from mailgm.kit import parts
from mailgm.parts import catalogue
from tests.correspondence import GM, Mail, letter
from tests.kit.workshop import edits, faults, mailgm, outcomes, played, shown, write

MANUAL = (Path(__file__).parents[2] / "docs" / "variants.md").read_text(encoding="utf-8")


def printed(name):
    """A file as the manual prints it."""
    return re.search(rf"`{re.escape(name)}`:\n\n```\w+\n(.*?)```", MANUAL, re.DOTALL)[1]


def isle(root, more=""):
    files = {"board.toml": printed("isle/board.toml"), "variant.toml": printed("isle/variant.toml") + more}
    return write(root / "isle", files)


def test_the_manuals_session_runs_as_printed(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"turn.json": printed("turn.json")}))
    isle(tmp_path)
    session = re.findall(r"^\$ mailgm (.*)\n(.*)", MANUAL, re.MULTILINE)
    assert len(session) == 2
    for command, expected in session:
        assert re.fullmatch(
            ".*".join(map(re.escape, map(str.strip, expected.split("...")))), mailgm(*command.split()).output.strip()
        )


@pytest.mark.usefixtures("real_maps")
def test_the_manuals_variant_is_played_to_a_win_by_mail(tmp_path, open_judge):
    isle(tmp_path / "own")
    game = open_judge(judge=f"variants = '{tmp_path / 'own'}'").game("isle")
    receipts = game.order(GREECE="A Syr-Enna", ROME="A Zancle-Syracuse")
    assert "You win with 2 centres, including Messana and Syracuse." in receipts["ROME"].text
    results = game.run()
    assert "Summer 264 BC" in results.subject
    assert "Rome wins with 2 centres, including Messana and Syracuse." in " ".join(results.text.split())
    assert any(name.endswith(".png") for name in results.attachments)


def test_the_manuals_edits_change_both_sides_of_each_border(tmp_path):
    folder = write(tmp_path / "tunnel", {"variant.toml": printed("tunnel/variant.toml"), "rules.md": "# Tunnel"})
    assert faults(folder) == []
    provinces = shown(folder)["provinces"]
    assert provinces["ROM"]["borders"] == ["APU", "LYO", "NAP", "PIE", "TYS", "VEN"]
    assert "CLY" not in provinces["NWG"]["borders"]
    assert "NWG" not in provinces["CLY"]["borders"]
    (step,) = played(folder, {"FRANCE": ["A PIC-LON", "F IRI-IRE"]}, units={"FRANCE": ["A PIC", "F IRI"]})
    assert step["units"] == {"FRANCE": ["A LON", "F IRE"]}
    assert "TUS" in shown("standard")["provinces"]["ROM"]["borders"]


def test_the_manual_names_every_part_and_every_public_name():
    shipped = [name for name, part in catalogue().parts.items() if part.__module__.startswith("mailgm.")]
    assert [name for name in (*shipped, *parts.__all__) if f"`{name}`" not in MANUAL] == []


@pytest.mark.parametrize("options", [(), ("--based-on", "standard"), ("--based-on", "third-age")])
def test_a_new_variant_passes_and_is_never_overwritten(tmp_path, options):
    folder = tmp_path / "my-game"
    assert mailgm("variant", "new", folder, *options).exit_code == 0
    assert faults(folder) == []
    assert shown(folder)["name"] == "My Game"
    (folder / "variant.toml").write_text("mine")
    assert "nothing was written" in mailgm("variant", "new", folder).output
    assert (folder / "variant.toml").read_text() == "mine"


def test_the_examples_in_a_new_variant_work(tmp_path):
    mailgm("variant", "new", tmp_path / "mine", "--based-on", "standard")
    file = tmp_path / "mine" / "variant.toml"
    file.write_text(re.sub(r"(?m)^# (?=\[|\w+ = )", "", file.read_text()))
    assert faults(tmp_path / "mine") == []
    assert "ITALY" not in shown(tmp_path / "mine")["powers"]


def test_a_broken_variant_harms_no_other(tmp_path, open_judge):
    own = tmp_path / "own"
    write(own / "garbled", {"variant.toml": "name = "})
    edits(own / "lopsided", '[provinces.PAR]\narmy = ["BRE", "BUR", "GAS", "PIC", "MUN"]')
    edits(own / "standard", '[powers.ITALY]\nunits = ["F ROM"]')
    judge = open_judge(judge=f"variants = '{own}'")
    listing = mailgm("variant", "list", config=judge.config)
    assert listing.exit_code == 0
    assert [line.split()[0] for line in listing.output.splitlines() if "Can't" in line] == ["garbled", "lopsided"]
    refusals = [judge.gm.send(f"CREATE bad {name}").text for name in ("garbled", "lopsided")]
    assert "isn't TOML" in refusals[0]
    assert "one-way border" in refusals[1]
    assert str(own) not in "".join(refusals)
    assert judge.game().export()["units"]["ITALY"] == ["F ROM"]


@pytest.fixture
def installed(tmp_path):
    """Runs mailgm in a fresh process, with the manual's package installed, a broken one, and one that lacks words."""
    remembering = printed("sanctuary.py") + (
        "\n    def open(self, position, seed):\n"
        "        return position.with_fact(self.name, HolyGround(self.province))\n"
    )
    wordless = printed("sanctuary.py").replace("sanctuary", "wordless").replace("@explain.register\n", "")
    site = write(tmp_path / "site", {"sanctuary.py": remembering, "wordless.py": wordless})
    points = (
        "[mailgm.parts]\nsanctuary = sanctuary:Sanctuary\nruin = no_such_module:Ruin\nwordless = wordless:Sanctuary\n"
    )
    write(site / "sanctuary-1.dist-info", {"METADATA": "Name: sanctuary\nVersion: 1\n", "entry_points.txt": points})

    def run(*words, stdin=b""):
        paths = os.pathsep.join(map(str, (site, Path(__file__).parents[2])))
        command = [sys.executable, "-m", "mailgm", *map(str, words)]
        return subprocess.run(
            command, input=stdin, capture_output=True, env=os.environ | {"PYTHONPATH": paths}, cwd=tmp_path
        )

    return run


def test_a_packages_part_is_played_and_a_broken_package_troubles_only_those_who_name_it(tmp_path, installed):
    folder = isle(tmp_path, '[[parts]]\nuse = "sanctuary"\nprovince = "ENN"\n')
    case = {"variant": str(folder), "steps": [{"orders": {"GREECE": ["A SYR-ENN"]}}]}
    (step,) = json.loads(installed("adjudicate", stdin=json.dumps(case).encode()).stdout)["steps"]
    assert outcomes(step) == {"A SYR - ENN": "Enna is holy ground"}
    regular = installed("adjudicate", stdin=b"{}")
    assert (regular.returncode, regular.stderr) == (0, b"")
    ruined = installed("variant", "check", edits(tmp_path / "ruined", '[[parts]]\nuse = "ruin"\n'))
    assert b"variant.toml:4: parts[1].use: no_such_module:Ruin can't be used" in ruined.stdout


def test_a_packages_reason_with_no_words_is_a_fault(tmp_path, installed):
    both = "".join(f'[[parts]]\nuse = "{name}"\nprovince = "PAR"\n' for name in ("sanctuary", "wordless"))
    folder = edits(tmp_path / "mine", both + '[[parts]]\nuse = "centre-victory"\n')
    checked = installed("variant", "check", folder)
    assert checked.returncode == 1
    assert checked.stdout.decode().replace(f"{folder}/", "").splitlines() == [
        "variant.toml:7: parts[2].use: the reason HolyGround has no words: register some with @explain.register",
        "mine: 1 fault.",
    ]


@pytest.mark.trial
def test_a_stored_game_with_a_packages_part_opens_in_a_fresh_process(tmp_path, installed):
    folder = isle(tmp_path / "own", '[[parts]]\nuse = "sanctuary"\nprovince = "ENN"\n')
    judge = f'[judge]\naddress = "judge@example.org"\ngamemasters = ["{GM}"]\nvariants = "own"\n'
    write(tmp_path, {"mailgm.toml": judge + '[outgoing]\nmaildir = "outbox"\n'})
    installed("deliver", stdin=letter(GM, "CREATE holy isle"))
    (question,) = (tmp_path / "outbox" / "new").iterdir()
    installed("deliver", stdin=letter(GM, "YES", replying_to=Mail.of(question.read_bytes())))
    (folder / "variant.toml").unlink()
    exported = installed("export", "holy")
    assert json.loads(exported.stdout)["units"]["ROME"] == ["A MES"], exported.stderr
