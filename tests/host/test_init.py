"""A preset's hosts are real, so its tests all say --no-check."""

from collections import defaultdict

import pytest

from mailgm.cli._interview import Interview
from mailgm.config import load_config
from tests.correspondence import GM, JUDGE
from tests.host.terminal import mailgm
from tests.host.test_doctor import Delivery, provider
from tests.post.servers import HOST, PASSWORD, dovecot, smtp_sink

WHO = "--address", JUDGE, "--gamemaster", GM


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mailgm.toml"


def init(path, *options, answers=(), status=0):
    return mailgm(path, "init", "--no-check", *options, input="".join(f"{a}\n" for a in answers), status=status)


@pytest.mark.parametrize("name", ["gmail", "fastmail"])
def test_a_preset_needs_six_answers_and_they_stay_text(path, name):
    title, password = 'The "Ring" \\n 💍 [imap] # x', " '''\"\"\" \\u0041\t= "
    init(path, answers=[name, JUDGE, GM, title, "Europe/London", password])
    config = load_config(path)
    assert (config.judge.title, config.judge.timezone, config.judge.gamemasters) == (title, "Europe/London", (GM,))
    for server, host in ((config.imap, f"imap.{name}.com"), (config.outgoing, f"smtp.{name}.com")):
        assert (server.host, server.security, server.username, server.password) == (host, "tls", JUDGE, password)
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(path.parent.iterdir()) == [path]


def test_microsofts_token_goes_in_a_private_file(path):
    init(path, answers=["Microsoft", JUDGE, GM, "", "", "client-1", "token-1"])
    config = load_config(path)
    assert config.imap.oauth == config.outgoing.oauth and config.outgoing.security == "starttls"
    assert config.imap.oauth.refresh_token == "token-1" and "token-1" not in path.read_text()
    assert config.imap.oauth.refresh_token_file.stat().st_mode & 0o777 == 0o600


def test_a_listener_behind_a_local_mail_server(path):
    init(path, "--provider", "listener", *WHO, "--no-input")
    config = load_config(path)
    assert (config.imap, config.listen.port, config.outgoing.port, config.outgoing.security) == (None, 8025, 25, "none")
    init(path, "--provider", "listener", *WHO, "--no-input", "--replace", "--smtp-host", "mail.example.org")
    assert load_config(path).outgoing.security == "starttls"


def test_a_bad_answer_is_asked_again(path):
    said = init(path, answers=["\ufeffprodigy\r", "gmail\r", "judge", JUDGE, GM, "a\x1bb", "", "Londn", "", "secret"])
    assert "Choose one of" in said and "not a mail address" in said and 'Did you mean "Europe/London"' in said
    assert load_config(path).judge.title == "mailgm"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((), 'The input ended at "Where is'),
        (("--provider", "gmail", *WHO, "--no-input"), "--password-file is needed"),
        (("--provider", "gmail", *WHO, "--no-input", "--password-env", "MAILGM_UNSET"), "is not set"),
        (("--provider", "gmail", *WHO, "--title", 'x"\n[listen]'), "--title: must be one line"),
        (("--provider", "gmail", "--address", GM, "--gamemaster", GM), "another address"),
    ],
)
def test_without_good_answers_nothing_is_written(path, options, message):
    assert message in init(path, *options, status=1)
    assert list(path.parent.iterdir()) == []


def test_nothing_is_overwritten_unasked(path):
    path.write_text("precious")
    assert "--replace" in init(path, "--provider", "listener", *WHO, "--no-input", status=1)
    init(path, "--replace", status=1)
    assert path.read_text() == "precious"


def test_it_tries_the_connections(path, monkeypatch):
    monkeypatch.setenv("MAILGM_PASSWORD", PASSWORD)
    with provider() as (imap, smtp):
        trusted = path.with_name("ca.pem")
        trusted.write_bytes(imap.ca_file.read_bytes() + smtp.ca_file.read_bytes())
        options = ["--provider", "imap", *WHO, "--no-input", "--password-env", "MAILGM_PASSWORD", "--ca-file", trusted]
        options += ["--imap-host", HOST, "--imap-port", imap.port, "--smtp-host", HOST, "--smtp-port", smtp.port]
        assert "FAILED  Mail out" in mailgm(path, "init", *options, status=1)
        assert "It works" in mailgm(path, "init", *options, "--smtp-security", "starttls", "--replace")
    assert PASSWORD not in path.read_text()


@pytest.mark.parametrize(
    ("name", "smtp", "trusted", "key_in"),
    [
        ("gmail", ("smtp.gmail.com", 465, "tls"), "mx.google.com", "address"),
        ("fastmail", ("smtp.fastmail.com", 465, "tls"), "messagingengine.com", "address"),
        ("icloud", ("smtp.mail.me.com", 587, "starttls"), "icloud.com", "address"),
        ("yahoo", ("smtp.mail.yahoo.com", 465, "tls"), "yahoo.com", "message-id"),
    ],
)
def test_what_each_preset_knows(path, name, smtp, trusted, key_in):
    init(path, answers=[name, JUDGE, GM, "", "", "secret"])
    config = load_config(path)
    assert (config.outgoing.host, config.outgoing.port, config.outgoing.security) == smtp
    assert (config.imap.trusted_server, config.judge.key_in) == (trusted, key_in)


def test_gmails_app_password_may_be_copied_with_its_spaces(path):
    shown = "abcd\xa0efgh ijkl\xa0mnop "
    init(path, "--imap-host", HOST, answers=["gmail", JUDGE, GM, "", "", shown])
    assert load_config(path).imap.password == "abcdefghijklmnop"
    file = path.with_name("password")
    file.write_text(f"{shown}\n", encoding="utf-8")
    init(path, "--provider", "gmail", *WHO, "--no-input", "--password-file", file, "--replace")
    assert load_config(path).outgoing.password == "abcdefghijklmnop"
    init(path, "--replace", answers=["fastmail", JUDGE, GM, "", "", shown])
    assert load_config(path).imap.password == shown


def test_lmtp_and_a_separate_relay(path):
    init(path, "--provider", "listener", *WHO, "--no-input", "--listen-protocol", "lmtp")
    assert load_config(path).listen.protocol == "lmtp"
    answers = ["gmail", JUDGE, GM, "", "", "relay.example.org", "", "mailbox-secret", "relay-user", "relay-secret"]
    init(path, "--replace", "--send-by", "relay", answers=answers)
    config = load_config(path)
    assert (config.imap.username, config.imap.password) == (JUDGE, "mailbox-secret")
    relay = config.outgoing
    assert (relay.host, relay.port, relay.per_day) == ("relay.example.org", 587, None)
    assert (relay.username, relay.password) == ("relay-user", "relay-secret")


def loopback_options(path, imap, smtp):
    """The options that point `init` at these two servers."""
    trusted = path.with_name("ca.pem")
    trusted.write_bytes(imap.ca_file.read_bytes() + smtp.ca_file.read_bytes())
    options = ["--provider", "imap", *WHO, "--title", "Zine", "--timezone", "UTC", "--username", JUDGE]
    options += ["--imap-host", HOST, "--imap-port", imap.port, "--smtp-host", HOST, "--smtp-port", smtp.port]
    return [*options, "--smtp-security", "starttls", "--ca-file", trusted]


def test_a_refused_password_is_asked_for_again(path):
    with dovecot() as imap, smtp_sink(password="for-smtp") as smtp:
        smtp.received = Delivery(imap)
        options = loopback_options(path, imap, smtp)
        assert "Mend that" in mailgm(path, "init", *options, input="wrong\n", status=1)
        assert load_config(path).imap.password == "wrong"
        said = mailgm(path, "init", *options, "--replace", input=f"wrong\n{PASSWORD}\nfor-smtp\n")
    assert said.count("Try again") == 2 and "Nothing failed" in said
    config = load_config(path)
    assert (config.imap.password, config.outgoing.password) == (PASSWORD, "for-smtp")


def test_a_corrected_password_is_also_given_to_a_server_that_could_not_be_tried(path):
    with dovecot() as imap, smtp_sink() as smtp:
        options = *loopback_options(path, imap, smtp), "--smtp-security", "tls"
        said = mailgm(path, "init", *options, input=f"wrong\n{PASSWORD}\n", status=1)
    assert "doesn't start with TLS" in said
    config = load_config(path)
    assert config.imap.password == config.outgoing.password == PASSWORD


def test_the_site_shows_the_judges_address_unless_the_host_declines(path):
    init(path, answers=["gmail", JUDGE, GM, "", "", "password"])
    assert load_config(path).site.show_judge_address
    init(path, "--replace", "--show-address", "no", answers=["gmail", JUDGE, GM, "", "", "password"])
    assert not load_config(path).site.show_judge_address


def test_at_a_terminal_the_host_is_asked_about_showing_the_address(monkeypatch):
    asked = []
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("click.prompt", lambda question, default, **_: asked.append(question) or default)
    given = {"provider": "listener", "address": JUDGE, "gamemaster": GM}
    tables = Interview(defaultdict(lambda: None, given), no_input=False).run()
    assert any(question.startswith(f"Show {JUDGE} on the zine's web site") for question in asked)
    assert tables["site"] == {"show_judge_address": True}
