"""Every failure that a delivery report states is counted, in whatever form it is stated."""

import base64

import pytest

from mailgm.post.reading import read_bounce, read_heading
from tests.post.reading.letters import multipart, part

BOB = "Final-Recipient: rfc822; bob@example.org\nAction: failed\nStatus: 5.1.1\n"
CAT = BOB.replace("bob", "cat")
DELAYED = "Final-Recipient: rfc822; dan@example.org\nAction: delayed\nStatus: 4.4.1\n"


def report(status, media_type="message/delivery-status", prose="Sorry", returned="Results"):
    returned = part(f"Message-ID: <sent@example.org>\n\n{returned}", "message/rfc822")
    return multipart("report", part(prose), part(f"Reporting-MTA: dns; mx\n\n{status}", media_type), returned)


@pytest.mark.parametrize(
    ("raw", "failed"),
    [
        (report(f"{BOB}\n{DELAYED}\n{CAT}"), ("bob@example.org", "cat@example.org")),
        (report(BOB + DELAYED + CAT), ("bob@example.org", "cat@example.org")),
        (report(BOB.replace("5.1.1", "4.4.7")), ("bob@example.org",)),
        (report(BOB.replace("failed", " Error (bad mailbox)")), ("bob@example.org",)),
        (report(BOB.replace("Action: failed\n", "")), ("bob@example.org",)),
        (report(BOB.replace("rfc822; ", "")), ("bob@example.org",)),
        (report(BOB.replace("; ", ";\n ")), ("bob@example.org",)),
        (report(f"Original-Recipient: rfc822;ann@example.org\n{BOB}"), ("ann@example.org",)),
        (report(BOB.replace("rfc822; bob@example.org", "x400; /G=Bob/")), ()),
        (report(BOB.replace("rfc822; bob", "utf-8; zoë"), "message/global-delivery-status"), ("zoë@example.org",)),
        (report(BOB.replace("rfc822; bob", "utf-8; zo\\x{EB}")), ("zoë@example.org",)),
        (report(BOB, prose="A long explanation.\n" * 5000), ("bob@example.org",)),
    ],
    ids=range(12),
)
def test_a_stated_failure_is_counted(raw, failed):
    assert read_heading(raw).is_bounce
    bounce = read_bounce(raw)
    assert (bounce.recipients, bounce.message_ids, bounce.permanent) == (failed, ("<sent@example.org>",), True)


def test_the_status_may_be_encoded_or_in_the_prose():
    encoded = b"Content-Type: message/delivery-status\nContent-Transfer-Encoding: base64\n\n"
    for raw in multipart("report", part("Sorry"), encoded + base64.encodebytes(BOB.encode())), part(f"Sorry.\n\n{BOB}"):
        bounce = read_bounce(raw)
        assert (bounce.recipients, bounce.permanent) == (("bob@example.org",), True)


@pytest.mark.parametrize("action", ["delayed", "delivered", "relayed"])
def test_nothing_in_the_returned_mail_makes_a_failure(action):
    assert not read_bounce(report(DELAYED.replace("delayed", action), returned=BOB)).permanent


@pytest.mark.parametrize(("subject", "permanent"), [("Failure", True), ("Delay", False), ("Relay", False)])
def test_prose_that_names_no_address(subject, permanent):
    raw = f"Subject: Delivery Status Notification ({subject})\nIn-Reply-To: <sent@example.org>\n\nSee the code: 17\n"
    bounce = read_bounce(raw.encode())
    assert (bounce.message_ids, bounce.permanent) == (("<sent@example.org>",), permanent)
