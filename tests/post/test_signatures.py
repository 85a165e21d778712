import base64
from datetime import UTC, datetime, timedelta

import dkim
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from mailgm.post.reading import read_heading
from mailgm.post.signatures import dkim_proves, dmarc_proves

ARRIVED = datetime(2020, 1, 6, 12, tzinfo=UTC)
KEY = rsa.generate_private_key(65537, 1024)
PRIVATE = KEY.private_bytes(
    serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
)
PUBLIC = KEY.public_key().public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
PASS = "mx.example.org; dmarc=pass (p=NONE) header.from=example.com"


def is_judge(address):
    return address == "judge@example.org"


def letter(sender="ann@example.com", to="judge@example.org"):
    return f"From: {sender}\r\nTo: {to}\r\nDate: Mon, 6 Jan 2020 10:00:00 +0000\r\n\r\nA  Par-Bur  \r\n".encode()


def signed(raw, domain="example.com", fields="from to date", **options):
    return dkim.sign(raw, b"s", domain.encode(), PRIVATE, include_headers=fields.encode().split(), **options) + raw


def check(raw, arrived=ARRIVED):
    """The verdict, and how many lookups it took."""
    asked = []

    def lookup(name, timeout):
        asked.append(name)
        return b"v=DKIM1; p=" + base64.b64encode(PUBLIC)

    return dkim_proves(raw, read_heading(raw), is_judge, arrived, lookup), len(asked)


def dmarc(results, raw=None, server="mx.example.org", arrived=ARRIVED):
    raw = f"Authentication-Results: {results}\r\n".encode() + (raw or letter())
    return dmarc_proves(raw, read_heading(raw), server, is_judge, arrived)


def test_good_signatures():
    assert check(signed(letter())) == (True, 1)
    assert check(signed(letter(), canonicalize=(b"relaxed", b"relaxed")).replace(b"\r\n", b"\n")) == (True, 1)
    assert check(signed(letter("ann@mail.example.com"))) == (True, 1)
    assert check(signed(signed(letter()), "example.net")) == (True, 1)
    assert check(signed(letter(), fields="from to"), datetime.now(UTC)) == (True, 1)


def test_what_proves_nothing_costs_no_lookup():
    to_ally = signed(letter(to="bob@example.net"))
    for raw in [
        letter(),
        signed(letter(), "example.net"),
        signed(letter("ann@badexample.com")),
        signed(letter(), "com"),
        signed(letter("ann@example.co.uk"), "co.uk"),
        signed(letter(), length=True),
        signed(letter(), fields="from date"),
        signed(letter(), signature_algorithm=b"rsa-sha1"),
        to_ally,
        b"To: judge@example.org\r\n" + to_ally,
        b"Cc: judge@example.org\r\n" + to_ally,
        b"X-Note: a\rCc: judge@example.org\r\n" + signed(letter(to="bob@example.net"), fields="from to cc date"),
        b"From: bob@example.com\r\n" + signed(letter()),
    ]:
        assert check(raw) == (False, 0)
    assert check(signed(letter()), ARRIVED + timedelta(days=9)) == (False, 0)


@pytest.mark.parametrize(
    ("sender", "signer", "proved"),
    [
        ("ann@web.de", "web.de", True),
        ("ann@mail.web.de", "web.de", True),
        ("ann@mail.club.eu.org", "club.eu.org", True),
        ("ann@club.eu.org", "eu.org", False),
    ],
)
def test_a_parent_domain_may_sign_unless_it_is_a_public_suffix(sender, signer, proved):
    assert check(signed(letter(sender), signer))[0] is proved


def test_altered_mail_and_many_signatures():
    assert check(signed(letter()) + b"RESIGN\r\n") == (False, 1)
    assert check(signed(letter()).removesuffix(letter()) * 20 + letter() + b"x") == (False, 3)


def test_a_failed_lookup():
    def lookup(name, timeout):
        raise OSError

    raw = signed(letter())
    assert not dkim_proves(raw, read_heading(raw), is_judge, ARRIVED, lookup)


def test_dmarc_passes():
    assert dmarc(PASS)
    assert dmarc(PASS, signed(letter()))
    nameless = "spf=pass (ip) smtp.mailfrom=example.com;dmarc=pass action=none header.from=example.com"
    assert dmarc(nameless, server="microsoft")
    assert not dmarc(nameless)
    assert not dmarc(PASS, server="microsoft")


@pytest.mark.parametrize(
    "results",
    [
        PASS.replace("mx.", "other."),
        PASS.replace("pass", "fail"),
        PASS + ".evil",
        "mx.example.org; spf=none (x; dmarc=pass header.from=example.com )",
        'mx.example.org; spf=none smtp.mailfrom="; dmarc=pass header.from=example.com "@x',
        "mx.example.org; spf=none dmarc=pass header.from=example.com",
        PASS + "; dmarc=fail header.from=example.com",
        f"mx.example.org; none\r\nAuthentication-Results: {PASS}",
    ],
)
def test_dmarc_is_not_spoofed(results):
    assert not dmarc(results)


def test_dmarc_proves_no_letter_that_was_sent_on():
    assert not dmarc(PASS, letter(to="bob@example.net"))
    assert not dmarc(PASS, arrived=ARRIVED + timedelta(days=9))
    unsigned_to = signed(letter(), fields="from date")
    assert not dmarc(PASS, unsigned_to)
    assert not dmarc(PASS + "; spf=pass smtp.mailfrom=bob@example.com", unsigned_to)
    assert dmarc(PASS + "; spf=pass smtp.mailfrom=ann@example.com", unsigned_to)
