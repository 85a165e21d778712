"""The questions that `mailgm init` asks, and the configuration that the answers come to."""

import sys
from typing import Any

import click
from pydantic import TypeAdapter, ValidationError

from mailgm.cli._terminal import echo_escaped
from mailgm.config.values import Address, Host, Line, Port, Timezone
from mailgm.host import HostError
from mailgm.host.configuration import ConfigTables
from mailgm.host.providers import PROVIDERS, Provider

_THIS_MACHINE = ("127.0.0.1", "::1", "localhost")


class Interview:
    """Asks the host each question that an option of the command line hasn't already answered."""

    def __init__(self, options: dict[str, Any], no_input: bool) -> None:
        self._options = options
        self._no_input = no_input

    def run(self) -> ConfigTables:
        """Ask the questions, and return the configuration. Raises HostError for a missing or a bad option."""
        provider = self._ask_provider()
        address = self._ask("address", "The judge's address, a mailbox for it alone", Address)
        gamemaster = self._ask("gamemaster", "The GM's own address", Address)
        if gamemaster == address:
            raise HostError("Nothing was written. The judge never answers itself, so the GM needs another address.")
        judge = {
            "address": address,
            "title": self._ask("title", "The zine's title", Line, default="mailgm"),
            "timezone": self._ask("timezone", "Its time zone", Timezone, default="UTC"),
            "gamemasters": [gamemaster],
        }
        database = {"url": "sqlite:///mailgm.db"}
        if self._options["database_env"]:
            database = {"url_env": self._options["database_env"]}
        tables: ConfigTables = {"judge": judge, "database": database}
        if provider.imap is None:
            return tables | self._ask_own_server()
        return tables | self._ask_mailbox(provider, address)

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

    def _ask_mailbox(self, provider: Provider, address: str) -> ConfigTables:
        imap = self._ask_server("imap", dict(provider.imap or {}), usual_port=993)
        outgoing = self._ask_server("smtp", dict(provider.outgoing), usual_port=465)
        # The providers that are known by name all take the address as the login.
        username = self._ask("username", "The login", Line, default=address, take_default=bool(provider.imap))
        login = {"username": username}
        if provider.oauth is None:
            login |= self._ask_password()
            return {"imap": imap | login, "outgoing": outgoing | login}

        oauth = dict(provider.oauth)
        oauth["client_id"] = self._ask("client_id", "The application's client ID", Line)
        if self._options["refresh_token_file"]:
            oauth["refresh_token_file"] = self._options["refresh_token_file"]
        else:
            oauth["refresh_token"] = self._ask("refresh_token_file", "The refresh token", Line, secret=True)
        return {"imap": imap | login, "imap.oauth": oauth, "outgoing": outgoing | login, "outgoing.oauth": oauth}

    def _ask_own_server(self) -> ConfigTables:
        listen = {
            "host": self._ask("listen_host", "The address to listen on", Host, default="127.0.0.1"),
            "port": self._ask("listen_port", "The port to listen on", Port, default="8025"),
        }
        outgoing = self._ask_server("smtp", {}, usual_port=25, usual_host="127.0.0.1")
        is_local = outgoing["host"] in _THIS_MACHINE
        if is_local and outgoing["port"] == 25 and not outgoing["security"]:
            outgoing["security"] = "none"
        username = self._ask("username", "Its login, if it needs one", str, default="", take_default=is_local)
        if username:
            outgoing["username"] = username
            outgoing |= self._ask_password()
        return {"listen": listen, "outgoing": outgoing}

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

    def _ask_password(self) -> dict[str, str]:
        """Ask for the password, unless an option says where the judge will find it.

        The password itself is never an option, since other users of the machine can read a command line.
        """
        sources = {key: self._options[key] for key in ("password_env", "password_file") if self._options[key]}
        if sources:
            return sources
        return {"password": self._ask("password_file", "The password", Line, secret=True)}

    def _ask(
        self,
        key: str,
        question: str,
        value_type: Any,
        default: str | None = None,
        *,
        take_default: bool = False,
        secret: bool = False,
    ) -> Any:
        """Get one valid answer: from the option called `key` if it was given, and otherwise from the host.

        With `take_default`, or with --no-input, the default is taken without asking.
        """
        option = "--" + key.replace("_", "-")
        answer = self._options[key]
        if answer is None and not (take_default or self._no_input):
            return _prompt_until_valid(question, value_type, default, secret, option)
        if answer is None:
            answer = default
        if answer is None:
            raise HostError(f"Nothing was written. With --no-input, {option} is needed.")
        try:
            return TypeAdapter(value_type).validate_python(answer)
        except ValidationError as error:
            raise HostError(f"Nothing was written. {option}: {_problem(error)}") from None


def _prompt_until_valid(question: str, value_type: Any, default: str | None, secret: bool, option: str) -> Any:
    while True:
        typed = _prompt(question, default, secret, option)
        try:
            return TypeAdapter(value_type).validate_python(typed)
        except ValidationError as error:
            echo_escaped(f"That won't do: {_problem(error)}")


def _prompt(question: str, default: str | None, secret: bool, option: str) -> str:
    hide_input = secret and sys.stdin.isatty()
    try:
        typed: str = click.prompt(question, default, hide_input=hide_input, show_default=bool(default))
    except click.Abort:
        click.echo()
        raise HostError(f'Nothing was written. The input ended at "{question}". Answer it, or give {option}.') from None
    # The answers may be piped from a file that was saved on Windows.
    typed = typed.lstrip("\ufeff").rstrip("\r")
    if secret:
        return typed
    return typed.strip() or default or ""


def _problem(error: ValidationError) -> str:
    return error.errors()[0]["msg"].removeprefix("Value error, ")
