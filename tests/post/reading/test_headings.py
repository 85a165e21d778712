import pytest

from mailgm.post.reading import Bounce, read_bounce, read_heading, split_header
from tests.post.reading.letters import multipart, part

LETTER = b"From: Ann <ann@example.org>\nMessage-ID: <1@example.org>\nSubject: Orders\n\nA Par-Bur\n"


def heading(*fields):
    return read_heading("\n".join(fields).encode())


@pytest.mark.parametrize(
    ("value", "sender", "name"),
    [
        ("Ann <Ann@Example.org>", "ann@example.org", "Ann"),
        ("ann@example.org (Ann)", "ann@example.org", "Ann"),
        ("Lee, Ann <ann@example.org>", "ann@example.org", "Lee, Ann"),
        ('"<bob@example.org>" <ann@example.org>', "ann@example.org", "<bob@example.org>"),
        ("=?utf-8?q?Zo=C3?= =?utf-8?q?=AB=0D=0AX?= <z@example.org>", "z@example.org", "Zoë X"),
        ("ann@example.org <ann@example.org>", "ann@example.org", ""),
        ("Ann [GM] <ann@example.org>", "ann@example.org", "Ann [GM]"),
        ("ann@example.org bob", None, ""),
        ("Ann :-( <ann@example.org>", "ann@example.org", "Ann :-("),
        ("Zoë <Zoe\u0308@Bücher.example>", "zoë@xn--bcher-kva.example", "Zoë"),
        *[(bad, None, "") for bad in ("\u212aate@example.org", "a\u202e@b.c", "a@b.c ( <d@e.f>")],
        *[(bad, None, "") for bad in ("", "a@", "a@b.c, d@e.f", "a@b.c <d@e.f>", "a@b.c\nFrom: a@b.c", "(" * 9000)],
    ],
)
def test_sender(value, sender, name):
    found = heading(f"From: {value}")
    assert (found.sender, found.name) == (sender, name)


def test_recipients_and_thread():
    found = heading("To: A@b.c, all: d@e.f;", "Cc: x@", "Envelope-To: g@h.i", "Message-ID: <>", "In-Reply-To:\n <1@b>")
    assert (found.recipients, found.message_id, found.in_reply_to) == (("a@b.c", "d@e.f", "g@h.i"), None, "<1@b>")
    assert len(heading("References: " + "<1@b> " * 500).references) == 20


@pytest.mark.parametrize(
    "copy",
    [
        LETTER.replace(b"\n", b"\r\n"),
        b"Received: by mx\n" + LETTER,
        b"From ann@example.org Mon Jan  5 10:00:00 2026\n" + LETTER + b"\n",
        b"\xef\xbb\xbf" + LETTER,
        LETTER.decode().encode("utf-16"),
    ],
)
def test_copies_are_alike(copy):
    assert read_heading(copy) == read_heading(LETTER)


@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_a_letter_is_split_at_its_first_blank_line(end):
    assert split_header(b"A: b" + end * 2 + b"x" + end * 2) == (b"A: b", b"x" + end * 2)
    assert split_header(b"A: b" + end) == (b"A: b" + end, b"")


def test_different_letters_differ():
    bare = LETTER.replace(b"Message-ID", b"X")
    letters = [LETTER, LETTER + b"x", LETTER.replace(b"<1", b"<2"), bare, bare.replace(b"Orders", b"More")]
    letters.append(b"In-Reply-To: <2@example.org>\n" + bare)
    assert len({read_heading(raw).fingerprint for raw in letters}) == len(letters)


@pytest.mark.parametrize(
    "field",
    [
        "Auto-Submitted: auto-replied",
        "Precedence: Bulk",
        "List-Id: <x.example.org>",
        "X-Autoreply: yes",
        "Subject: Automatic reply: Results",
        "Content-Type: multipart/report; report-type=disposition-notification",
        "Content-Type: text/calendar; method=REPLY",
        "Return-Path: <>",
        "From: no-reply@example.org",
        "X-MailGM-Kind: receipt",
    ],
)
def test_automatic(field):
    assert heading(field).automatic
    assert not heading(field).is_bounce


@pytest.mark.parametrize(
    "field",
    [
        "Auto-Submitted: No (really)",
        "Precedence: first-class",
        "X-Auto-Response-Suppress: All",
        "Subject: Out of office next week, so here are my orders",
        "Subject: Re: Automatic reply: Results",
        "From: postmaster@example.org",
        "From: bruno.reply@example.org",
    ],
)
def test_people(field):
    assert heading(field).automatic is None


@pytest.mark.parametrize(("action", "status", "permanent"), [("failed", "5.1.1", True), ("delayed", "4.4.1", False)])
def test_delivery_report(action, status, permanent):
    report = f"Reporting-MTA: dns; mx\n\nFinal-Recipient: rfc822; Bob@example.org\nAction: {action}\nStatus: {status}\n"
    returned = part("Message-ID:\n <sent@example.org>\n\nResults", "message/rfc822")
    raw = b"Message-ID: <own@mx>\n" + multipart(
        "report", part("Sorry"), part(report, "message/delivery-status"), returned
    )
    assert read_heading(raw).is_bounce
    assert read_bounce(raw) == Bounce(("bob@example.org",), ("<sent@example.org>",), permanent)


def test_plain_text_bounce():
    raw = (
        b"From: MAILER-DAEMON\nSubject: failure notice\n\nHi. This is the qmail-send program at mx.\n\n"
        b"<bob@example.org>:\nNo mailbox.\n\n--- Below this line is a copy of the message.\n\nMessage-ID: <s@b>\n"
    )
    assert read_heading(raw).is_bounce
    assert read_bounce(raw) == Bounce(("bob@example.org",), ("<s@b>",), True)
