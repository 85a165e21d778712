"""Moments too narrow to hit by chance, each held open on purpose."""

import errno
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta

import pytest
from sqlalchemy import select, text, update

from mailgm.club import outbox
from mailgm.club.letters import handle, receive
from mailgm.club.outbox import Draft
from mailgm.store.games import Game, Seat
from mailgm.store.mail import Enclosure, Letter, LetterState, MailKind, Outgoing, Via
from tests.correspondence import GM, letter
from tests.faults.trial import PATIENCE


@pytest.mark.trial
def test_a_letter_that_is_being_stored_as_the_deadline_falls_counts(on_either, judge):
    game, stamped, go_on = judge.game(), threading.Event(), threading.Event()
    game.hold()
    raw = letter(game["FRANCE"].address, "A Par-Bur", replying_to=game["FRANCE"].last())
    deadline = game.deadline

    def slow_clock():
        stamped.set()
        go_on.wait(PATIENCE)
        return deadline

    with ThreadPoolExecutor() as pool:
        pool.submit(receive.receive, judge.services, raw, slow_clock, Via.LISTENER)
        stamped.wait(PATIENCE)
        ticking = pool.submit(judge.tick, deadline, seconds=1)
        wait([ticking], 1.5)
        go_on.set()
        ticking.result()
    assert "A BUR" in game.export()["units"]["FRANCE"]


@pytest.mark.trial
def test_several_deliver_processes_at_once_send_nothing_twice(on_either, open_trial, tmp_path):
    trial, commands = open_trial(), []
    for process in range(3):
        files = [tmp_path / f"{process}-{number}.eml" for number in range(15)]
        for file in files:
            written = trial.draft()
            file.write_bytes(written.raw)
            written.accepted = True
        commands.append(trial.command("deliver", *map(str, files)))
    assert [each.wait(PATIENCE) for each in [subprocess.Popen(command) for command in commands]] == [0, 0, 0]
    assert len(trial.smtp.received) == 45
    trial.settle()


def test_a_mail_that_cannot_be_composed_holds_up_no_other(on_either, judge):
    with judge.services.transaction(judge.now) as transaction:
        lost = Enclosure("no such digest", "map.png", "image/png")
        outbox.send_to_address(
            transaction, "ann@example.net", Draft(MailKind.RESULTS, "Broken", "Text", enclosures=[lost])
        )
    assert judge.gm.send("HELP").kind == "receipt"
    with judge.services.transaction(judge.now) as transaction:
        broken = transaction.session.scalars(select(Outgoing).where(Outgoing.subject == "Broken")).one()
        assert broken.trouble == "The judge failed on this mail (NoResultFound)"
        broken.enclosures = ()
    assert [mail.subject for mail in judge.tick()] == ["Broken"]


def fail_once(monkeypatch, fault):
    answer = handle.answer

    def faulty(transaction, envelope):
        monkeypatch.setattr(handle, "answer", answer)
        answer(transaction, envelope)
        fault(transaction)

    monkeypatch.setattr(handle, "answer", faulty)


def test_a_full_disk_under_a_letter_leaves_it_waiting(judge, monkeypatch):
    def full(transaction):
        raise OSError(errno.ENOSPC, "No space left on device")

    fail_once(monkeypatch, full)
    assert judge.gm.write("CREATE demo standard") is None
    assert [mail.kind for mail in judge.tick()] == ["confirm"]


@pytest.mark.parametrize("condition", ["deadlock_detected", "serialization_failure", "disk_full"])
def test_passing_trouble_in_postgresql_leaves_a_letter_waiting(on_postgresql, judge, monkeypatch, condition):
    fail_once(
        monkeypatch, lambda transaction: transaction.session.execute(text(f"DO $$ BEGIN RAISE {condition}; END $$"))
    )
    assert judge.gm.write("CREATE demo standard") is None
    assert [mail.kind for mail in judge.tick()] == ["confirm"]


def test_a_letter_is_set_aside_even_when_its_senders_game_cannot_be_read(judge):
    game, judge.faults_expected = judge.game(), True
    with judge.services.transaction(judge.now) as transaction:
        transaction.session.execute(text("UPDATE games SET position = 'not JSON'"))
    assert game["FRANCE"].write("A Par-Bur") is None
    assert judge.gm.last().subject == "A letter was set aside"
    assert judge.person("ann@example.net").write("HELP") is not None
    with judge.services.database.reading() as session:
        aside = session.scalars(select(Letter.sender).where(Letter.state == LetterState.SET_ASIDE))
        assert list(aside) == ["france@example.net"]


@pytest.mark.parametrize(
    "find",
    [lambda transaction, game: transaction.game(game.id), lambda transaction, game: transaction.game_named("demo")],
)
def test_a_game_is_fresh_and_locked_even_if_it_was_read_before(on_postgresql, judge, find):
    judge.game()
    with judge.services.transaction(judge.now) as transaction:
        game = transaction.session.scalars(select(Game)).one()
        assert (game.turn, game.seat("FRANCE").misses) == (1, 0)
        with judge.services.transaction(judge.now) as other:
            other.session.execute(update(Game).values(turn=2))
            other.session.execute(update(Seat).values(misses=1))
        assert find(transaction, game) is game
        assert (game.turn, game.seat("FRANCE").misses) == (2, 1)
        with judge.services.transaction(judge.now) as other:
            assert other.session.scalar(select(Game.id).with_for_update(key_share=True, skip_locked=True)) is None


@pytest.mark.trial
def test_a_gms_letter_cannot_deadlock_with_a_deadline(on_postgresql, judge):
    """The letter takes the games in one order and the deadline in the other."""
    for name in ("alpha", "omega"):
        judge.gm.send(f"CREATE {name} standard")

    def as_a_letter():
        with judge.services.transaction(judge.now, alone=True) as transaction:
            return [game.seed for game in transaction.games_of(transaction.known(GM))]

    with ThreadPoolExecutor() as pool:
        with judge.services.transaction(judge.now) as transaction:
            transaction.game_named("omega").seed = "second"
            reading = pool.submit(as_a_letter)
            assert not wait([reading], 0.5).done
            transaction.game_named("alpha").seed = "first"
        assert reading.result() == ["first", "second"]


def test_receipts_take_turns_with_a_backlog_of_results(judge):
    with judge.services.transaction(judge.now) as transaction:
        for kind in (MailKind.ISSUE, *[MailKind.RESULTS] * 3, MailKind.RECEIPT):
            outbox.send_to_address(transaction, "ann@example.net", Draft(kind, "Subject", "Text"))
    judge.tick()
    sent = [
        file.read_text().partition("X-MailGM-Kind: ")[2].split()[0] for file in sorted(judge.folder.glob("*/cur/*"))
    ]
    assert sent == ["results", "receipt", "results", "results", "issue"]


def test_mail_sent_while_the_clock_was_ahead_uses_up_no_quota_afterwards(open_judge):
    judge = open_judge(outgoing='[outgoing]\nmaildir = "outbox"\nper_minute = 1\n')
    judge.now += timedelta(days=365)
    assert judge.person("ann@example.net").write("HELP") is not None
    judge.now -= timedelta(days=365)
    assert judge.person("bob@example.net").write("HELP") is not None
