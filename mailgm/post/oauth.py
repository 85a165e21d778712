"""Getting OAuth 2 access tokens for IMAP and SMTP in exchange for a refresh token (RFC 6749 6), through Authlib."""

import asyncio
import logging
import re
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeGuard

from authlib.integrations.requests_client import OAuth2Session
from requests import RequestException, Response
from requests.adapters import HTTPAdapter

from mailgm.config import OAuthClient, OAuthSection
from mailgm.config.text import read_text
from mailgm.files import write_atomically
from mailgm.post.network import describe, tls_context

log = logging.getLogger(__name__)

_TIMEOUT = 20
_EXPIRY_MARGIN = 60
_USUAL_LIFETIME = 3600
_STANDARD_ERROR_CODE = re.compile("(invalid|unauthorized|unsupported)_[a-z_]{1,20}")
# IMAP and SMTP may share a token file, and a provider that rotates refresh tokens takes each only once.
_REFRESHING = threading.Lock()


class TokenUnavailable(Exception):
    """No access token could be had. The message holds no secret."""


class Tokens:
    """Keeps one account's access token fresh, and saves each new refresh token that the provider gives."""

    def __init__(self, settings: OAuthSection, ca_file: Path | None = None) -> None:
        self._settings = settings
        self._ca_file = ca_file
        self._refresh_token = settings.refresh_token.strip()
        self._last_seen_on_file = self._refresh_token
        self._access_token = ""
        self._expires = 0.0

    async def access_token(self) -> str:
        """Return an access token that is not about to expire. Raises TokenUnavailable."""
        return await asyncio.to_thread(self._current_token)

    def forget(self) -> None:
        """Discard the access token, after the mail server has refused it."""
        self._expires = 0.0

    def _current_token(self) -> str:
        with _REFRESHING:
            if time.time() >= self._expires:
                self._refresh()
            return self._access_token

    def _refresh(self) -> None:
        self._reread_token_file()
        answer = self._request_tokens()
        refresh_token = answer.get("refresh_token")
        if is_token(refresh_token) and refresh_token != self._refresh_token:
            self._save_refresh_token(refresh_token)
        access_token = answer.get("access_token")
        if not is_token(access_token):
            raise TokenUnavailable(f"{self._settings.token_url} answered without an access token")
        self._access_token = access_token
        self._expires = time.time() + _lifetime(answer) - _EXPIRY_MARGIN

    def _reread_token_file(self) -> None:
        """Take up a newer token that another connection, another process or the host has put in the file."""
        if self._settings.refresh_token_file is None:
            return
        try:
            on_file = read_text(self._settings.refresh_token_file).strip()
        except ValueError:
            return  # The token that we hold may still be good.
        if on_file and on_file != self._last_seen_on_file:
            self._refresh_token = on_file
            self._last_seen_on_file = on_file

    def _save_refresh_token(self, token: str) -> None:
        self._refresh_token = token
        path = self._settings.refresh_token_file
        if path is None:
            return
        try:
            write_atomically(path.resolve(), f"{token}\n".encode(), mode=0o600)
        except OSError as error:
            log.warning("The new refresh token can't be saved in %s: %s", path, error.strerror)
        else:
            self._last_seen_on_file = token

    def _request_tokens(self) -> Mapping[str, Any]:
        url = self._settings.token_url
        try:
            with open_session(self._settings, self._ca_file) as session:
                # With no redirects, the secrets go only where the configuration says.
                answer: Mapping[str, Any] = session.refresh_token(url, self._refresh_token, allow_redirects=False)
        except OSError as error:  # The errors of requests are of this kind too.
            raise TokenUnavailable(f"{url} can't be reached: {describe_failure(error)}") from None
        except (ValueError, TypeError):  # Authlib raises these for an answer that is not a well-formed token.
            return {}
        return answer


def open_session(settings: OAuthClient, ca_file: Path | None) -> OAuth2Session:
    """Make an Authlib client for the provider. It raises TokenUnavailable when the provider refuses a token."""
    session = OAuth2Session(
        settings.client_id,
        settings.client_secret,
        token_endpoint_auth_method="client_secret_post" if settings.client_secret else "none",
        scope=settings.scope,
        code_challenge_method="S256",
        default_timeout=_TIMEOUT,
    )
    session.trust_env = False  # No proxy or .netrc from the environment may see the secrets.
    session.mount("https://", _TlsAdapter(ca_file))
    session.register_compliance_hook("refresh_token_response", _require_success)
    session.register_compliance_hook("access_token_response", _require_success)
    return session


class _TlsAdapter(HTTPAdapter):
    """Trusts the authorities that the mail connections trust: the system's, and those in `ca_file`."""

    def __init__(self, ca_file: Path | None) -> None:
        self._ca_file = ca_file
        super().__init__()

    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        super().init_poolmanager(*arguments, ssl_context=tls_context(self._ca_file), **options)


def _require_success(response: Response) -> Response:
    try:
        code = str(response.json().get("error", ""))
    except (ValueError, AttributeError):
        code = ""
    if response.status_code == 200 and not code:
        return response
    # Only a standard code is quoted, since anything else in the answer may repeat the secrets that were sent.
    cause = code if _STANDARD_ERROR_CODE.fullmatch(code) else f"HTTP {response.status_code}"
    message = f"{response.url} refused to give an access token ({cause})"
    if code == "invalid_grant" and "grant_type=refresh_token" in str(response.request.body):
        message += ". The refresh token has expired or was revoked: get a new one"
    raise TokenUnavailable(message)


def describe_failure(error: BaseException) -> str:
    """Describe the socket's own error, which requests wraps several times over."""
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, OSError) and not isinstance(cause, RequestException):
            return describe(cause)
        cause = cause.__cause__ or cause.__context__
    return "its answer was not HTTP"


def is_token(value: object) -> TypeGuard[str]:
    """Say whether a value from the provider's answer is fit to be a token."""
    return isinstance(value, str) and re.fullmatch("[ -~]+", value) is not None


def _lifetime(answer: Mapping[str, Any]) -> int:
    seconds = re.match(r"\d{1,9}", str(answer.get("expires_in")))
    return int(seconds[0]) if seconds else _USUAL_LIFETIME
