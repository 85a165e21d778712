"""International domains are spelt by IDNA 2008, wherever an address comes in or goes out."""

import smtplib

import pytest

from mailgm.addresses import plain_address
from tests.host.terminal import serving
from tests.post.servers import HOST, configure, free_port, table


@pytest.mark.parametrize(
    ("typed", "spelt"),
    [
        ("a@Straße.example", "a@xn--strae-oqa.example"),
        ("a@βόλος.example", "a@xn--nxasmm1c.example"),
        ("a@ＢÜcher。example", "a@xn--bcher-kva.example"),
        ("a@ex\u200dample.org", None),
    ],
)
def test_one_spelling(typed, spelt):
    assert plain_address(typed) == spelt


def test_a_letter_is_answered_at_its_own_domain(judge):
    raw = "From: ann@straße.example\nTo: judge@example.org\nSubject: Hello\n\nHELP\n".encode()
    assert [mail.to for mail in judge.deliver(raw)] == ["ann@xn--strae-oqa.example"]


def test_the_judges_own_domain_may_be_international(tmp_path):
    port = free_port()
    config = configure(tmp_path, table("judge", address="judge@straße.example"), table("listen", port=port))
    assert config.judge.address == "judge@xn--strae-oqa.example"
    with serving(tmp_path / "mailgm.toml"), smtplib.SMTP(HOST, port, "test") as client:
        client.ehlo()
        client.mail("ann@example.net", ["SMTPUTF8"])
        codes = [client.rcpt(f"judge@{name}.example")[0] for name in ("straße", "xn--strae-oqa", "strasse")]
    assert codes == [250, 250, 550]
