"""The part of `mailgm init` that gets an OAuth refresh token, by having the host sign in with a browser."""

import os
import select
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from pydantic import ValidationError

from mailgm.cli._questions import InputEndedError, OptionNeededError, Questions, first_problem
from mailgm.cli._terminal import echo_escaped
from mailgm.config import OAuthClient
from mailgm.config.values import HttpsUrl, Line
from mailgm.host import HostError
from mailgm.host.providers import OAuthPreset
from mailgm.post.oauth import TokenUnavailable
from mailgm.post.sign_in import SignIn, is_redirect_address

_QUESTION = "The address that the browser ended at, or a refresh token"
_OPTION = "--refresh-token-file"
_BROWSER_SECONDS = 300
_SECONDS_BETWEEN_LOOKS = 0.2
_CTRL_D = b"\x04"
_ERASE_KEYS = (b"\x7f", b"\b")


class OAuthLogin:
    """Asks once about the registered application, and then for a token as often as is needed."""

    def __init__(self, questions: Questions, preset: OAuthPreset, username: str) -> None:
        options = questions.options
        self._questions = questions
        self._preset = preset
        self._username = username
        self._client_keys = {
            "client_id": questions.ask("client_id", "The application's client ID", Line),
            "token_url": self._ask_url("token_url", "The provider's token address", preset.token_url),
            "client_secret_env": options["client_secret_env"],
            "client_secret_file": options["client_secret_file"],
            "scope": options["scope"] or preset.scope,
        }

    def ask(self) -> dict[str, Any]:
        """Get a refresh token, and return the whole OAuth table of the configuration."""
        token_file = self._questions.options["refresh_token_file"]
        if token_file:
            return self._client_keys | {"refresh_token_file": token_file}
        if self._questions.no_input:
            raise OptionNeededError(_OPTION)
        page = self._ask_url("authorize_url", "The provider's sign-in page", self._preset.authorize_url)
        while True:
            try:
                return self._client_keys | {"refresh_token": self._sign_in(page)}
            except TokenUnavailable as error:
                echo_escaped(f"That didn't work. {error}.")

    def _ask_url(self, key: str, question: str, preset: str | None) -> str:
        return str(self._questions.ask(key, question, HttpsUrl, preset, take_default=preset is not None))

    def _client(self) -> OAuthClient:
        given = {key: value for key, value in self._client_keys.items() if value}
        try:
            return OAuthClient.model_validate(given)
        except ValidationError as error:
            raise HostError(f"Nothing was written. The client's secret or scope: {first_problem(error)}") from None

    def _sign_in(self, page: str) -> str:
        ca_file = self._questions.options["ca_file"]
        parameters = {"login_hint": self._username, **self._preset.parameters}
        with SignIn(self._client(), page, parameters, Path(ca_file) if ca_file else None) as sign_in:
            echo_escaped(f"Open this in a browser, and sign in as {self._username}:\n\n{sign_in.url}\n")
            click.echo("A browser on another machine will end at a page that doesn't load. Paste its address here.")
            typed = _read_answer(sign_in)
            if typed and not is_redirect_address(typed):
                return typed
            address = typed or sign_in.redirected_to(_BROWSER_SECONDS)
            if address is None:
                raise TokenUnavailable("The browser didn't come back")
            return sign_in.refresh_token(address)


def _read_answer(sign_in: SignIn) -> str:
    """Ask for what the host is to paste. An empty answer means that the browser will bring the code, or has."""
    try:
        if sys.stdin.isatty():
            # The question comes second, so that even an instant answer finds the terminal ready for it.
            with _key_by_key() as terminal:
                click.echo(f"{_QUESTION}: ", nl=False)
                return _read_keys(terminal, sign_in).strip()
        click.echo(f"{_QUESTION}: ", nl=False)
        line = sys.stdin.readline()
        if not line:
            raise EOFError
        return line.strip()
    except (EOFError, KeyboardInterrupt):
        raise InputEndedError(_QUESTION, _OPTION) from None
    finally:
        click.echo()


@contextmanager
def _key_by_key() -> Iterator[int]:
    """Have the terminal hand over each character as it comes, without showing it. Yields its file descriptor.

    A terminal that is collecting a line stops at 1,024 characters on macOS, and at 4,096 on Linux. Tokens and addresses
    can be longer.
    """
    terminal = sys.stdin.fileno()
    settings = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal, termios.TCSANOW)
        yield terminal
    finally:
        termios.tcsetattr(terminal, termios.TCSAFLUSH, settings)


def _read_keys(terminal: int, sign_in: SignIn) -> str:
    """Read a line of any length, unless the browser comes back first."""
    typed = bytearray()
    while sign_in.redirected_to() is None:
        is_ready, _, _ = select.select([terminal], [], [], _SECONDS_BETWEEN_LOOKS)
        if not is_ready:
            continue
        key = os.read(terminal, 1)
        if key in (b"", _CTRL_D):
            raise EOFError
        if key in _ERASE_KEYS:
            del typed[-1:]
        elif key not in b"\r\n":
            typed += key
        elif typed:
            return typed.decode(errors="replace")
    return ""
