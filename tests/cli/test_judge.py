"""The subcommands that run a judge, used as a host or a mail filter would."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from mailgm import cli
from mailgm.cli import main
from tests.correspondence import GM, Mail, letter


def mailgm(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def test_deliver_tick_and_export(judge, tmp_path):
    game = judge.game("mordor")
    game.hold("ROHAN")
    file = tmp_path / "letter.eml"
    file.write_bytes(letter(game["ROHAN"].address, "DA Fangorn-Isengard", replying_to=game["ROHAN"].last()))
    assert mailgm("--config", judge.config, "deliver", "--now", "2027-01-05T09:00:00-05:00", file).exit_code == 0
    exported = json.loads(mailgm("--config", judge.config, "export", "demo").stdout)
    assert exported["orders"]["ROHAN"] == ["DA FAN - ISE"]
    assert (exported["phase"], exported["deadline"]) == ("Tuille 3001", "2027-01-11T12:00:00+00:00")
    assert exported["players"]["ROHAN"] == "rohan@example.net"
    for _ in range(2):
        assert mailgm("tick", "--now", "2027-01-11T12:00:00Z", env={"MAILGM_CONFIG": str(judge.config)}).exit_code == 0
    exported = json.loads(mailgm("--config", judge.config, "export", "demo").stdout)
    assert (exported["phase"], [step["phase"] for step in exported["steps"]]) == ("Quelle 3001", ["Tuille 3001"])


def test_deliver_reads_standard_input(judge):
    assert mailgm("--config", judge.config, "deliver", input=letter(GM, "HELP")).exit_code == 0
    (file,) = (judge.folder / "outbox" / "new").iterdir()
    assert Mail.of(file.read_bytes()).kind == "receipt"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["export", "dmeo"], "There is no game called dmeo. Did you mean demo?"),
        (["tick", "--now", "2027-01-11 12:00"], "not ISO 8601 with an offset"),
        (["deliver", "nothing.eml"], "does not exist"),
        (["variant", "show", "standrd"], "Did you mean standard?"),
    ],
)
def test_a_mistake_gets_one_clear_message(judge, arguments, message):
    judge.gm.send("CREATE demo standard")
    result = mailgm("--config", judge.config, *arguments)
    assert result.exit_code != 0
    assert message in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "mailgm.toml"),
        ('[judge]\nadress = "j@example.org"\n[outgoing]\nmaildir = "o"', "address"),
        (
            '[judge]\naddress = "j@example.org"\n[outgoing]\nmaildir = '
            '"o"\n[database]\nurl = "sqlite:///no/such/folder/x.db"',
            "database",
        ),
    ],
)
def test_a_bad_configuration_gets_one_clear_message(tmp_path, text, message):
    if text:
        (tmp_path / "mailgm.toml").write_text(text)
    result = mailgm("--config", tmp_path / "mailgm.toml", "serve")
    assert result.exit_code == 1
    assert len(result.stderr.splitlines()) == 1
    assert message in result.stderr


def test_help_lists_a_subcommand_for_every_module():
    modules = {file.stem.rstrip("_") for file in Path(cli.__file__).parent.glob("[a-z]*.py")}
    listed = mailgm("--help").stdout.partition("Commands:\n")[2]
    assert {line.split()[0] for line in listed.splitlines()} == modules


def test_variants_are_listed_and_shown():
    assert {"standard", "mordor"} <= {line.split()[0] for line in mailgm("variant", "list").stdout.splitlines()}
    shown = json.loads(mailgm("variant", "show", "standard", "--json").stdout)
    assert shown["powers"]["FRANCE"]["homes"] == ["BRE", "MAR", "PAR"]
    assert shown["provinces"]["PAR"] == {
        "name": "Paris",
        "kind": "land",
        "center": True,
        "borders": ["BRE", "BUR", "GAS", "PIC"],
    }
    assert len(shown["provinces"]) == 75


@pytest.mark.trial
def test_the_demo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _ in range(2):
        done = mailgm("demo")
        assert done.exit_code == 0, done.output
    report = (tmp_path / "demo" / "report.txt").read_text("utf-8")
    assert report in done.stdout
    assert "SA Esgaroth-Grey Mountains\n    FAILS: stood off" in report
    assert "ILLEGAL: Eastfold does not border Isengard." in report
    assert "No retreats." in report
    assert (tmp_path / "demo" / "map.png").read_bytes().startswith(b"\x89PNG")
    assert "walking holiday" in Mail.of((tmp_path / "demo" / "issue.eml").read_bytes()).text
    assert "thang" in (tmp_path / "demo" / "site" / "index.html").read_text("utf-8")


def test_the_demo_leaves_other_peoples_files_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "demo").mkdir()
    (tmp_path / "demo" / "thesis.txt").write_text("mine")
    assert mailgm("demo").exit_code == 1
    assert (tmp_path / "demo" / "thesis.txt").read_text() == "mine"
