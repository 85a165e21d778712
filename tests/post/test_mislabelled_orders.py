"""Orders in a letter that names the wrong charset are read rightly, or the answer says that they weren't."""

import base64

import pytest

from mailgm.post.reading import split_header
from tests.correspondence import GM, letter


@pytest.mark.parametrize(
    ("codec", "label", "answer"),
    [
        ("utf-8", "us-ascii", "A Paris-Burgundy"),
        ("utf-8", "iso-8859-1", "A Paris-Burgundy"),
        ("cp1252", "utf-8", "A Paris-Burgundy"),
        ("utf-16-le", "utf-8", "A Paris-Burgundy"),
        ("cp1252", "iso-8859-15", "couldn't be decoded"),
        ("utf-8", "utf-16", "I can't read this alphabet"),
        ("utf-8", "shift_jis", "I found no orders"),
    ],
)
def test_a_mislabelled_order(judge, codec, label, answer):
    france = judge.game()["FRANCE"]
    header, _ = split_header(letter(france.sender, "x", replying_to=france.last(), date=judge.now))
    header = header.replace(b'"utf-8"', label.encode()).replace(b"7bit", b"base64")
    mails = judge.deliver(header + b"\r\n\r\n" + base64.encodebytes("A Par–Bur\r\n".encode(codec)))
    (receipt,) = (mail for mail in mails if mail.to != GM)
    assert answer in receipt.text
    assert len(mails) == (1 if "Burgundy" in answer else 2)  # A letter of which nothing is obeyed goes to the GM.
