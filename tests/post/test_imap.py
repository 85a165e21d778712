import asyncio
import logging
import threading
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta, timezone
from itertools import count

import pytest

from mailgm.post.imap import MailboxUnreachable, Poller, connection, poller, replies
from tests.post.servers import PASSWORD, configure, dovecot, free_port, pymap, relay, table, token_endpoint, wait_until

NUMBERS = count()


class VariantLibrary:
    """An Inbox in memory."""

    def __init__(self):
        self.cursors = {}
        self.letters = {}
        self.room = 10**6

    def cursor(self, mailbox):
        return self.cursors.get(mailbox)

    def move_to(self, mailbox, cursor):
        self.cursors[mailbox] = cursor

    def store(self, mailbox, cursor, raw, arrived, oversize):
        if len(self.letters) >= self.room:
            raise OSError(f"no room for {raw}")
        key = (mailbox, cursor.uidvalidity, cursor.uid)
        assert key not in self.letters
        self.letters[key] = (raw, arrived, oversize)
        self.cursors[mailbox] = cursor

    @property
    def raws(self):
        return [raw for raw, _, _ in list(self.letters.values())]


class Mailbox:
    """A new folder of a shared server, read through a relay."""

    def __init__(self, server, wire, folder):
        self.server, self.wire, self.folder = server, wire, folder
        self.name = f"Orders {next(NUMBERS)}"
        self.junk = f"Refuse {next(NUMBERS)}"
        self.inbox = VariantLibrary()
        self.append()

    def append(self, *letters, **options):
        self.server.append(*letters, **{"folder": self.name, **options})

    def poller(self, *tables, **keys):
        keys = {"port": self.wire.port, "mailbox": self.name, "junk": self.junk, "poll_seconds": 300, **keys}
        return Poller(configure(self.folder, self.server.toml(**keys), *tables), self.inbox)

    def read(self, *tables, **keys):
        return asyncio.run(self.poller(*tables, **keys).read_now())

    def renumber(self):
        with self.server.client() as imap:
            assert imap.delete(f'"{self.name}"')[0] == "OK"
        self.append()

    def wait_for_idle(self):
        wait_until(lambda: self.wire.sent.endswith(b"IDLE\r\n"))


@contextmanager
def running(reader):
    """Runs the poller in a thread, and gives a function that calls its read_now."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(reader.run())

    def serve():
        with suppress(asyncio.CancelledError):
            loop.run_until_complete(task)
        loop.run_until_complete(asyncio.sleep(0.01))

    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    try:
        yield lambda: asyncio.run_coroutine_threadsafe(reader.read_now(), loop).result(10)
    finally:
        loop.call_soon_threadsafe(task.cancel)
        thread.join(10)
        assert task.cancelled()
        assert not asyncio.all_tasks(loop)
        loop.close()


def letter(text):
    return f"From: ann@example.org\r\nDate: Mon, 1 Jan 2001 00:00:00 +0000\r\nSubject: x\r\n\r\n{text}\r\n".encode()


def ago(**span):
    return datetime.now(UTC).replace(microsecond=0) - timedelta(**span)


def read(folder, inbox, *tables):
    return asyncio.run(Poller(configure(folder, *tables), inbox).read_now())


@pytest.fixture(scope="module")
def plain_pymap():
    with pymap() as started:
        yield started


@pytest.fixture(scope="module")
def plain_dovecot():
    with dovecot("none") as started:
        yield started


@pytest.fixture(params=["pymap", "dovecot"])
def server(request):
    return request.getfixturevalue(f"plain_{request.param}")


@pytest.fixture
def box(server, tmp_path, monkeypatch):
    monkeypatch.setattr(poller, "FIRST_BACKOFF", 0.05)
    with relay(server.port) as wire:
        yield Mailbox(server, wire, tmp_path)


def test_the_first_run_starts_from_the_end_and_each_letter_is_read_once(box):
    box.append(letter("old"))
    box.append(letter("old junk"), folder=box.junk)
    box.read()
    new = letter("A Par (S) {5}\r\n* 9 EXISTS\r\n((( Narië")
    box.append(new, flags=r"(\Seen)")
    box.read()
    box.read()
    assert box.inbox.raws == [new]
    assert box.wire.sent.endswith(b"LOGOUT\r\n")


def test_letters_of_both_folders_come_in_order_of_the_servers_arrival_time(box):
    box.read()
    times = [ago(hours=hours).astimezone(timezone(timedelta(hours=-5))) for hours in (3, 2, 1)]
    for number, folder in enumerate([box.name, box.junk, box.name]):
        box.append(letter(number), folder=folder, arrived=times[number])
    box.read()
    assert list(box.inbox.letters.values()) == [(letter(number), times[number], False) for number in range(3)]


def test_a_letter_is_marked_only_once_it_is_stored(box):
    box.read()
    box.append(letter("one"), letter("secret orders"))
    box.inbox.room = 1
    with pytest.raises(MailboxUnreachable, match=r"can't be stored \(OSError\)$"):
        box.read()
    assert box.server.unseen(box.name) == 1
    box.inbox.room = 2
    box.read()
    assert box.inbox.raws == [letter("one"), letter("secret orders")]
    assert box.server.unseen(box.name) == 0


def test_past_the_limit_only_the_headers_are_fetched(box):
    fits = letter("x" * 500)
    box.read()
    box.append(letter("x" * 501), fits)
    box.read(table("limits", message_bytes=len(fits)))
    assert [(raw, oversize) for raw, _, oversize in box.inbox.letters.values()] == [
        (letter("")[:-2], True),
        (fits, False),
    ]
    assert box.wire.sent.count(b"BODY.PEEK[]") == 1


def test_a_large_letter_arrives_whole(box):
    large = letter("0123456789 (" * 6 + "\r\n") + (b"y" * 998 + b"\r\n") * 2000
    box.read()
    box.append(large)
    box.read()
    assert box.inbox.raws == [large]


def test_a_backlog_longer_than_a_batch_is_read(box, monkeypatch):
    monkeypatch.setattr(connection, "_BATCH", 2)
    box.read()
    box.append(*map(letter, range(5)))
    box.read()
    assert box.inbox.raws == list(map(letter, range(5)))


def test_thousands_of_lines_in_one_reply_do_not_overflow_the_stack(box):
    box.read()
    box.append(letter("one"))
    box.wire.replacements[b"* SEARCH"] = b"* 1 RECENT\r\n" * 3000 + b"* SEARCH"
    box.read()
    assert box.inbox.raws == [letter("one")]


def test_a_letter_deleted_during_the_pass_does_not_stop_the_next(box):
    def delete_the_first():
        with box.server.client() as imap:
            imap.select(f'"{box.name}"')
            imap.store("1", "+FLAGS", r"(\Deleted)")
            imap.expunge()

    box.read()
    box.append(letter("gone"), letter("kept"))
    box.wire.call_at(b"BODY.PEEK[]", delete_the_first)
    box.read()
    assert box.inbox.raws[-1] == letter("kept")


def test_a_letter_that_the_server_withholds_is_not_passed_over(box):
    box.read()
    box.append(letter("one"))
    box.wire.replacements[b"RFC822.SIZE"] = b"X-OTHER"
    with pytest.raises(MailboxUnreachable, match="won't hand it over"):
        box.read()
    box.wire.replacements.clear()
    box.read()
    assert box.inbox.raws == [letter("one")]


def test_renumbering_rereads_recent_mail_only_and_survives_cuts(box):
    box.read()
    box.renumber()
    for text, arrived in [("a", ago(hours=-1)), ("old", ago(hours=2)), ("b", ago()), ("older", ago(days=9))]:
        box.append(letter(text), arrived=arrived)
    box.append(letter("c"), arrived=ago(minutes=1))
    for room in (0, 1, 2):
        box.inbox.room = room
        with pytest.raises(MailboxUnreachable):
            box.read()
    box.inbox.room = 99
    box.read()
    box.append(letter("copied in late"), arrived=ago(hours=3))
    box.append(letter("d"))
    box.read()
    assert box.inbox.raws == [letter(text) for text in "abcd"]


def test_an_arrival_time_in_the_future_hides_nothing_after_a_renumbering(box):
    box.read()
    box.append(letter("early"), arrived=ago(hours=-5))
    box.read()
    box.renumber()
    box.append(letter("new"))
    box.read()
    assert box.inbox.raws == [letter("early"), letter("new")]


@pytest.mark.parametrize("marker", [b'LOGIN "', b"SELECT", b"UID SEARCH", b"BODY.PEEK", b"second letter", b"+FLAGS"])
def test_a_cut_in_mid_command_loses_nothing(box, marker):
    box.read()
    letters = [letter("first letter"), letter("second letter")]
    box.append(*letters)
    box.wire.cut_at(marker)
    with pytest.raises(MailboxUnreachable, match="connection was lost"):
        box.read()
    box.read()
    assert box.inbox.raws == letters


def test_idle_hears_of_mail_before_and_after_a_cut(box):
    with running(box.poller()):
        box.wait_for_idle()
        box.append(letter("one"))
        wait_until(lambda: box.inbox.raws == [letter("one")], 10)
        box.wait_for_idle()
        box.wire.cut()
        wait_until(lambda: box.wire.connections == 2, 5)
        box.append(letter("two"))
        wait_until(lambda: box.inbox.raws == [letter("one"), letter("two")], 10)


def test_a_cut_as_idle_starts_is_noticed(box):
    box.wire.cut_at(b"IDLE\r\n")
    with running(box.poller()):
        wait_until(lambda: box.wire.connections == 2, 5)


def test_mail_that_comes_during_another_command_is_not_left_for_the_timer(box):
    box.read()
    box.append(letter("one"))
    box.wire.call_at(b"+FLAGS", lambda: box.append(letter("two")))
    with running(box.poller()):
        wait_until(lambda: box.inbox.raws == [letter("one"), letter("two")], 10)


def test_the_timer_reads_junk_and_serves_where_there_is_no_idle(box):
    box.read()
    box.wire.replacements[b" IDLE"] = b""
    with running(box.poller(poll_seconds=0.05)) as read_now:
        read_now()
        box.append(letter("junked"), folder=box.junk)
        wait_until(lambda: box.inbox.raws == [letter("junked")], 10)
    assert b"IDLE" not in box.wire.sent


def test_read_now_wakes_a_running_poller_and_fails_while_the_server_is_down(box):
    with running(box.poller()) as read_now:
        box.wait_for_idle()
        box.append(letter("junked"), folder=box.junk)
        asked = datetime.now(UTC)
        assert asked <= read_now() <= datetime.now(UTC)
        assert box.inbox.raws == [letter("junked")]
        assert box.wire.connections == 1
        box.wire.down = True
        box.wire.cut()
        with pytest.raises(MailboxUnreachable):
            read_now()
        box.append(letter("meanwhile"))
        box.wire.down = False
        with suppress(MailboxUnreachable):  # It may share the failure of a try that was under way.
            read_now()
        read_now()
        assert box.inbox.raws[-1] == letter("meanwhile")


def test_a_pass_already_under_way_does_not_answer_read_now(box):
    reached, release = threading.Event(), threading.Event()
    box.read()
    box.wire.call_at(b"SELECT", lambda: (reached.set(), release.wait(10)))
    with running(box.poller()) as read_now:
        assert reached.wait(10)
        threading.Timer(0.1, release.set).start()
        asked = datetime.now(UTC)
        assert read_now() >= asked


def test_callers_that_wait_together_share_a_pass(box):
    async def crowd(reader):
        return await asyncio.gather(*(reader.read_now() for _ in range(50)))

    assert len(set(asyncio.run(crowd(box.poller())))) == 1
    assert box.wire.connections == 1


def test_reconnection_backs_off(box):
    box.wire.down = True
    began = time.monotonic()
    with running(box.poller()):
        wait_until(lambda: box.wire.connections >= 4)
    assert time.monotonic() - began >= 0.05 + 0.1 + 0.2


def test_a_silent_server_times_out(box, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT", 0.2)
    box.wire.frozen = True
    with pytest.raises(MailboxUnreachable, match="did not answer in time"):
        box.read()


def test_mistakes_are_named_and_no_secret_is_logged(box, caplog):
    caplog.set_level(logging.DEBUG)
    box.read()
    box.append(letter("secret orders"))
    box.read()
    with pytest.raises(MailboxUnreachable, match="refused to open the folder Nowhere"):
        box.read(mailbox="Nowhere")
    with pytest.raises(MailboxUnreachable, match="connection refused"):
        box.read(port=free_port())
    with pytest.raises(MailboxUnreachable, match="Check that security suits the port"):
        box.read(security="tls")
    with pytest.raises(MailboxUnreachable, match=r"refused the login of judge@example\.org"):
        box.read(password="wrong")
    assert PASSWORD not in caplog.text
    assert "secret orders" not in caplog.text


def test_a_refused_login_is_not_tried_again_until_its_wait_is_over(box):
    with running(box.poller(password="wrong")) as read_now:
        for _ in range(10):
            with pytest.raises(MailboxUnreachable, match="refused the login"):
                read_now()
    assert box.wire.connections == 2
    assert poller.LOGIN_WAITS[-1] == 30 * 60


def test_folder_names_outside_ascii(box):
    box.append(folder="Entw&APw-rfe &- Post")
    box.read(mailbox="Entwürfe & Post")
    box.append(letter("one"), folder="Entw&APw-rfe &- Post")
    box.read(mailbox="Entwürfe & Post")
    assert box.inbox.raws == [letter("one")]


def test_a_folder_name_sent_as_a_literal():
    lines = [rb'(\Junk) "/" {4}', bytearray(b"Junk"), rb'() NIL "a \"b\""', b"done"]
    assert [folder.name for folder in replies.read_folders(lines)] == ["Junk", 'a "b"']


def test_no_password_is_sent_when_starttls_is_refused(tmp_path, plain_pymap):
    server = plain_pymap
    with relay(server.port) as wire, pytest.raises(MailboxUnreachable, match="refused STARTTLS"):
        read(tmp_path, VariantLibrary(), server.toml(port=wire.port, security="starttls"))
    assert b"STARTTLS" in wire.sent
    assert PASSWORD.encode() not in wire.sent


@pytest.mark.parametrize(("security", "password"), [("tls", 'a "b" \\c'), ("starttls", "Narië")])
@pytest.mark.trial
def test_tls_with_junk_found_unaided_and_a_cut_during_idle(tmp_path, security, password):
    inbox = VariantLibrary()
    with dovecot(security, password) as server, relay(server.port) as wire:
        with pytest.raises(MailboxUnreachable, match="certificate is not trusted"):
            read(tmp_path, inbox, server.toml(ca_file=None))
        with running(Poller(configure(tmp_path, server.toml(port=wire.port)), inbox)) as read_now:
            read_now()
            for folder in ("Unwanted", "Spam", "Archive"):
                server.append(letter(folder), folder=folder)
            wire.cut()
            server.append(letter("INBOX"))
            wait_until(lambda: len(inbox.raws) == 3)
    assert set(inbox.raws) == {letter("Unwanted"), letter("Spam"), letter("INBOX")}
    assert b"LOGIN" not in wire.sent


@pytest.mark.parametrize("hidden", [b"nothing", b" SASL-IR"])
def test_a_refused_token_is_refreshed_and_the_new_one_kept(tmp_path, caplog, plain_dovecot, hidden):
    async def twice(reader):
        await reader.read_now()
        server.append(letter("one"), folder=folder)
        await reader.read_now()

    caplog.set_level(logging.DEBUG)
    inbox = VariantLibrary()
    answers = {"access_token": "revoked"}, {"access_token": PASSWORD}
    server = plain_dovecot
    folder = f"Orders {next(NUMBERS)}"
    server.append(folder=folder)
    with relay(server.port) as wire, token_endpoint(*answers) as endpoint:
        wire.replacements[hidden] = b""
        config = configure(tmp_path, server.toml(port=wire.port, password=None, mailbox=folder), endpoint.toml("imap"))
        asyncio.run(twice(Poller(config, inbox)))
    assert inbox.raws == [letter("one")]
    assert len(endpoint.requests) == 2
    assert "XOAUTH2" not in caplog.text


@pytest.mark.trial
def test_the_first_run_takes_what_came_after_the_judge_was_launched(box):
    box.append(letter("old"))
    reader = box.poller()
    time.sleep(1.1)  # Servers tell the time of arrival in whole seconds.
    box.append(letter("new"))
    asyncio.run(reader.read_now())
    assert box.inbox.raws == [letter("new")]
