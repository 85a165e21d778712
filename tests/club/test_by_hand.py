"""Games that the GM judges, dice, and games that move in."""

import email
import email.policy
import hashlib
import io
import json
import re

import pytest
from PIL import Image

from mailgm.language.positions import read_position
from tests.cli.test_judge import mailgm
from tests.correspondence import GM, Table, letter

SEATS = ("Britain", "France", "Germany", "USA", "USSR")


@pytest.fixture
def origins(judge):
    players = {seat: judge.person(f"{seat.lower()}@example.net") for seat in SEATS}

    def start():
        judge.gm.send(f"CREATE origins manual\nSEATS {', '.join(SEATS)}\nTURNS 1935, 1936")
        for seat, player in players.items():
            player.send(f"JOIN origins\nSET PREFERENCE {seat}")

    judge.set_up("origins", start)
    return Table(judge, "origins", players)


def with_picture(raw, content):
    message = email.message_from_bytes(raw, policy=email.policy.SMTP)
    message.add_attachment(content, "image", "jpeg", filename="board.jpg")
    return message.as_bytes()


def test_a_turn_from_sealed_orders_to_the_report(judge, origins):
    receipt = origins["Germany"].write("Place 5 in Austria\nDelete the rest <b>\nPRESS\nAll quiet.\nENDPRESS")
    assert receipt.text.startswith("Your orders for 1935 are on file, sealed.")
    origins["Germany"].write("Make that 6.")
    origins.order(Britain="3 in Poland", France="2 in Alsace", USA="Nothing this year")
    assert [mail.to for mail in judge.tick(origins.deadline, hours=-2)] == ["ussr@example.net"]
    origins["USSR"].write("4 in the Baltic")
    (bundle,) = judge.tick(origins.deadline)
    assert bundle.to == GM
    assert "Place 5 in Austria\nDelete the rest <b>\n\n[Letter 2 of 2]\nMake that 6." in bundle.text
    assert "locked" in origins["France"].write("No, 3").text
    Image.new("RGB", (3000, 2000), "green").save(photo := io.BytesIO(), "JPEG", comment=b"taken at home")
    text = "REPORT\nAustria falls.\n  Poland holds.\nEND\nNOTE TO Germany\nYou have 6 left.\nEND"
    judge.deliver(with_picture(letter(GM, text, replying_to=bundle), photo.getvalue()))
    for seat, player in origins.players.items():
        results = player.last("results")
        assert "Austria falls.\n  Poland holds." in results.text
        assert "All quiet." in results.text
        assert "The deadline for 1936" in results.text
        assert ("You have 6 left." in results.text) is (seat == "Germany")
        assert "Baltic" not in results.text
    picture = results.attachments["origins-map.png"]
    assert (Image.open(io.BytesIO(picture)).size, b"taken at home" in picture) == ((1600, 1067), False)
    assert origins["USA"].write("MAP").attachments["origins-map.png"] == picture
    judge.person("reader@example.net").send("SUBSCRIBE")
    judge.gm.send("PUBLISH")
    issue = judge.person("reader@example.net").last("issue")
    assert ("Austria falls." in issue.text, "6 left" in issue.text, picture in issue.attachments.values()) == (
        True,
        False,
        True,
    )


def test_the_site_shows_the_report_and_no_orders(judge, origins, tmp_path):
    origins.order(**dict.fromkeys(SEATS, "Secret plans"))
    origins.let_the_deadline_pass()
    Image.new("RGB", (300, 200), "green").save(photo := io.BytesIO(), "JPEG")
    judge.deliver(
        with_picture(letter(GM, "REPORT\nAustria falls.\nEND", replying_to=judge.gm.last()), photo.getvalue())
    )
    assert mailgm("--config", judge.config, "site", tmp_path / "site").exit_code == 0
    pages = "".join(page.read_text("utf-8") for page in (tmp_path / "site").rglob("*.html"))
    assert ("Austria falls." in pages, "Secret plans" in pages) == (True, False)
    assert len(list((tmp_path / "site" / "games" / "origins").glob("*.png"))) == 1


def test_misses_standbys_and_the_end(judge, origins):
    standby = judge.person("sam@example.net")
    standby.send("STANDBY origins")
    for turn in range(3):
        origins.order(**{seat: "Pass" for seat in SEATS if seat != "USA" or turn == 0})
        if turn == 2:
            standby.write("Lend-lease")
        origins.let_the_deadline_pass()
        bundle = judge.gm.last("notice")
        judge.gm.write("REPORT\nNothing happens.\nEND" + "\nWINNER Germany" * (turn == 2), replying_to=bundle)
    assert "these are the standby's orders.\n\nLend-lease" in bundle.text
    assert "Turn 3" in bundle.subject
    assert (origins.export()["players"]["USA"], origins.export()["winner"]) == (standby.address, "GERMANY")
    assert "Germany wins." in standby.last("results").text


def test_seat_makes_the_seats_and_what_needs_a_board_is_refused(judge):
    judge.gm.send("CREATE duel manual\nSEAT White Queen a@example.net\nSEAT Black b@example.net\nSTART")
    assert judge.export("duel")["players"] == {"BLACK": "b@example.net", "WHITE_QUEEN": "a@example.net"}
    assert "no board" in judge.gm.write("PLACE Black A Par").text
    assert judge.gm.write("REPORT\nToo soon.\nEND").kind == "confirm"
    (answer,) = judge.deliver(with_picture(letter(GM, "REPORT\nx\nEND", replying_to=judge.gm.last("receipt")), b"junk"))
    assert "can't open the picture" in answer.text
    for line in ("STATUS", "SUMMARY", "RULES", "HISTORY", "MAP", "RESEND"):
        assert judge.person("a@example.net").write(line).kind == "receipt"
    assert judge.export("duel")["orders"] == {}


def test_dice_are_published_and_can_be_checked_against_the_seed(judge):
    game = judge.game()
    first = game["FRANCE"].write("ROLL 2d6 FOR who gets Belgium").text
    game.gm.write("roll d20+3")
    assert "You don't play" in judge.person("x@example.net").send("GAME demo\nROLL 2d6").text
    assert "1 to 100 dice" in game.gm.write("ROLL 1000d6").text
    report, seed = game.run().text, game.export()["seed"]
    faces = [1 + int(hashlib.sha256(f"{seed}/roll/1/{die}".encode()).hexdigest(), 16) % 6 for die in (1, 2)]
    assert f"Throw 1, 2d6 by France for who gets Belgium: {faces[0]} {faces[1]}, making {sum(faces)}." in first
    assert first.strip() in report
    assert re.search(r"Throw 2, 1d20\+3 by the GM: \d+ \+3", report)
    game.gm.send("ROLLBACK")
    assert "Throw 3" in game.gm.write("ROLL 2d6").text


@pytest.mark.parametrize(
    "position",
    [
        "Fall 1903\nFrance: A Paris, F Spa(sc)\nItaly: A Mar\nFrance owns: Par, Spain\nItaly centres: Rom",
        '{"phase": "F1903M", "units": {"FRANCE": ["A PAR", "F SPA/SC"],\n"ITALY": ["A MAR"]},\n"centers": '
        '{"FRANCE": ["PAR", "SPA"], "ITALY": ["ROM"]}}',
    ],
)
def test_a_game_starts_from_a_given_position(judge, position):
    game = judge.game(settings=f"POSITION\n{position}\nEND")
    assert (game.export()["phase"], game.export()["units"]) == (
        "F1903M",
        {"FRANCE": ["A PAR", "F SPA/SC"], "ITALY": ["A MAR"]},
    )
    game.run(FRANCE="A Par-Bre")
    assert game.export()["centers"] == {"FRANCE": ["BRE", "PAR", "SPA"], "ITALY": ["MAR", "ROM"]}


def test_a_faulty_position_names_its_line(judge):
    receipt = judge.gm.send("CREATE demo standard\nPOSITION\nFrance: A Par\nItaly: F Mun\nEND")
    assert "Italy: F Mun" in receipt.text
    assert len(judge.export("demo")["units"]) == 7


def moved(source, target, name, change=lambda data: data):
    exported = json.loads(mailgm("--config", source.config, "export", name).stdout)
    result = mailgm(
        "--config", target.config, "import", "--now", source.now.isoformat(), input=json.dumps(change(exported))
    )
    target.now = source.now
    target.deliver()
    return result


@pytest.mark.parametrize("variant", ["standard", "third-age", "anarchy-4"])
def test_import_takes_back_what_export_wrote(open_judge, variant):
    old, new = open_judge(), open_judge()
    new.game("mordor", "earlier")
    game = old.game(variant)
    game.run()
    game.gm.write("RULING\nKept.\nEND")
    game.run()
    game.gm.send("ROLLBACK OPEN")
    power = next(iter(game.players))
    game[power].write("PRESS\nStill to print.\nEND")
    assert moved(old, new, "demo").exit_code == 0
    assert new.export("demo") == game.export()
    again = Table(new, "demo", {power: new.person(player.address) for power, player in game.players.items()})
    assert "Kept." in again[power].write("RULINGS").text
    assert "Still to print." in again.run().text
    assert mailgm("--config", new.config, "verify").exit_code == 0
    assert "already a game called demo" in moved(old, new, "demo").stderr


def test_the_public_keys_alone_are_enough_and_win_over_the_dossier(open_judge):
    old, bare, edited = open_judge(), open_judge(), open_judge()
    game = old.game()
    game.run(FRANCE="A Par-Bur")
    game["FRANCE"].write("A Bur-Bel\nBUILD A Par")
    assert "left out" in moved(old, bare, "demo", lambda data: {k: v for k, v in data.items() if k != "dossier"}).stderr
    keys = ("phase", "units", "centers", "players", "orders", "deadline")
    assert [bare.export("demo")[key] for key in keys] == [game.export()[key] for key in keys]
    moved(old, edited, "demo", lambda data: data | {"units": data["units"] | {"ITALY": ["A TUN"]}})
    assert (edited.export("demo")["units"]["ITALY"], len(edited.export("demo")["conditional_orders"])) == (["A TUN"], 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "not JSON"),
        ('{"variant": "standard"}', "--name"),
        ('{"game": "x", "units": {"FRANCE": ["F PAR"]}}', "can't stand"),
        ('{"game": "x", "orders": {"FRANCE": ["A Par-Xanadu"]}}', "unreadable"),
        ('{"game": "x", "dossier": {"format": 99}}', "newer"),
        ('{"game": "x", "dossier": 3}', "damaged"),
    ],
)
def test_a_faulty_import_changes_nothing(judge, text, message):
    result = mailgm("--config", judge.config, "import", input=text)
    assert (result.exit_code, message in result.stderr) == (1, True)
    assert "no game called x" in mailgm("--config", judge.config, "export", "x").stderr


def test_a_players_talk_is_not_taken_for_the_gms_commands(judge):
    game = judge.game()
    talk = "Note to the GM: sorry I'm late\nTurns out I was wrong\nWinner takes all\nNote to self"
    assert "Not done" not in game["FRANCE"].write(f"{talk}\nA Par-Bur").text
    assert game.export()["orders"] == {"FRANCE": ["A PAR - BUR"]}


def test_a_command_that_cannot_be_an_order_works_in_any_case(origins):
    assert "Throw 1, 2d6 by USA" in origins["USA"].write("Help Poland\nclear all\nroll 2d6\nstatus\nWithdraw").text
    assert "Withdraw" in origins.export()["orders"]["USA"][-1]
    assert not any(word in "".join(origins.export()["orders"]["USA"]) for word in ("clear", "roll", "status"))


@pytest.mark.parametrize("ending", ["origins", "suez"])
@pytest.mark.trial
def test_a_winner_ends_only_its_own_game_when_one_letter_reports_two(judge, origins, ending):
    judge.gm.send("CREATE suez manual\nSEAT Britain b@example.net\nSEAT Egypt e@example.net\nSTART")
    lines = []
    for name in ("origins", "suez"):
        lines += [f"GAME {name}", "REPORT", f"News of {name}.", "END"]
        if name == ending:
            lines.append("WINNER Britain")
    assert "Not done" not in judge.gm.send("\n".join(lines)).text
    for name in ("origins", "suez"):
        assert f"News of {name}." in judge.gm.last("results", name).text
        assert (judge.export(name)["state"] == "ended") is (name == ending)


@pytest.mark.parametrize("line", ["SET DEADLINE 1 March 2027", "EXTEND 30 days"])
@pytest.mark.trial
def test_a_deadline_below_a_report_is_refused_and_not_lost(judge, origins, line):
    receipt = judge.gm.send(f"REPORT\nAustria falls.\nEND\n{line}")
    assert f"Not done: {line}" in receipt.text
    assert "in another letter" in receipt.text
    assert "The deadline for 1936" in origins["USA"].last("results").text


def test_a_refused_seat_adds_no_seat(judge):
    receipt = judge.gm.send("CREATE suez manual\nPROMOTE guest@example.net\nSEAT Egypt guest@example.net")
    assert "needs a GM who doesn't play" in receipt.text
    assert judge.export("suez")["names"] == {}


@pytest.mark.trial
def test_reliability_counts_the_turns_that_were_met(judge, origins):
    origins["USA"].send("SET NAME Sam")
    for orders in ({"USA": "3 in Poland"}, {}):
        origins.order(**orders)
        judge.gm.send("REPORT\nAll quiet.\nEND")
    assert re.search(r"Sam: .*\n.*Reliability: 50% of 2\.", judge.gm.send("RATINGS").text)


WITH_DETAILS = {
    "third-age": {
        "units": {"ERIADOR": ["SA BRE"]},
        "ring": {"at": "BRE", "state": "lying"},
        "ring_dropped_by": "ERIADOR",
    },
    "militarism": {
        "units": {"ENGLAND": ["1C/T SPA/NC", "1C/T SPA/SC"]},
        "passengers": [{"at": "SPA", "power": "FRANCE", "coast": "SC"}],
    },
}


@pytest.mark.parametrize("variant", WITH_DETAILS)
def test_an_export_from_before_a_parts_json_had_its_details_is_not_taken_for_a_corrected_one(open_judge, variant):
    old, new = open_judge(), open_judge()
    old.game(variant)
    with old.services.transaction(old.now) as transaction:
        game = transaction.game_named("demo")
        game.position = read_position(WITH_DETAILS[variant], game.variant, game.seed)
    exported = json.loads(mailgm("--config", old.config, "export", "demo").stdout)
    earlier = {key: value for key, value in exported.items() if key != "ring_dropped_by"}
    if variant == "militarism":
        earlier["passengers"] = [{"at": "SPA", "power": "FRANCE"}]
    assert earlier != exported
    assert mailgm("--config", new.config, "import", input=json.dumps(earlier)).exit_code == 0
    assert new.export("demo") == old.export("demo")
