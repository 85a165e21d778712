"""What the IMAP, SMTP and OAuth clients share: whom TLS trusts, and plain words for a failed connection."""

import os
import socket
import ssl
from pathlib import Path

from mailgm.config import Server


def tls_context(ca_file: Path | None) -> ssl.SSLContext:
    """Make a client's TLS settings, which trust the system's authorities and any in `ca_file`."""
    context = ssl.create_default_context()
    if ca_file:
        context.load_verify_locations(ca_file)
    return context


def describe(error: BaseException) -> str:
    """Say in plain words why a connection or a file failed."""
    while isinstance(error.__cause__, OSError):
        error = error.__cause__
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message}). Check host, or set ca_file"
    if isinstance(error, ssl.SSLError):
        return f"TLS failed ({error.reason}). Check that security suits the port"
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    if isinstance(error, socket.gaierror):
        return "its name was not found"
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno).lower()
    return str(error) or "the connection was lost"


def without_secrets(text: str, server: Server) -> str:
    """Make a server's words into one short line that is fit for a log, even if it echoed the password."""
    if server.password:
        text = text.replace(server.password, "***")
    printable = "".join(character if character.isprintable() else " " for character in text[:500])
    return " ".join(printable.split())
