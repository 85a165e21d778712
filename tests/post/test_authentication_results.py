"""Each preset's `trusted_server`, on headers laid out as that provider lays them out. `{}` is its DMARC verdict."""

import pytest

from mailgm.post.reading import read_heading
from mailgm.post.signatures import dmarc_proves
from tests.post.test_signatures import ARRIVED, is_judge, letter, signed

NAME = "Authentication-Results:"
SPF = "spf=pass smtp.mailfrom=ann@example.com"
RECEIVED = "Received: from out.example.com by in.example.net; Mon, 6 Jan 2020 10:00:01 +0000\n"
LAYOUTS = {
    "mx.google.com": f"{RECEIVED}{NAME} mx.google.com;\n {SPF};\n {{}}\n",
    "microsoft": f"{RECEIVED}{NAME} {SPF};{{}};compauth=pass reason=100\n{RECEIVED}",
    "yahoo.com": f"{RECEIVED}{NAME} atlas9.free.mail.bf1.yahoo.com;\n {SPF};\n {{}};\n",
    "messagingengine.com": (
        f"{NAME} phl-mx-07.messagingengine.com; x-csa=none; x-ptr=pass\n"
        f"{NAME} phl-mx-07.messagingengine.com; bimi=skipped (DMARC Policy is not at enforcement)\n"
        f"{NAME} phl-mx-07.messagingengine.com; arc=none\n"
        f"{NAME} phl-mx-07.messagingengine.com; dkim=none; {{}}; {SPF}\n"
    ),
    "icloud.com": (
        f'{NAME} bimi.icloud.com; bimi=skipped reason="insufficient dmarc"\nX-ARC-Info: arc=none\n'
        f"{NAME} arc.icloud.com; arc=none\n{NAME} dmarc.icloud.com; {{}}\nX-DMARC-Info: pdomain=example.com\n"
        f"{NAME} dkim-verifier.icloud.com; dkim=none\n{NAME} spf.icloud.com; {SPF}\n"
    ),
}
PASS = "dmarc=pass(p=NONE) header.from=example.com"


def proves(server, header, raw=None):
    raw = header.replace("\n", "\r\n").encode() + (raw or letter())
    return dmarc_proves(raw, read_heading(raw), server, is_judge, ARRIVED)


@pytest.mark.parametrize(("server", "layout"), LAYOUTS.items(), ids=list(LAYOUTS))
def test_a_provider_proves_a_sender_and_a_forged_field_below_does_not(server, layout):
    genuine = layout.format(PASS)
    assert proves(server, genuine)
    assert proves(server, genuine, signed(letter(), fields="from date"))
    assert [other for other in LAYOUTS if proves(other, genuine)] == [server]
    forged = genuine.replace(RECEIVED, "")
    for verdict in "fail", "none":
        assert not proves(server, layout.format(PASS.replace("pass", verdict)) + forged)
    assert not proves(server, layout.format("x-other=none") + RECEIVED + forged)
    assert not proves(server, f"{NAME} mx.example.net; none\n{forged}")
    assert not proves(
        server, layout.format(PASS).replace("spf=pass", "spf=fail") + forged, signed(letter(), fields="from")
    )


@pytest.mark.parametrize("server", ["mx.google.com", "yahoo.com"])
def test_a_provider_that_writes_one_field_is_believed_in_no_second(server):
    assert not proves(server, LAYOUTS[server].format("dkim=none") + f"{NAME} {server}; {PASS}\n")


@pytest.mark.parametrize("name", ["notmessagingengine.com", "messagingengine.com.example.net"])
def test_a_name_that_only_resembles_the_providers(name):
    assert not proves("messagingengine.com", f"{NAME} {name}; {PASS}\n")


def test_an_international_domain_is_compared_by_idna_2008():
    raw = letter("ann@straße.example")
    for spelling, proved in ("straße", True), ("xn--strae-oqa", True), ("strasse", False):
        assert (
            proves("mx.google.com", f"{NAME} mx.google.com; dmarc=pass header.from={spelling}.example\n", raw) is proved
        )
