import base64
import email
import email.policy
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from enum import Enum

import pytest
from sqlalchemy import select

from mailgm.club.letters import receive
from mailgm.host.redaction import Redactor
from mailgm.rules.reasons import Illegal
from mailgm.rules.records import encode
from mailgm.store.log import LogEntry, Topic
from mailgm.store.mail import Letter, Via
from tests.correspondence import GM, letter
from tests.host.terminal import mailgm, rows

FRANCE, NAME = "france@example.net", "Zoë O'Quill"


def forget(judge, address, *options, status=0):
    return mailgm(judge.config, "forget", address, "--yes", "--now", judge.now.isoformat(), *options, status=status)


def all_that_is_kept(judge):
    """The rows, the letters once decoded, and the bytes of SQLite's files."""
    with judge.services.database.reading() as session:
        letters = [
            email.message_from_bytes(raw, policy=email.policy.default) for raw in session.scalars(select(Letter.raw))
        ]
    decoded = [(each.items(), [part.get_payload(decode=True) for part in each.walk()]) for each in letters]
    files = [file.read_bytes().decode("latin-1") for file in judge.folder.glob("mailgm.db*")]
    return "".join([repr(rows(judge.config)), repr(decoded), *files]).lower()


def test_a_player_is_erased_and_the_game_goes_on(open_judge):
    judge = open_judge(more="[accounts]\nfirst_game = 3\ndeposit = 2\n")
    game, standby = judge.game(), judge.person("standby@example.net")
    game["FRANCE"].send(f"SET NAME {NAME}\nSET TIMEZONE Asia/Thimphu\nA Par-Bur\nSUBSCRIBE\nSTANDBY")
    standby.send("STANDBY demo")
    game["ITALY"].send(
        f"PRESS\nRome: write to {FRANCE.upper()}, says {NAME}.\nEND", headers={"Cc": f"{NAME} <{FRANCE}>"}
    )
    judge.gm.send(f"OVERRIDE A Par-Bur FAILS BECAUSE {NAME} asked\nCREDIT {FRANCE} 5")
    game.run()
    assert NAME in judge.gm.last("results").text
    judge.gm.send(f"EDITORIAL\nThanks to {NAME}, of {FRANCE}.\nEND\nPUBLISH")
    assert NAME in judge.gm.last("issue").text
    judge.person("stranger@example.net").write(f"SET NAME Friend of {NAME}\nPRESS\nAsk {FRANCE}\nEND")
    receive.store(judge.services, letter(FRANCE, "A Par H"), judge.now, Via.FILE)
    before = game.export()

    assert "resign as France in demo" in forget(judge, FRANCE.title())

    kept = all_that_is_kept(judge)
    assert [word for word in (FRANCE, "quill", "thimphu") if word in kept] == []
    after = game.export()
    assert after["players"] == before["players"] | {"FRANCE": standby.address}
    assert [step["units"] for step in after["steps"]] == [step["units"] for step in before["steps"]]
    assert "agrees" in mailgm(judge.config, "verify")
    told = {mail.to for mail in judge.tick()}
    assert told == {GM, *after["players"].values()}
    game.players["FRANCE"] = standby
    game.run(FRANCE="A Par-Pic")
    assert "Rome: write to [forgotten], says [forgotten]." in game["ITALY"].send("HISTORY S1901M").text
    judge.gm.send("PUBLISH")
    assert not [mail.subject for mail in judge.sent if mail.to.startswith("forgotten")]
    assert "Nothing here mentions" in forget(judge, FRANCE, status=1)


def test_the_site_forgets_too(open_judge):
    def site():
        return "".join(file.read_text() for file in (judge.folder / "site").rglob("*.html"))

    judge = open_judge(more='[site]\ndirectory = "site"\n')
    judge.game().run(FRANCE=f"SET NAME {NAME}\nA Par-Bur")
    judge.gm.send("PUBLISH")
    mailgm(judge.config, "site")
    assert "Quill" in site()
    forget(judge, FRANCE)
    assert "Quill" not in site() and "[forgotten]" in site()


def test_no_rollback_or_final_report_brings_them_back(judge):
    game = judge.game()
    game.run()
    for _ in range(2):
        game.hold("FRANCE")
        game.let_the_deadline_pass()
    assert "FRANCE" not in game.export()["players"]
    forget(judge, FRANCE)
    assert "rolled the game back" in judge.gm.send("ROLLBACK").text
    assert "FRANCE" not in game.export()["players"]
    judge.gm.send("TERMINATE")
    forget(judge, "italy@example.net")
    since = len(judge.sent)
    assert any("final report" in mail.subject for mail in judge.tick(days=8))
    assert not [mail.to for mail in judge.sent[since:] if mail.to.startswith(("forgotten", "france", "italy"))]
    assert "agrees" in mailgm(judge.config, "verify")


def test_a_forming_game_wants_a_player_again_and_a_longer_address_is_left_alone(judge):
    judge.gm.send("CREATE demo standard\nSEAT France ann@example.net\nSEAT Italy joann@example.net")
    forget(judge, "ann@example.net")
    assert judge.export("demo")["players"] == {"ITALY": "joann@example.net"}
    assert "ann@example.net" not in all_that_is_kept(judge).replace("joann@", "")
    assert "SEAT Italy joann@example.net" in mailgm(judge.config, "letters", "show", 1)


@pytest.mark.parametrize(("name", "why"), [("Paris", "a province"), ("the", "any word"), ("Jo Bell", "someone else")])
def test_a_name_that_means_something_else_stays(judge, name, why):
    game = judge.game()
    game["FRANCE"].send(f"SET NAME {name}")
    game["ITALY"].send("SET NAME Jo Bell\nPRESS\nJo Bell saw the lights of Paris.\nEND")
    assert why in forget(judge, FRANCE)
    del game.players["FRANCE"]
    assert "Jo Bell saw the lights of Paris." in game.run().text


def test_it_asks_first_and_spares_the_gm(judge):
    judge.game()
    before = rows(judge.config)
    for answer in ("n\n", ""):
        assert "Nothing was erased" in mailgm(judge.config, "forget", FRANCE, input=answer, status=1)
    assert "configuration" in forget(judge, GM, status=1)
    assert "bare address" in forget(judge, "example.net", status=2)
    assert rows(judge.config) == before
    assert "Forgotten" in mailgm(judge.config, "forget", FRANCE, input="y\n")


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ("Content-Transfer-Encoding: base64", base64.encodebytes(f"Ask {NAME} at {FRANCE} now".encode())),
        ("Content-Transfer-Encoding: quoted-printable", b"Ask Zo=C3=AB O'Qu=\r\nill at france@ex=\r\nample.net now"),
        ("Content-Type: text/plain; charset=latin-1", f"Ask {NAME} at {FRANCE} now".encode("latin-1")),
        ("Content-Type: text/html", "Ask Zoë\r\nO&#39;Quill at france%40example.net now".encode()),
        ("Content-Type: message/rfc822", f"Cc: {NAME} <{FRANCE}>\r\n\r\nAsk {NAME} at {FRANCE} now".encode()),
    ],
)
def test_encoded_mail_is_searched(headers, body):
    head = f"From: José <jo@example.net>\r\nSubject: =?utf-8?q?Zo=C3=AB_O'Quill_=C3=A0_Paris?=\r\n{headers}\r\n\r\n"
    raw = head.encode() + body
    struck = Redactor(FRANCE, [NAME], []).letter(raw)
    message = email.message_from_bytes(struck, policy=email.policy.default)
    assert [*message.walk()][-1].get_content().strip() == "Ask [forgotten] at [forgotten] now"
    assert message["Subject"] == "[forgotten] à Paris"
    assert "From: José <jo@example.net>".encode() in struck and b"Quill" not in struck
    assert Redactor("other@example.net", ["Ann Other"], []).letter(raw) == raw


def test_sealed_orders_are_searched_and_a_game_judged_by_hand_has_nothing_to_replay(judge):
    judge.gm.send(f"CREATE demo manual\nSEATS North, South\nSEAT North {FRANCE}\nSEAT South south@example.net\nSTART")
    judge.person(FRANCE).send(f"SET NAME {NAME}\nMarch on the pass")
    judge.person("south@example.net").send(f"Ambush {NAME}, of {FRANCE}")
    judge.gm.send("PROCESS")
    judge.gm.send("REPORT\nThe pass is held.\nEND")
    assert "The pass is held." in judge.person(FRANCE).last("results").text
    forget(judge, FRANCE)
    kept = all_that_is_kept(judge)
    assert "ambush [forgotten], of [forgotten]" in kept and "quill" not in kept and FRANCE not in kept
    assert "nothing to replay" in mailgm(judge.config, "verify")


def test_a_picture_is_left_whole():
    picture = b"\xff\xd8\xff Ann \x00"
    assert Redactor(FRANCE, ["Ann"], []).value((picture, b"By Ann.")) == (picture, b"By [forgotten].")


def with_every_string(value, text):
    """A copy of a stored value in which each string, however deep, is `text`."""
    if isinstance(value, str) and not isinstance(value, Enum):
        return text
    if isinstance(value, tuple):
        return tuple(with_every_string(item, text) for item in value)
    if isinstance(value, Mapping):
        return {key: with_every_string(item, text) for key, item in value.items()}
    if is_dataclass(value):
        return replace(
            value, **{each.name: with_every_string(getattr(value, each.name), text) for each in fields(value)}
        )
    return value


@pytest.mark.parametrize(("variant", "own_record"), [("third-age", "ring"), ("militarism", "affairs")])
def test_names_are_kept_in_a_rule_parts_records_and_the_game_still_replays(judge, variant, own_record):
    game = judge.game(variant)
    player = next(iter(game.players.values()))
    player.send(f"SET NAME {NAME}")
    game.run()
    with judge.services.database.reading() as session:
        step = session.scalars(select(LogEntry.data).where(LogEntry.topic == Topic.STEP)).first()
    assert f"'$': '{own_record}'" in repr(encode(step.played))

    named = with_every_string(step, f"{NAME} of {FRANCE}")
    redacted = Redactor(FRANCE, [NAME], []).value(named)
    for field in ("before", "played", "sheets"):
        assert getattr(redacted, field) == with_every_string(getattr(step, field), f"{NAME} of [forgotten]")
    assert redacted.rulebook == "[forgotten] of [forgotten]"

    forget(judge, player.address)
    assert "quill" not in all_that_is_kept(judge)
    assert "agrees" in mailgm(judge.config, "verify")


@dataclass(frozen=True)
class Closed(Illegal):
    province: str
    because: str


def test_a_reason_is_known_by_its_type_wherever_it_is_defined():
    reason = Closed("Saint Ann", because="Ann asked")
    assert Redactor(FRANCE, ["Ann"], []).value(reason) == Closed("Saint Ann", because="[forgotten] asked")
