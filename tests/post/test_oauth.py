import asyncio
import ssl

import pytest

from mailgm.post.oauth import Tokens, TokenUnavailable
from tests.post.servers import HOST, USERNAME, certificates, configure, table, token_endpoint

ROTATING = [{"access_token": f"a{number}", "refresh_token": f"r{number}", "expires_in": "5"} for number in (1, 2, 3)]


def tokens(folder, endpoint, **keys):
    imap = table("imap", host=HOST, username=USERNAME)
    return Tokens(configure(folder, imap, endpoint.toml("imap", **keys)).imap.oauth)


def get(source):
    return asyncio.run(source.access_token())


def test_a_token_is_kept_until_it_is_refused(tmp_path):
    with token_endpoint({"access_token": "one", "expires_in": 3600}, {"access_token": "two"}) as endpoint:
        source = tokens(tmp_path, endpoint, scope="mail offline")
        assert [get(source), get(source)] == ["one", "one"]
        source.forget()
        assert get(source) == "two"
    assert endpoint.requests[0] == {
        "grant_type": "refresh_token",
        "refresh_token": "refresh-1",
        "client_id": "mailgm",
        "client_secret": "hush-1",
        "scope": "mail offline",
    }


def test_a_token_near_expiry_is_replaced_using_the_rotated_refresh_token(tmp_path):
    with token_endpoint(*ROTATING) as endpoint:
        source = tokens(tmp_path, endpoint)
        assert [get(source), get(source)] == ["a1", "a2"]
    assert endpoint.requests[1]["refresh_token"] == "r1"


def test_imap_and_smtp_can_share_a_rotating_token_file(tmp_path):
    file = tmp_path / "token"
    file.write_text("r0\n")
    with token_endpoint(*ROTATING) as endpoint:
        imap, smtp = (tokens(tmp_path, endpoint, refresh_token=None, refresh_token_file="token") for _ in range(2))
        assert [get(imap), get(smtp), get(imap)] == ["a1", "a2", "a3"]
    assert [request["refresh_token"] for request in endpoint.requests] == ["r0", "r1", "r2"]
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("r3\n", 0o600)


def test_a_token_that_cannot_be_saved_is_still_used(tmp_path, caplog):
    file = tmp_path / "token"
    file.write_text("r0")
    with token_endpoint(*ROTATING) as endpoint:
        source = tokens(tmp_path, endpoint, refresh_token=None, refresh_token_file="token")
        file.unlink()
        file.mkdir()
        assert [get(source), get(source)] == ["a1", "a2"]
    assert endpoint.requests[1]["refresh_token"] == "r1"
    assert "can't be saved" in caplog.text


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((400, {"error": "invalid_grant", "error_description": "refresh-1"}), "get a new one"),
        ((500, {"error": "refresh-1"}), "HTTP 500"),
        ((302, "moved"), "HTTP 302"),
        ({"access_token": "a\r\nb"}, "without an access token"),
        ([], "without an access token"),
    ],
)
def test_a_bad_answer_is_explained_without_secrets(tmp_path, answer, words):
    with token_endpoint(answer) as endpoint, pytest.raises(TokenUnavailable, match=words) as raised:
        get(tokens(tmp_path, endpoint))
    assert "refresh-1" not in str(raised.value)


def test_a_public_client_sends_no_secret(tmp_path):
    with token_endpoint({"access_token": "one"}) as endpoint:
        assert get(tokens(tmp_path, endpoint, client_secret=None)) == "one"
    assert endpoint.requests == [{"grant_type": "refresh_token", "refresh_token": "refresh-1", "client_id": "mailgm"}]


def test_the_endpoints_certificate_must_be_trusted(tmp_path):
    ca_file, server_pem = certificates(tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(server_pem)
    with token_endpoint({"access_token": "one"}, tls=tls) as endpoint:
        settings = configure(tmp_path, table("imap", host=HOST, username=USERNAME), endpoint.toml("imap")).imap.oauth
        with pytest.raises(TokenUnavailable, match="certificate is not trusted"):
            get(Tokens(settings))
        assert get(Tokens(settings, ca_file)) == "one"


def test_an_endpoint_that_is_down(tmp_path):
    with token_endpoint({}) as endpoint:
        source = tokens(tmp_path, endpoint)
    with pytest.raises(TokenUnavailable, match="connection refused"):
        get(source)
