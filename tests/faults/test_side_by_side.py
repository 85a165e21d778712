"""What may go on while a letter is being handled. One letter is held open on purpose in each test."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from datetime import timedelta

import pytest
from sqlalchemy import select

from mailgm.club.letters import handle, queue, receive
from mailgm.language.orders import lines
from mailgm.reports import maps
from mailgm.store.mail import Letter, LetterState, Via
from tests.correspondence import letter
from tests.faults.trial import PATIENCE
from tests.post.servers import wait_until


class Gate:
    """Stops the first thread that passes, until it is opened."""

    def __init__(self):
        self.reached, self.opened = threading.Event(), threading.Event()

    def stop_once(self):
        if not self.reached.is_set():
            self.reached.set()
            self.opened.wait(PATIENCE)


@contextmanager
def stopped_at(gate, work):
    with ThreadPoolExecutor() as pool:
        working = pool.submit(work)
        try:
            assert gate.reached.wait(PATIENCE)
            yield pool
        finally:
            gate.opened.set()
        working.result()


def gate_before(monkeypatch, module, name):
    gate, original = Gate(), getattr(module, name)
    monkeypatch.setattr(module, name, lambda *arguments: gate.stop_once() or original(*arguments))
    return gate


def post(judge, writer, text, game="demo"):
    judge.now += timedelta(seconds=1)
    raw = letter(writer.address, text, replying_to=writer.last(game=game), date=judge.now)
    receive.store(judge.services, raw, judge.now, Via.FILE)


def worker(judge):
    return lambda: list(queue.handle_waiting(judge.services, lambda: judge.now))


def waiting(judge):
    with judge.services.database.reading() as session:
        return len(session.scalars(select(Letter.id).where(Letter.state == LetterState.WAITING)).all())


def test_a_letter_is_stored_while_the_trials_of_another_are_read(on_either, judge, monkeypatch):
    game, gate, cut = judge.game(), Gate(), lines._statements_and_work

    def slow_on_the_trial(variant, line):
        if line == "A Munnich - Tyrolea":
            gate.stop_once()
        return cut(variant, line)

    monkeypatch.setattr(lines, "_statements_and_work", slow_on_the_trial)
    post(judge, game["FRANCE"], "A Par-Bur\nSTATUS\nTRY\nA Munnich - Tyrolea\nEND")
    with stopped_at(gate, worker(judge)) as pool:
        pool.submit(post, judge, game["ITALY"], "A Ven H").result(10)
    assert waiting(judge) == 0


def test_a_letter_is_stored_and_handled_while_a_deadlines_map_is_drawn(on_either, judge, monkeypatch):
    game = judge.game()
    game.hold()
    gate = gate_before(monkeypatch, maps, "draw_png")
    with stopped_at(gate, lambda: judge.tick(game.deadline)) as pool:
        pool.submit(post, judge, game["ITALY"], "STATUS").result(10)
        pool.submit(worker(judge)).result(10)
        assert waiting(judge) == 0
    assert "demo-map.png" in game["ITALY"].last("results").attachments


@pytest.fixture
def two_games(on_postgresql, judge):
    """The game "demo", and Ann, who plays France in "other" and nothing else."""
    demo, ann = judge.game(), judge.person("ann@example.net")
    others = "".join(f"SEAT {power} {power.lower()}@other.example\n" for power in demo.players if power != "FRANCE")
    judge.gm.send("CREATE other standard", replying_to=None)
    judge.gm.send(f"SEAT FRANCE {ann.address}\n{others}START")
    return demo, ann


def test_another_games_letter_overtakes_but_not_one_of_the_same_game(two_games, judge, monkeypatch):
    demo, ann = two_games
    post(judge, demo["FRANCE"], "A Par-Bur")
    post(judge, demo["ITALY"], "A Ven H")
    post(judge, demo["FRANCE"], "A Par-Pic")
    post(judge, ann, "A Par-Gas", "other")
    with stopped_at(gate_before(monkeypatch, handle, "answer"), worker(judge)) as pool:
        second = pool.submit(worker(judge))
        wait_until(lambda: judge.export("other")["orders"], PATIENCE)
        assert not wait([second], 0.3).done
        assert waiting(judge) == 3
    second.result()
    assert demo.export()["orders"]["FRANCE"] == ["A PAR - PIC"]
    assert [mail.to.partition("@")[0] for mail in judge.deliver()] == ["ann", "france", "italy", "france"]


def test_no_letter_overtakes_one_that_may_touch_any_game(two_games, judge, monkeypatch):
    demo, ann = two_games
    post(judge, demo["FRANCE"], "OBSERVE other")
    post(judge, ann, "A Par-Gas", "other")
    with stopped_at(gate_before(monkeypatch, handle, "answer"), worker(judge)) as pool:
        second = pool.submit(worker(judge))
        assert not wait([second], 0.5).done
        assert waiting(judge) == 2
    assert len(judge.deliver()) == 2


def test_a_letter_that_goes_further_than_it_seemed_to_is_begun_again_alone(two_games, judge, monkeypatch):
    demo, _ = two_games
    monkeypatch.setattr("mailgm.club.letters.reach.read_all_text", lambda *_: "")
    post(judge, demo["FRANCE"], "A Par-Bur\nSET NAME Marianne")
    (receipt,) = judge.deliver()
    assert "Your name is now Marianne" in receipt.text
    assert demo.export()["orders"]["FRANCE"] == ["A PAR - BUR"]


def test_a_deadline_waits_for_a_letter_that_another_worker_has(on_postgresql, judge, monkeypatch):
    game = judge.game()
    game.hold()
    post(judge, game["FRANCE"], "A Par-Bur")
    with stopped_at(gate_before(monkeypatch, handle, "answer"), worker(judge)) as pool:
        ticking = pool.submit(judge.tick, game.deadline)
        assert not wait([ticking], 0.5).done
    ticking.result()
    assert "A BUR" in game.export()["units"]["FRANCE"]


@pytest.mark.trial
def test_three_workers_answer_each_letter_once_and_in_each_games_order(two_games, judge):
    demo, ann = two_games
    for place in ("Bur", "Pic", "Gas") * 4:
        post(judge, demo["FRANCE"], f"A Par-{place}\nRULES standard")
        post(judge, ann, f"A Par-{place}\nRULES standard", "other")
    with ThreadPoolExecutor() as pool:
        for working in [pool.submit(worker(judge)) for _ in range(3)]:
            working.result()
    assert len(judge.deliver()) == 24
    assert demo.export()["orders"] == judge.export("other")["orders"] == {"FRANCE": ["A PAR - GAS"]}
