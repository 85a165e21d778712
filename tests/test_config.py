import re
from pathlib import Path

import pytest
from pydantic import ValidationError
from sqlalchemy import make_url

from mailgm.config import Config, ConfigError, load_config
from mailgm.config.loading import _sections
from mailgm.limits import Limits

ROOT = Path(__file__).parent.parent
JUDGE = '[judge]\naddress = "judge@example.org"\n'
OUTGOING = '[outgoing]\nmaildir = "outbox"\n'
BASE = OUTGOING + JUDGE
IMAP = BASE + '[imap]\nhost = "127.0.0.1"\nusername = "judge"\n'
OAUTH = '[imap.oauth]\ntoken_url = "https://example.org/token"\nclient_id = "id"\n'


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "mailgm.toml").write_bytes(text.encode() if isinstance(text, str) else text)
        return load_config(tmp_path / "mailgm.toml")

    return load


def test_defaults(load, tmp_path):
    config = load(BASE)
    assert (config.judge.title, config.judge.timezone, config.judge.key_in) == ("mailgm", "UTC", "address")
    assert (config.imap, config.listen, config.dkim, config.outgoing.per_day) == (None, None, None, None)
    assert config.limits == Limits()
    assert config.outgoing.maildir == tmp_path / "outbox"
    assert config.database.url == f"sqlite:///{tmp_path}/mailgm.db"
    with pytest.raises(ValidationError):
        config.judge.title = "changed"


def test_the_example_loads_and_the_manual_names_every_key():
    assert load_config(ROOT / "config.example.toml").imap.port == 993
    manual = (ROOT / "docs/configuration.md").read_text(encoding="utf-8")
    example = set(
        re.findall(r"(\w+?)(?:_env|_file)?(?: =|\]$)", (ROOT / "config.example.toml").read_text("utf-8"), re.M)
    )
    for name, section in _sections(Config, ()):
        assert [key for key in section.model_fields if name and f"`{key}`" not in manual] == []
        assert {key.removesuffix("_file") for key in section.model_fields} <= example


def test_values_are_tidied(load, tmp_path):
    (tmp_path / "key").write_text("x")
    config = load(
        OUTGOING + '[judge]\naddress = " Judge@Bücher.Example "\ngamemasters = "GM@Example.org"\n'
        '[dkim]\nselector = "s"\nprivate_key = "key"\n[limits]\nmime_depth = 3\n'
    )
    assert config.judge.address == "judge@xn--bcher-kva.example"
    assert config.judge.gamemasters == ("gm@example.org",)
    assert config.dkim.domain == "xn--bcher-kva.example"
    assert config.limits == Limits(mime_depth=3)


@pytest.mark.parametrize(
    ("keys", "imap", "smtp"),
    [
        ("", (993, "tls"), (465, "tls")),
        ('security = "STARTTLS"', (143, "starttls"), (587, "starttls")),
        ('security = "none"', (143, "none"), (25, "none")),
        ("port = 587", (587, "starttls"), (587, "starttls")),
    ],
)
def test_port_and_security_imply_each_other(load, keys, imap, smtp):
    server = f'host = "::1"\nusername = "u"\npassword = "p"\n{keys}\n'
    config = load(f"{JUDGE}[imap]\n{server}[outgoing]\n{server}")
    assert (config.imap.port, config.imap.security) == imap
    assert (config.outgoing.port, config.outgoing.security) == smtp


def test_a_database_is_found_in_a_folder_with_an_odd_name(tmp_path, monkeypatch):
    folder = tmp_path / "why? 100%41 é@#"
    folder.mkdir()
    (folder / "m.toml").write_text(BASE + '[database]\nurl = "sqlite:///data/x.db"')
    monkeypatch.chdir(folder)
    assert make_url(load_config(Path("m.toml")).database.url).database == f"{folder}/data/x.db"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_any_editors_file_is_read(load, encoding, newline):
    text = "\ufeff" + BASE + 'title = "Narië"\n'
    assert load(text.replace("\n", newline).encode(encoding)).judge.title == "Narië"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_an_encoding_is_never_guessed(load, encoding):
    with pytest.raises(ConfigError, match="Save the file as UTF-8"):
        load(BASE.encode(encoding))


def test_secrets_come_from_three_places_and_never_show(load, tmp_path, monkeypatch):
    monkeypatch.setenv("URL", "postgres://u:hush1@db/x")
    (tmp_path / "token").write_bytes("hush2\r\n".encode("utf-16"))
    config = load(IMAP + OAUTH + 'client_secret = "hush3"\nrefresh_token_file = "token"\n[database]\nurl_env = "URL"')
    oauth = config.imap.oauth
    assert config.database.url == "postgresql://u:hush1@db/x"
    assert (oauth.refresh_token, oauth.client_secret) == ("hush2", "hush3")
    assert oauth.refresh_token_file == tmp_path / "token"
    assert "hush" not in f"{config} {config!r} {load(IMAP + 'password = ' + repr('hush4'))!r}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the section [judge] is missing"),
        (JUDGE, "the section [outgoing] is missing"),
        (JUDGE + "[outgoing]", "[outgoing] host: is missing"),
        (OUTGOING + '[judge]\nadress = "a@b.c"', '[judge] adress: unknown key. Did you mean "address"?'),
        (BASE + "[lisen]", '[lisen]: unknown section. Did you mean "listen"?'),
        (BASE + "zzz = 1", "The known ones are address, title"),
        (BASE + "per_day = 1", "It belongs under [outgoing]"),
        (BASE + "[limits]\nmesage_bytes = 1", '[limits] mesage_bytes: unknown key. Did you mean "message_bytes"?'),
        (BASE + "[limits]\nmime_depth = 0", "[limits] mime_depth: must be greater than or equal to 1"),
        (BASE + "[limits]\nmime_depth = true", "[limits] mime_depth: must be a whole number"),
        (BASE + "[limits]\nline_length = 2.000", "no point in it"),
        (BASE + "[[listen]]", "listen: must be a section"),
        (BASE + "[listen]\nport = 70000", "[listen] port: must be less than or equal to 65535"),
        (BASE + '[listen]\nprotocol = "pop"', "must be 'smtp' or 'lmtp'"),
        (BASE + '[listen]\nhost = "example.org:25"', "The port has its own key"),
        (BASE + '[listen]\ncertificate = "mailgm.toml"', "holds no certificate"),
        (BASE + '[listen]\ncertificate = "none.pem"', "none.pem can't be read"),
        (BASE + '[dkim]\nselector = "s"\nprivate_key = """-----BEGIN\nhush"""', "[dkim] private_key: the file can't"),
        (BASE + 'variants = "nowhere"', "nowhere is not a folder"),
        (BASE + 'timezone = "America/New York"', 'Did you mean "America/New_York"?'),
        (BASE + 'timezone = "london"', 'Did you mean "Europe/London"?'),
        (BASE + 'timezone = ""', "is not a time zone"),
        (BASE + 'gamemasters = ["a@b.c, d@e.f"]', "[judge] gamemasters: 'a@b.c, d@e.f' is not a mail address"),
        (BASE + 'title = "a\\nBcc: x"', "must be one line"),
        (BASE + "title = “Zine”", "line 5: curly quotation marks"),
        (BASE + 'title\xa0= "Zine"', "line 5: there is a no-break"),
        (BASE + "title = Zine", "line 5: text must be in quotation marks"),
        ("```toml\n" + BASE, "line 1: this is a Markdown fence"),
        (BASE + 'variants = "C:\\Games"', "line 5: a backslash"),
        (BASE + "[judge]", "line 5: this key or section is given twice"),
        (BASE + "[limits\n", "line 5: this is not valid TOML"),
        ((BASE + 'title = "Narië"').encode("cp1252"), "line 5 that is not in UTF-8"),
        (IMAP, "[imap] password: is missing"),
        (IMAP + 'password = "hush\n', "line 8: a quotation mark is not closed"),
        (IMAP + 'password = ["hush"]', "[imap] password: must be text"),
        (IMAP + 'pasword_env = "hush"', 'Did you mean "password_env"?'),
        (IMAP + 'password_env = "hush"', "[imap] password_env: the environment variable that it names is not set"),
        (IMAP + 'password_file = "hush"', "[imap] password_file: the file that it names can't be read"),
        (IMAP + 'password = "hush"\npassword_env = "X"', "give only one of password and password_env"),
        (IMAP + 'password = "hush"\n' + OAUTH + 'refresh_token = "hush"', "not both"),
        (IMAP + OAUTH.replace("https", "http") + 'refresh_token = "hush"', "[imap.oauth] token_url: must be an https"),
        (JUDGE + OUTGOING + 'host = "example.org"', "either maildir or an SMTP server"),
        (BASE + '[database]\nurl = "mysql://u:hush@db/x"', "[database] url: must look like"),
    ],
)
def test_a_mistake_gets_one_clear_line(load, tmp_path, text, message):
    with pytest.raises(ConfigError) as raised:
        load(text)
    said = str(raised.value)
    assert said.startswith(str(tmp_path / "mailgm.toml"))
    assert message in said
    assert "\n" not in said
    assert "hush" not in said


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ConfigError, match=r"none\.toml: the configuration file can't be read: No such file"):
        load_config(tmp_path / "none.toml")


def test_prices_are_exact_and_in_the_zines_currency(load):
    config = load(
        BASE + '[accounts]\nper_issue = "15p"\ndeposit = 1\ncurrency = "£"\n[[accounts.members]]\nname = "Club"\n'
        'first_game = "£2,25"\n[site]\nurl = "https://example.org/zine"\n'
    )
    prices = config.accounts
    assert [prices.per_issue * 100, prices.deposit, prices.membership("CLUB").first_game * 100] == [15, 1, 225]
    assert (config.site.url, config.site.directory) == ("https://example.org/zine/", None)


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ("[accounts]\ndeposit = 1.10", r"\[accounts\] deposit: must be an amount in quotation marks"),
        ('[accounts]\ndeposit = "£1"', r"kept in \$"),
        ('[accounts]\ndeposit = "-1"', "less than nothing"),
        ('[accounts]\nbundle = { issues = 0, price = "1" }', r"\[accounts.bundle\] issues"),
        ('[accounts.members.IFW]\nfirst_game = "1"', r"headed \[\[accounts.members\]\]"),
        ('[[accounts.members]]\nname = "A"\nfrist_game = 1', 'Did you mean "first_game"'),
        ("[accounts]\ngames = [{ name = 'a', fee = 1 }, { name = 'A', fee = 2 }]", "same name"),
        ('[site]\nurl = "example.org"', "address of a folder on the web"),
    ],
)
def test_a_bad_price_list_or_site_is_explained(load, table, complaint):
    with pytest.raises(ConfigError, match=complaint):
        load(BASE + table)
