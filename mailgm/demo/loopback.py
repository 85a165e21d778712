"""A judge served on loopback, and the mail programs of the people who write to it."""

import email
import email.policy
import re
import smtplib
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

JUDGE = "judge@example.org"
GM = "gm@example.org"
CONFIG_FILE = "mailgm.toml"
_LOG_FILE = "server.log"
_PATIENCE_SECONDS = 120
_CONFIGURATION = f"""\
[judge]
address = "{JUDGE}"
title = "The mailgm demo"
gamemasters = ["{GM}"]

[listen]
host = "127.0.0.1"
port = 0  # Any free port.

[outgoing]
maildir = "outbox"

[site]
directory = "site"
"""


class DemoError(Exception):
    """Says why the demo can't go on."""


class MailClient:
    """Sends letters to the demo's judge by SMTP, and reads what the judge sends from its Maildir."""

    def __init__(self, folder: Path, server: "subprocess.Popen[bytes]") -> None:
        self._folder = folder
        self._server = server
        self._mail_by_file: dict[Path, EmailMessage] = {}
        self.port = self._wait_for("the server", self._port_in_log)

    def send(self, sender: str, text: str, replying_to: EmailMessage | None = None) -> EmailMessage:
        """Send a letter, say YES if the judge asks for it to be confirmed, and return the receipt."""
        letter = write_letter(sender, text, replying_to)
        with smtplib.SMTP("127.0.0.1", self.port, local_hostname="localhost") as smtp:
            smtp.send_message(letter)
        answer = self._wait_for("an answer", lambda: self._find_mail({"In-Reply-To": letter["Message-ID"]}))
        if answer["X-MailGM-Kind"] == "confirm":
            return self.send(sender, "YES", replying_to=answer)
        return answer

    def wait_for_mail(self, address: str, kind: str) -> EmailMessage:
        """Wait until the judge has sent this address a mail of this kind, and return it."""
        headers = {"To": address, "X-MailGM-Kind": kind}
        return self._wait_for(f"the {kind} for {address}", lambda: self._find_mail(headers))

    def _port_in_log(self) -> int | None:
        log = (self._folder / _LOG_FILE).read_text("utf-8")
        found = re.search(r"listening on port (\d+)", log)
        return int(found[1]) if found else None

    def _find_mail(self, headers: dict[str, str]) -> EmailMessage | None:
        for file in self._folder.glob("outbox/new/*"):
            if file not in self._mail_by_file:
                self._mail_by_file[file] = email.message_from_bytes(file.read_bytes(), policy=email.policy.default)
        for mail in self._mail_by_file.values():
            if all(mail[name] == value for name, value in headers.items()):
                return mail
        return None

    def _wait_for(self, description: str, look: Callable[[], T | None]) -> T:
        give_up_at = time.monotonic() + _PATIENCE_SECONDS
        while (found := look()) is None:
            server_has_stopped = self._server.poll() is not None
            if server_has_stopped or time.monotonic() > give_up_at:
                raise DemoError(f"Gave up waiting for {description}. See {self._folder / _LOG_FILE}.")
            time.sleep(0.05)
        return found


@contextmanager
def serving(folder: Path) -> Iterator[MailClient]:
    """Run `mailgm serve` in a process of its own, with all its files in this folder, and yield a client of it."""
    config_path = folder / CONFIG_FILE
    config_path.write_text(_CONFIGURATION, "utf-8")
    with (folder / _LOG_FILE).open("wb") as log:
        server = subprocess.Popen([sys.executable, "-m", "mailgm", "--config", str(config_path), "serve"], stderr=log)
    try:
        yield MailClient(folder, server)
    finally:
        server.terminate()
        server.wait()


def text_of(mail: EmailMessage) -> str:
    """Get a mail's plain text."""
    part = mail.get_body(("plain",))
    if part is None:
        return ""
    return str(part.get_content()).replace("\r\n", "\n")


def write_letter(sender: str, text: str, replying_to: EmailMessage | None) -> EmailMessage:
    """Write a letter to the judge, as a mail program would."""
    letter = EmailMessage()
    letter["From"] = sender
    if replying_to:
        letter["To"] = replying_to["Reply-To"]
        letter["Subject"] = f"Re: {replying_to['Subject']}"
        letter["In-Reply-To"] = replying_to["Message-ID"]
    else:
        letter["To"] = JUDGE
        letter["Subject"] = "A letter to the judge"
    letter["Date"] = formatdate()
    letter["Message-ID"] = make_msgid(domain="example.org")
    letter.set_content(text)
    return letter
