"""Finding out why a mail server can't be used, and which key of the configuration would mend it."""

import asyncio
import re
import ssl

from mailgm.config import Server
from mailgm.host.check_result import CheckResult, CheckVerdict
from mailgm.host.providers import provider_of
from mailgm.post.network import tls_context

_GREETING_SECONDS = 1.5
_HANDSHAKE_SECONDS = 3
_WANTS_TLS = re.compile(r"starttls|plaintext|encrypt|privacy|takes no password|AUTH extension", re.I)
_SMTP_IS_OFF = re.compile(r"SmtpClientAuthentication is disabled|smtp_auth_disabled", re.I)
_SERVER_NAME = re.compile(r"\S+:\d+")


async def check_kind_of_tls(subject: str, section: str, server: Server) -> CheckResult | None:
    """Report a failure if the port has the other kind of TLS from the one configured. No secret is sent.

    On a port that starts with TLS, the server waits for the client to speak. A client that expects a greeting waits
    too, so an ordinary connection would find nothing out until it timed out.
    """
    if server.security != "tls" and await _greets_in_clear(server):
        return None
    starts_with_tls = await _starts_with_tls(server)
    where = f"{server.host}:{server.port}"
    if starts_with_tls and server.security != "tls":
        text = f'{where} expects TLS from the start, but security is "{server.security}".'
        return CheckResult(CheckVerdict.FAILED, subject, text, f'Under [{section}], set security = "tls".')
    if starts_with_tls is False and server.security == "tls":
        text = f'{where} doesn\'t start with TLS, but security is "tls".'
        return CheckResult(CheckVerdict.FAILED, subject, text, f'Under [{section}], set security = "starttls".')
    return None


async def _greets_in_clear(server: Server) -> bool:
    try:
        async with asyncio.timeout(_GREETING_SECONDS):
            reader, writer = await asyncio.open_connection(server.host, server.port)
            try:
                return bool(await reader.read(1))
            finally:
                writer.close()
    except OSError:
        return False


async def _starts_with_tls(server: Server) -> bool | None:
    """Try a TLS handshake, and say whether the server answered in TLS. Returns None if that isn't clear."""
    try:
        async with asyncio.timeout(_HANDSHAKE_SECONDS):
            _, writer = await asyncio.open_connection(server.host, server.port, ssl=tls_context(server.ca_file))
    except ssl.SSLCertVerificationError:
        return True
    except ssl.SSLError as error:
        # These are OpenSSL's names for plain text where it expected a record of TLS.
        if error.reason in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE", "UNKNOWN_PROTOCOL"):
            return False
        return None
    except OSError:
        return None
    writer.transport.abort()
    return True


def explain_failure(subject: str, section: str, server: Server, failure: str) -> CheckResult:
    """Make the result for a server that couldn't be used, with a remedy chosen by the words of the failure."""
    words = _SERVER_NAME.sub("", failure)
    refused_login = None
    if server.security == "none" and _WANTS_TLS.search(words):
        remedy = f'Under [{section}], set security = "starttls".'
    elif _SMTP_IS_OFF.search(words):
        remedy = (
            "SMTP is switched off for this account. In Microsoft 365, turn on Authenticated SMTP for the mailbox. "
            "If Outlook.com offers no such setting, send through a separate relay."
        )
    elif "authenticated but not connected" in words:
        remedy = (
            "Either IMAP is switched off for this mailbox, or the token is for another account, "
            "or its scope leaves IMAP out."
        )
        refused_login = section
    elif "login" in words or "token" in words:
        remedy = _login_remedy(section, server)
        if "can't be reached" not in words:
            refused_login = section
    elif "folder" in words:
        remedy = f"Under [{section}], check mailbox and junk."
    elif "refused mail" in words or "refused the mail" in words:
        remedy = "The account must be allowed to send as the judge's address, and that address must exist."
    else:
        remedy = f"Under [{section}], check host, port and security, and that no firewall blocks port {server.port}."
    return CheckResult(CheckVerdict.FAILED, subject, failure, remedy, refused_login)


def _login_remedy(section: str, server: Server) -> str:
    secret = f"[{section}.oauth]" if server.oauth else "password"
    remedy = f"Under [{section}], check username and {secret}."
    provider = provider_of(server.host)
    if provider:
        remedy += f" {provider.advice}"
    return remedy
