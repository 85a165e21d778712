"""Getting a first refresh token, by authorisation code with PKCE (RFC 6749 4.1, RFC 7636, RFC 8252).

The host opens the provider's page in a browser and signs in. The provider then sends the browser to an address on
loopback, with a code in it. If the browser is on this machine, we are listening there. If it isn't, the page fails to
load, and the host copies its address to us.
"""

import re
import secrets
import threading
from collections.abc import Mapping
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any, Self
from urllib.parse import parse_qsl

from mailgm.config import OAuthClient
from mailgm.post.oauth import TokenUnavailable, describe_failure, is_token, open_session

_SECONDS_BETWEEN_LOOKS = 0.1


class SignIn:
    """One attempt to sign in. As a context manager, it listens for the browser."""

    def __init__(self, client: OAuthClient, page: str, parameters: Mapping[str, str], ca_file: Path | None) -> None:
        """Prepare the address of the provider's sign-in `page`, with any `parameters` that the provider wants."""
        self._token_url = client.token_url
        self._verifier = secrets.token_urlsafe(64)
        self._state = secrets.token_urlsafe(24)
        self._listener = _RedirectListener(self._state)
        self._session = open_session(client, ca_file)
        # Microsoft's form for registering an application takes the name localhost, with any port, but not its number.
        self._session.redirect_uri = f"http://localhost:{self._listener.server_address[1]}"
        url, _ = self._session.create_authorization_url(page, self._state, self._verifier, **parameters)
        self.url: str = url

    def __enter__(self) -> Self:
        threading.Thread(target=self._listener.serve_forever, args=(_SECONDS_BETWEEN_LOOKS,), daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._listener.shutdown()
        self._listener.server_close()
        self._session.close()

    def redirected_to(self, wait_seconds: float = 0) -> str | None:
        """Return the address that the browser came back to, or None if it hasn't come within this time."""
        self._listener.has_come.wait(wait_seconds)
        return self._listener.address

    def refresh_token(self, redirected_to: str) -> str:
        """Exchange the code in the address for a refresh token. Raises TokenUnavailable."""
        query = _query(redirected_to)
        if query.get("state") != self._state:
            raise TokenUnavailable("That address is cut short, or comes from another attempt to sign in")
        if "code" not in query:
            cause = query.get("error_description") or query.get("error", "it gave no code")
            raise TokenUnavailable(f"The provider refused: {cause[:300]}")
        try:
            answer: Mapping[str, Any] = self._session.fetch_token(
                self._token_url,
                grant_type="authorization_code",
                code=query["code"],
                code_verifier=self._verifier,
                allow_redirects=False,
            )
        except OSError as error:
            raise TokenUnavailable(f"{self._token_url} can't be reached: {describe_failure(error)}") from None
        except (ValueError, TypeError):  # Authlib raises these for an answer that is not a well-formed token.
            answer = {}
        token = answer.get("refresh_token")
        if not is_token(token):
            raise TokenUnavailable(f"{self._token_url} gave no refresh token. The scope must allow offline access")
        return token


def is_redirect_address(text: str) -> bool:
    """Say whether pasted text is the address that a browser was sent to, and not a token."""
    return bool(re.search(r"^(https?://|localhost\b)|[?&](code|state|error)=", text))


def _query(address: str) -> dict[str, str]:
    without_fragment, _, _ = address.partition("#")
    _, _, query = without_fragment.partition("?")
    return dict(parse_qsl(query))


class _RedirectListener(ThreadingTCPServer):
    """Waits on a free loopback port for the browser to bring back this attempt's `state`."""

    daemon_threads = True

    def __init__(self, state: str) -> None:
        super().__init__(("127.0.0.1", 0), _RedirectHandler)
        self.state = state
        self.address: str | None = None
        self.has_come = threading.Event()


class _RedirectHandler(BaseHTTPRequestHandler):
    server: _RedirectListener

    def do_GET(self) -> None:
        """Take the address if it belongs to this attempt. Browsers also ask for other things, such as an icon."""
        if _query(self.path).get("state") != self.server.state:
            self.send_error(404)
            return
        self.server.address = self.path
        self.server.has_come.set()
        self.send_response(200)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.end_headers()
        self.wfile.write(b"You can close this page, and go back to mailgm init.\n")

    def log_message(self, format: str, *arguments: Any) -> None:
        """Log nothing, since the address holds the code."""
