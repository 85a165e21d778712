"""Deadlines, reminders, grace, pauses and absences."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.correspondence import GM
from tests.post import servers


def kinds(mails, kind):
    return sorted(mail.to.partition("@")[0] for mail in mails if mail.kind == kind)


@pytest.fixture
def game(judge):
    """In Fall 1901, since the first turn waits for everyone."""
    game = judge.game()
    game.run()
    return game


def test_the_deadline_runs_once_and_not_before(judge, game):
    game.hold()
    deadline = game.deadline
    assert kinds(judge.tick(deadline, seconds=-1), "results") == []
    assert len(kinds(judge.tick(deadline, days=30), "results")) == 8
    assert judge.tick() == []
    assert game.export()["phase"] == "S1902M"
    assert game.deadline > judge.now + timedelta(days=6)


def test_reminders_go_once_to_those_with_orders_missing(judge, game):
    game.order(FRANCE="A Par H, A Mar H, F Bre H", ITALY="A Rom H")
    reminded = kinds(judge.tick(game.deadline, hours=-23), "reminder")
    assert reminded == ["austria", "england", "germany", "italy", "russia", "turkey"]
    assert "F Naples" in game["ITALY"].last("reminder").text
    assert judge.tick(hours=1) == []


def test_only_a_power_with_no_orders_gets_grace(judge, game):
    game.hold("FRANCE")
    mails = judge.tick(game.deadline, minutes=1)
    assert (kinds(mails, "results"), kinds(mails, "reminder")) == ([], ["france"])
    assert "locked" in game["ITALY"].write("A Ven-Pie").text
    game["FRANCE"].write("A Par-Bur")
    report = judge.tick()[-1].text
    assert "FRANCE: orders came in the grace period" in report
    assert "Piedmont" not in report


def test_after_the_grace_the_units_hold(judge, game):
    game.hold("FRANCE")
    judge.tick(game.deadline)
    judge.now = game.deadline + timedelta(days=1, minutes=1)
    assert "grace period is over" in game["FRANCE"].write("A Par-Bur").text
    judge.tick()
    assert "FRANCE: NMR" in game.gm.last("results").text
    assert "you will be dropped" in game["FRANCE"].last("results").text


def test_the_first_turn_waits_and_the_gm_is_told(judge):
    game = judge.game()
    game.hold("FRANCE")
    mails = judge.tick(game.deadline, days=5) + judge.tick(days=5)
    notices = [mail for mail in mails if mail.kind == "notice"]
    assert [mail.to for mail in notices if "France" in mail.text] == [GM]
    assert ["will be late" in mail.text for mail in notices if mail.to != GM] == [True] * 6
    assert kinds(mails, "reminder") == ["france"]
    game["FRANCE"].write("A Par-Bur")
    assert len(kinds(judge.tick(), "results")) == 8


def test_a_schedule_keeps_its_hour_across_a_change_of_clocks(judge):
    judge.now = datetime(2027, 2, 19, 20, 0, tzinfo=UTC)
    game = judge.game(settings="SET TIMEZONE America/New_York\nSET SCHEDULE every 2 weeks on Friday at 18:00")
    assert game.deadline == datetime(2027, 3, 5, 23, 0, tzinfo=UTC)
    game["FRANCE"].write("SET TIMEZONE Europe/Paris")
    game.hold()
    game.let_the_deadline_pass()
    assert game.deadline == datetime(2027, 3, 19, 22, 0, tzinfo=UTC)
    assert "Friday 19 March 2027, 23:00 CET" in game["FRANCE"].last().text
    assert "Friday 19 March 2027, 18:00 EDT" in game.gm.last().text


def test_a_new_deadline_updates_the_calendar_entry(game):
    def entry():
        text = game["FRANCE"].last().attachments["deadline.ics"].decode()
        return dict(re.findall(r"(\w+):(.*)\r\n", text))

    first = entry()
    game.gm.write("SET DEADLINE 20 January 2027 at 6pm")
    second = entry()
    assert (second["UID"], second["DTSTART"]) == (first["UID"], "20270120T180000Z")
    assert int(second["SEQUENCE"]) > int(first["SEQUENCE"])
    game.gm.write("EXTEND 2 days")
    third = entry()
    assert third["DTSTART"] == "20270122T180000Z"
    game.gm.write("PAUSE")
    paused = entry()
    assert (paused["UID"], paused["METHOD"], paused["STATUS"]) == (first["UID"], "CANCEL", "CANCELLED")
    game.gm.write("RESUME")
    assert entry()["STATUS"] == "CONFIRMED"
    assert int(third["SEQUENCE"]) < int(paused["SEQUENCE"]) < int(entry()["SEQUENCE"])


def test_a_schedule_moves_only_a_first_deadline_that_no_one_chose(judge):
    game = judge.game()
    game.gm.write("SET SCHEDULE every 2 weeks on Tuesday at 18:00")
    assert game.deadline == datetime(2027, 1, 19, 18, tzinfo=UTC)
    assert "19 January 2027" in game["FRANCE"].last("notice").text
    chosen = judge.game(name="chosen", settings="SET DEADLINE 9 January 2027 12:00")
    assert "for later deadlines" in chosen.gm.write("SET SCHEDULE every 3 days").text
    assert chosen.deadline == datetime(2027, 1, 9, 12, tzinfo=UTC)


def test_a_reply_to_the_results_counts_though_the_clock_has_gone_back(judge, game):
    judge.now -= timedelta(hours=1)
    game["FRANCE"].write("A Par-Bur")
    assert "has since run" in game["ITALY"].write("A Rom-Apu", replying_to=game["ITALY"].last("notice")).text
    assert game.export()["orders"] == {"FRANCE": ["A PAR - BUR"]}


def test_confirmations_that_got_a_yes_leave_the_hours_answers_whole(judge):
    ann = judge.person("ann@example.net")
    assert all(ann.send("SUBSCRIBE", replying_to=None).kind == "receipt" for _ in range(6))
    assert [bool(ann.write("SUBSCRIBE", replying_to=None)) for _ in range(6)] == [True] * 5 + [False]


@pytest.mark.parametrize(
    ("date", "message"), [("03/04", "could be 4 March or 3 April"), ("1 January 2027", "already past")]
)
def test_a_doubtful_deadline_is_refused(game, date, message):
    before = game.deadline
    assert message in game.gm.write(f"SET DEADLINE {date}").text
    assert game.deadline == before


def test_resume_gives_back_the_time_that_was_left(judge, game):
    game.hold()
    judge.tick(game.deadline, days=-2)
    game.gm.write("PAUSE")
    assert judge.tick(days=30) == []
    assert "paused" in game["FRANCE"].write("A Par-Bur").text
    game.gm.write("RESUME")
    assert abs(game.deadline - judge.now - timedelta(days=2)) < timedelta(seconds=5)


@pytest.mark.parametrize(("until", "deadline"), [("20 January", 21), ("1 June", 39)])
def test_an_absence_moves_later_deadlines_by_three_weeks_at_most(game, until, deadline):
    present = game.deadline
    assert "You are away" in game["FRANCE"].write(f"SET ABSENCE 5 January TO {until}").text
    assert game.deadline == present
    game.hold()
    game.let_the_deadline_pass()
    assert game.deadline.timetuple().tm_yday == deadline


def test_an_early_run_needs_every_order_and_no_wait(judge):
    game = judge.game("mordor", settings="SET EARLY RUNS ON")
    game["ROHAN"].write("SET WAIT")
    game.hold()
    assert judge.tick(minutes=1) == []
    game.order(**{power: ", ".join(f"{unit} H" for unit in units) for power, units in game.export()["units"].items()})
    assert judge.tick(minutes=1) == []
    game["ROHAN"].write("SET NOWAIT")
    assert len(kinds(judge.tick(), "results")) == 6


def test_the_game_waits_while_the_mailbox_cannot_be_read(open_judge):
    with servers.pymap() as imap, servers.relay(imap.port) as wire:
        judge = open_judge(more=imap.toml(port=wire.port))
        game = judge.game()
        game.hold()
        wire.down = True
        mails = judge.tick(game.deadline, days=2) + judge.tick(hours=1)
        assert [(mail.to, "mailbox can't be read" in mail.text) for mail in mails] == [(GM, True)]
        wire.down = False
        assert len(kinds(judge.tick(), "results")) == 8


def test_the_game_waits_for_unsent_results_and_then_gives_the_time_again(judge):
    game = judge.game()
    game.hold()
    outbox = judge.folder / "outbox"
    outbox.rename(judge.folder / "moved")
    outbox.write_text("A file in the Maildir's place.")
    judge.tick(game.deadline)
    judge.tick(game.deadline, days=5)
    assert game.export()["phase"] == "F1901M"
    outbox.unlink()
    mails = judge.tick(hours=1)
    assert (len(kinds(mails, "results")), game.export()["phase"]) == (8, "F1901M")
    assert any("have not been sent" in mail.text for mail in mails)
    assert game.deadline == judge.now + timedelta(days=7)


def test_results_have_the_first_claim_on_the_quota(open_judge):
    judge = open_judge(outgoing='[outgoing]\nmaildir = "outbox"\nper_day = 80')
    game = judge.game()
    game.hold()
    judge.now = game.deadline - timedelta(hours=1)
    assert sum(bool(game["FRANCE"].write("ORDERS")) for _ in range(80)) == 56
    assert len(kinds(judge.tick(game.deadline), "results")) == 8
    assert len(kinds(judge.tick(days=1), "receipt")) == 24


def test_short_deadlines_and_absences_keep_their_hour_across_a_change_of_clocks(open_judge):
    judge = open_judge(judge='timezone = "America/New_York"')
    game = judge.game(settings="SET SEASONS SEPARATE")
    game.run(FRANCE="A Mar-Spa\nSET ABSENCE 14-16 March")
    game.hold()
    game.gm.send("SET DEADLINE 12 March 18:00")
    game.let_the_deadline_pass()
    assert game.deadline.isoformat() == "2027-03-17T22:00:00+00:00"


def test_an_extension_counts_hours_exactly_and_wipes_out_the_grace_used(open_judge):
    judge = open_judge(judge='timezone = "America/New_York"')
    game = judge.game(settings="SET DEADLINE 13 March 18:00")
    game.hold("FRANCE", "ITALY")
    judge.tick(game.deadline, minutes=1)
    game.order(FRANCE="A Par H")
    game.gm.send("EXTEND 24 hours")
    assert game.deadline.isoformat() == "2027-03-14T23:00:00+00:00"
    assert "grace" not in game.run().text


def test_each_reminder_may_have_its_own_before(judge):
    judge.gm.send("CREATE demo standard")
    receipt = judge.gm.send("SET REMINDERS 3 days before, 12 hours before and 1 hour before the deadline")
    assert "Reminders: 3 days, 12 hours and 1 hour before the deadline." in receipt.text
