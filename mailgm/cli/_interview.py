"""The questions that `mailgm init` asks, and the configuration that the answers come to."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import click

from mailgm.cli._oauth_login import OAuthLogin
from mailgm.cli._questions import Questions
from mailgm.config.values import Address, Host, Line, Port, Timezone, plain_app_password
from mailgm.host import HostError
from mailgm.host.configuration import ConfigTables
from mailgm.host.providers import PROVIDERS, Provider

_THIS_MACHINE = ("127.0.0.1", "::1", "localhost")


@dataclass(frozen=True)
class _Login:
    """One account, and the sections of the configuration that log in with it."""

    sections: tuple[str, ...]
    username: str
    option_prefix: str = ""
    oauth: OAuthLogin | None = None


class Interview:
    """Asks the host each question that an option of the command line hasn't already answered."""

    def __init__(self, options: dict[str, Any], no_input: bool) -> None:
        self._options = options
        self._no_input = no_input
        self._questions = Questions(options, no_input)
        self._ask = self._questions.ask
        self._provider: Provider | None = None
        self._tables: ConfigTables = {}
        self._logins: list[_Login] = []

    def run(self) -> ConfigTables:
        """Ask the questions, and return the configuration. Raises HostError for a missing or a bad option."""
        provider = self._ask_provider()
        self._provider = provider
        address = self._ask("address", "The judge's address, a mailbox for it alone", Address)
        gamemaster = self._ask("gamemaster", "The GM's own address", Address)
        if gamemaster == address:
            raise HostError("Nothing was written. The judge never answers itself, so the GM needs another address.")
        self._tables["judge"] = {
            "address": address,
            "title": self._ask("title", "The zine's title", Line, default="mailgm"),
            "timezone": self._ask("timezone", "Its time zone", Timezone, default="UTC"),
            "gamemasters": [gamemaster],
            **provider.judge,
        }
        question = f"Show {address} on the zine's web site, so that visitors can write to join"
        shows_address = self._questions.ask_choice("show_address", question, ["yes", "no"]) == "yes"
        self._tables["site"] = {"show_judge_address": shows_address}
        self._tables["database"] = {"url": "sqlite:///mailgm.db"}
        if self._options["database_env"]:
            self._tables["database"] = {"url_env": self._options["database_env"]}
        if provider.imap is None:
            self._ask_own_server()
        else:
            self._ask_mailbox(provider, address)
        return self._tables

    def ask_again(self, refused: Collection[str], accepted: Collection[str]) -> ConfigTables | None:
        """Ask again for the secrets of the sections whose logins were refused, and return the new configuration.

        Returns None if there is nothing to ask, as when an option says where the secret is kept.
        """
        has_asked = False
        for login in self._logins:
            sections = tuple(section for section in login.sections if section in refused)
            if not sections or not self._may_ask_again(login, sections):
                continue
            click.echo(f"The login of {login.username} was refused. Try again, or press Ctrl-C to leave it as it is.")
            self._ask_secret(login, _sections_to_change(login, accepted))
            has_asked = True
        if not has_asked:
            return None
        return self._tables

    def _may_ask_again(self, login: _Login, refused: tuple[str, ...]) -> bool:
        if self._no_input:
            return False
        if login.oauth:
            # A token that opens the mailbox is a good one, and signing in again won't make the SMTP server take it.
            return "imap" in refused and not self._options["refresh_token_file"]
        return not self._password_sources(login)

    def _ask_provider(self) -> Provider:
        if not (self._options["provider"] or self._no_input):
            for name, provider in PROVIDERS.items():
                click.echo(f"  {name:10} {provider.description}")
        while True:
            name = self._ask("provider", "Where is the judge's mail", Line).lower()
            if name in PROVIDERS:
                break
            click.echo(f"Choose one of {', '.join(PROVIDERS)}.")
        if not self._no_input:
            click.echo(PROVIDERS[name].advice)
        return PROVIDERS[name]

    def _ask_mailbox(self, provider: Provider, address: str) -> None:
        self._tables["imap"] = self._ask_server("imap", dict(provider.imap or {}), usual_port=993)
        has_relay = self._wants_relay()
        preset = {} if has_relay else dict(provider.outgoing)
        self._tables["outgoing"] = self._ask_server("smtp", preset, usual_port=587 if has_relay else 465)
        # The providers that are known by name all take the address as the login.
        username = self._ask("username", "The login", Line, default=address, take_default=bool(provider.imap))
        sections = ("imap",) if has_relay else ("imap", "outgoing")
        oauth = None
        if not provider.takes_password or self._options["client_id"] or self._options["token_url"]:
            oauth = OAuthLogin(self._questions, provider.oauth, username)
        self._add_login(_Login(sections, username, oauth=oauth))
        if has_relay:
            self._ask_relay_login()

    def _wants_relay(self) -> bool:
        if any(self._options[key] for key in ("smtp_username", "smtp_password_env", "smtp_password_file")):
            return True
        question = "Send mail through the same account, or through a separate relay"
        return self._questions.ask_choice("send_by", question, ["account", "relay"]) == "relay"

    def _ask_own_server(self) -> None:
        self._tables["listen"] = {
            "host": self._ask("listen_host", "The address to listen on", Host, default="127.0.0.1"),
            "port": self._ask("listen_port", "The port to listen on", Port, default="8025"),
            "protocol": self._questions.ask_choice("listen_protocol", "The protocol to listen for", ["smtp", "lmtp"]),
        }
        self._tables["outgoing"] = self._ask_server("smtp", {}, usual_port=25, usual_host="127.0.0.1")
        self._ask_relay_login()

    def _ask_relay_login(self) -> None:
        """Ask for the login of an SMTP server that is not the mailbox's own. One on this machine usually needs none."""
        outgoing = self._tables["outgoing"]
        is_local = outgoing["host"] in _THIS_MACHINE
        if is_local and outgoing["port"] == 25 and not outgoing["security"]:
            outgoing["security"] = "none"
        # With no mailbox there is only one login, so the options without "smtp" in their names can give it too.
        has_own_options = any(self._options[f"smtp_{key}"] for key in ("username", "password_env", "password_file"))
        prefix = "smtp_" if has_own_options or "imap" in self._tables else ""
        question = "The SMTP server's login, if it needs one"
        if has_own_options:
            username = self._ask("smtp_username", "The SMTP server's login", Line)
        else:
            username = self._ask(f"{prefix}username", question, str, default="", take_default=is_local)
        if username:
            self._add_login(_Login(("outgoing",), username, option_prefix=prefix))

    def _ask_server(
        self, protocol: str, preset: dict[str, Any], usual_port: int, usual_host: str | None = None
    ) -> dict[str, Any]:
        """Ask for a server's host and port, unless the provider's preset gives them."""
        server = f"The {protocol.upper()} server"
        default_host = preset.get("host", usual_host)
        default_port = str(preset.get("port", usual_port))
        host = self._ask(f"{protocol}_host", server, Host, default_host, take_default=bool(preset))
        port = self._ask(f"{protocol}_port", f"{server}'s port", Port, default_port, take_default=bool(preset))
        security = self._options[f"{protocol}_security"]
        if not security and not self._options[f"{protocol}_port"]:
            # The preset's security goes only with the preset's port.
            security = preset.get("security")
        return preset | {"host": host, "port": port, "security": security, "ca_file": self._options["ca_file"]}

    def _add_login(self, login: _Login) -> None:
        self._logins.append(login)
        for section in login.sections:
            self._tables[section]["username"] = login.username
        self._ask_secret(login, login.sections)

    def _ask_secret(self, login: _Login, sections: tuple[str, ...]) -> None:
        """Get the login's password or token, and put it in these sections."""
        if login.oauth:
            oauth = login.oauth.ask()
            for section in sections:
                self._tables[f"{section}.oauth"] = oauth
            return
        password = self._password_sources(login)
        if not password:
            question = "The password" if "imap" in sections else "The SMTP server's password"
            typed = self._ask(f"{login.option_prefix}password_file", question, Line, secret=True)
            is_gmail = self._provider is PROVIDERS["gmail"] and "imap" in login.sections
            password = {"password": plain_app_password(typed) if is_gmail else typed}
        for section in sections:
            self._tables[section] |= password

    def _password_sources(self, login: _Login) -> dict[str, str]:
        """Return the keys that say where the judge will find the password, if options gave any.

        The password itself is never an option, since other users of the machine can read a command line.
        """
        sources = {key: self._options[login.option_prefix + key] for key in ("password_env", "password_file")}
        return {key: source for key, source in sources.items() if source}


def _sections_to_change(login: _Login, accepted: Collection[str]) -> tuple[str, ...]:
    """Choose where a new secret goes.

    A token is for the whole account. The two servers may have different passwords, so one that has worked is kept.
    One that couldn't be tried is replaced, since it is probably the same slip.
    """
    if login.oauth:
        return login.sections
    return tuple(section for section in login.sections if section not in accepted)
