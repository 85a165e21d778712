"""Private games against automatic players."""

import pytest
from sqlalchemy import func, select

from mailgm.club import archive
from mailgm.club.games.automatic import orders_for_seat
from mailgm.club.outbox.quota import Priority
from mailgm.host import forgetting
from mailgm.language.orders.write import write_order
from mailgm.store.base import Base
from mailgm.store.games import Game
from mailgm.store.mail import Outgoing
from tests.correspondence import Postbox

FRANCE_OPENS = "A Par-Bur\nA Mar-Spa\nF Bre-MAO"


def begin(judge, line="PRACTICE France", address="ann@example.net"):
    person = judge.person(address)
    return person, person.send(line)["X-MailGM-Game"]


def rows(judge, table):
    with judge.services.database.reading() as session:
        return session.scalar(select(func.count()).select_from(Base.metadata.tables[table]))


def sound_orders(judge, name):
    with judge.services.database.reading() as session:
        game = session.scalars(select(Game).where(Game.name == name)).one()
        (power,) = (seat.power for seat in game.seats if seat.player)
        orders = orders_for_seat(game.variant, game.position, power, "test")
        return "\n".join(write_order(order, game.variant) for order in orders)


def test_a_stranger_plays_two_years_by_mail(judge):
    ann = judge.person("ann@example.net", "Ann")
    question = ann.write("practice standard as Turkey")
    assert question.kind == "confirm"
    opening = ann.write("YES")
    assert "You play Turkey" in opening.text
    assert any(name.endswith(".png") for name in opening.attachments)
    name = opening["X-MailGM-Game"]

    for _ in range(10):
        phase = judge.export(name)["phase"]
        if phase == "S1903M":
            break
        assert ann.write(sound_orders(judge, name)).kind == "receipt"
        assert ann.last().kind == "results"
        assert judge.export(name)["phase"] != phase
    assert judge.export(name)["phase"] == "S1903M"

    results = [mail.text for mail in ann.inbox if mail.kind == "results"]
    assert all(text.count("Something new") <= 1 for text in results)
    for lesson in ("can support", "can convoy", "build in your empty home centres"):
        assert sum(lesson in text for text in results) == 1
    assert all("The automatic player plays Austria" in text for text in results)
    assert {mail.to for mail in judge.sent} == {ann.address}


@pytest.mark.trial
@pytest.mark.parametrize("variant", ["mordor", "third-age", "militarism", "anonymity", "anarchy-4", "two-player"])
def test_other_variants_can_be_practised(judge, variant):
    ann, name = begin(judge, f"PRACTICE {variant}")
    for count in range(1, 4):
        ann.write(f"{sound_orders(judge, name)}\nPROCESS")
        assert sum(mail.kind == "results" for mail in ann.inbox) >= count


def test_some_orders_wait_for_process_and_no_move_is_ever_missed(judge):
    ann, name = begin(judge)
    assert "reply PROCESS" in ann.write("A Par-Bur").text
    assert judge.tick(days=20) == []
    for _ in range(3):
        ann.write("PROCESS")
    assert not any("NMR" in mail.text for mail in ann.inbox)
    assert len(judge.export(name)["steps"]) >= 3
    assert judge.export(name)["players"] == {"FRANCE": ann.address}


def test_no_one_else_can_see_it(judge, tmp_path):
    sam = judge.person("sam@example.net")
    sam.send("STANDBY")
    ann, name = begin(judge, f"PRACTICE France\n{FRANCE_OPENS}")
    ann.send("What does the GM think of my opening, I wonder?")
    ann.send("PROTEST That was unfair")
    judge.tick(days=2)
    assert judge.gm.inbox == []
    assert judge.export(name)["players"] == {"FRANCE": ann.address}
    for reader in (sam, judge.gm):
        for command in ("STATUS", "MAP", "OBSERVE", "GAME", "JOIN", "SUMMARY", "STANDBY"):
            assert "There is no game called" in reader.send(f"{command} {name}").text
        assert name not in reader.send("LIST\nOPENINGS\nRATINGS").text
    judge.gm.send("EDITORIAL\nA quiet week.\nEND\nPUBLISH")
    assert name not in judge.gm.last("issue").text
    assert ann.last("issue") is None
    archive.write_site(judge.services, tmp_path / "site", judge.now)
    assert not any(name.encode() in file.read_bytes() for file in (tmp_path / "site").rglob("*") if file.is_file())
    assert rows(judge, "ledger") == 0


def test_its_mail_is_last_in_the_queue(judge):
    begin(judge, f"PRACTICE France\n{FRANCE_OPENS}")
    with judge.services.database.reading() as session:
        priorities = session.scalars(select(Outgoing.priority).where(Outgoing.game_id.is_not(None))).all()
    assert priorities == [max(Priority)] * 2


def test_its_mail_leaves_the_reserve_for_players(tmp_path):
    judge = Postbox(tmp_path, outgoing='[outgoing]\nmaildir = "outbox"\nper_day = 10\nreserve_percent = 50\n')
    judge.gm.send("LIST\nSET NAME The GM")
    ann, _ = begin(judge)
    for _ in range(4):
        ann.write("PROCESS")
    assert len(judge.sent) == 5
    assert "is created" in judge.gm.send("CREATE demo standard").text
    judge.close()


def test_a_second_replaces_the_first_after_a_yes(judge):
    ann, first = begin(judge)
    question = ann.write("PRACTICE Italy")
    assert question.kind == "confirm"
    assert judge.export(first)["players"] == {"FRANCE": ann.address}
    receipt = ann.write("YES")
    assert "earlier practice game is deleted" in receipt.text
    assert judge.export(receipt["X-MailGM-Game"])["players"] == {"ITALY": ann.address}
    assert rows(judge, "games") == 1


@pytest.mark.parametrize("how", ["idle", "resign", "forget", "draw"])
def test_it_is_deleted_whole(open_judge, how):
    judge = open_judge(judge="receipt_maps = true")
    ann, _ = begin(judge, f"PRACTICE France\n{FRANCE_OPENS}")
    ann.send("PRESS\nOnward!\nENDPRESS\nF MAO-Spa")
    if how == "idle":
        judge.tick(days=29)
        assert rows(judge, "games") == 1
        judge.tick(days=2)
    elif how == "resign":
        assert "is deleted" in ann.send("RESIGN").text
    elif how == "forget":
        forgetting.forget(judge.services, ann.address, [], judge.now)
    else:
        ann.send("SET DRAW")
        assert "This practice game is over" in ann.last("results").text
        judge.tick(days=8)
    for table in ("games", "seats", "members", "log", "copy", "offers", "blobs"):
        assert rows(judge, table) == 0, table


def test_letters_for_a_real_game_still_reach_it(judge):
    game = judge.game()
    france = game["FRANCE"]
    opening = france.send("PRACTICE France")
    france.send("A Par-Pic", replying_to=None)
    france.send("A Par-Gas", replying_to=opening)
    assert judge.export(opening["X-MailGM-Game"])["orders"] == {"FRANCE": ["A PAR - GAS"]}
    france.send("GAME practice\nRESIGN")
    assert "Which game" in france.send("A Par-Bur", replying_to=opening).text
    france.send("PRACTICE Narnia\nA Par-Bur", replying_to=france.last(game="demo"))
    france.send("Practice makes perfect\nF Bre-MAO", replying_to=france.last(game="demo"))
    assert sorted(game.export()["orders"]["FRANCE"]) == ["A PAR - PIC", "F BRE - MAO"]


def test_a_new_letter_is_for_practice_only_if_it_needs_a_game(judge):
    ann, name = begin(judge)
    ann.send("A Par-Bur", replying_to=None)
    assert judge.export(name)["orders"] == {"FRANCE": ["A PAR - BUR"]}
    assert "to the GM" in ann.send("When will the next real game be starting here?", replying_to=None).text


def test_a_setting_turns_it_off(tmp_path):
    judge = Postbox(tmp_path, judge="practice = false")
    assert "no practice games" in judge.person("ann@example.net").send("PRACTICE").text
    assert rows(judge, "games") == 0
    judge.close()


def test_help_in_a_practice_game_is_about_practice(judge):
    ann = judge.person("ann@example.net")
    opening = ann.send("PRACTICE France").text
    text = ann.send("HELP").text
    assert "\nPROCESS\n" in text and "\nRESIGN\n" in text
    assert not any(command in text for command in ("PRESS", "BROADCAST", "ABSENCE", "DEADLINE"))
    assert "PRESS" not in ann.send("Hmm, tricky").text
    example = opening.partition("For example:\n")[2].partition("\n\n")[0]
    assert "Paris" in example and "All 3 units are ordered" in ann.send(example).text


def test_the_zines_schedule_names_no_practice_game(judge):
    _, name = begin(judge)
    receipt = judge.gm.send("SET ZINE SCHEDULE every 3 weeks on Friday at 18:00")
    assert "deadlines now fall" in receipt.text
    assert name not in receipt.text
