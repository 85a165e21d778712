"""Real mail servers on loopback, each a context manager that runs beside the test, in a thread or a process.

with dovecot("tls") as imap, relay(imap.port) as wire, smtp_sink("starttls") as smtp:
    config = configure(tmp_path, imap.toml(port=wire.port), smtp.toml())
    imap.append(b"From: ...")
    wire.cut()
    wait_until(lambda: smtp.received)
"""

import base64
import grp
import imaplib
import json
import os
import pwd
import shutil
import socket
import socketserver
import ssl
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from mailgm.config import load_config

HOST = "127.0.0.1"
USERNAME = "judge@example.org"
PASSWORD = "mellon-7Qx"


def table(name, **keys):
    """A TOML table. Keys that are None are left out."""
    lines = [f"{key} = {json.dumps(value, default=str)}\n" for key, value in keys.items() if value is not None]
    return f"[{name}]\n{''.join(lines)}"


def configure(folder, *tables):
    """Writes and loads folder/mailgm.toml, adding a [judge] and a Maildir if the tables have none."""
    text = "".join(tables)
    if "[judge]" not in text:
        text += table("judge", address=USERNAME)
    if "[outgoing]" not in text:
        text += table("outgoing", maildir="outbox")
    (folder / "mailgm.toml").write_text(text, encoding="utf-8")
    return load_config(folder / "mailgm.toml")


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.01)


def missing(program):
    """Skips the test, or fails it where every server is required."""
    required = os.environ.get("MAILGM_REQUIRE_SERVERS") == "1"
    (pytest.fail if required else pytest.skip)(f"{program} is not installed")


def free_port():
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def certificates(folder):
    """Writes a new authority's certificate, and a key and certificate for loopback. Returns the two paths."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert(HOST).private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    return folder / "ca.pem", folder / "server.pem"


@dataclass
class ImapServer:
    port: int
    security: str = "none"
    ca_file: Path | None = None
    password: str = PASSWORD

    def toml(self, **changes):
        """The [imap] table. Give `port=` to go through a relay, or any other key."""
        keys = {"host": HOST, "port": self.port, "security": self.security, "ca_file": self.ca_file}
        return table("imap", **{**keys, "username": USERNAME, "password": self.password, **changes})

    @contextmanager
    def client(self):
        """An imaplib client, logged in."""
        tls = ssl.create_default_context(cafile=self.ca_file) if self.ca_file else None
        secure = self.security == "tls"
        with imaplib.IMAP4_SSL(HOST, self.port, ssl_context=tls) if secure else imaplib.IMAP4(HOST, self.port) as imap:
            if self.security == "starttls":
                imap.starttls(tls)
            if self.password.isascii():
                imap.login(USERNAME, self.password)
            else:
                imap.authenticate("PLAIN", lambda _: f"\0{USERNAME}\0{self.password}".encode())
            yield imap

    def append(self, *messages, folder="INBOX", arrived=None, flags=None):
        """Delivers the messages, making the folder if need be. `arrived` is an aware datetime."""
        with self.client() as imap:
            if folder != "INBOX":
                imap.create(f'"{folder}"')
            for raw in messages:
                status, detail = imap.append(f'"{folder}"', flags, arrived, raw)
                assert status == "OK", detail

    def unseen(self, folder="INBOX"):
        with self.client() as imap:
            imap.select(f'"{folder}"', readonly=True)
            return len(imap.search(None, "UNSEEN")[1][0].split())


@contextmanager
def _process(command, port, log):
    def ready():
        assert process.poll() is None, log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex((HOST, port)) == 0

    with log.open("ab") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            wait_until(ready, 60)
            yield
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()


# pymap would hash the password half a million times at each login.
_PYMAP = """
from pymap.config import IMAPConfig
from pymap.main import main
from pysasl.hashing import BuiltinHash
IMAPConfig._get_hash_context = staticmethod(lambda _: BuiltinHash(rounds=1))
main()
"""


@contextmanager
def pymap():
    """An empty in-memory mailbox, with no TLS."""
    port = free_port()
    command = [sys.executable, "-c", _PYMAP, "--host", HOST, "--port", str(port)]
    command += ["--no-tls", "--no-service", "managesieve", "--no-service", "admin"]
    command += ["dict", "--demo-user", USERNAME, "--demo-password", PASSWORD]
    with tempfile.TemporaryDirectory() as folder, _process(command, port, Path(folder, "log")):
        yield ImapServer(port)


_DOVECOT = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = {host}
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
mail_location = maildir:{folder}/mail
mail_fsync = never
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
passdb {{
  driver = passwd-file
  args = {folder}/users
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail
}}
namespace inbox {{
  inbox = yes
  mailbox Unwanted {{
    special_use = \\Junk
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {plain_port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


@contextmanager
def dovecot(security="tls", password=PASSWORD):
    """An empty mailbox. XOAUTH2 takes the password as its token. A folder named Unwanted is flagged as junk."""
    program = shutil.which("dovecot", path=f"{os.environ.get('PATH', '')}:/usr/sbin")
    if program is None:
        missing("Dovecot")
    user = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")
    port = free_port()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        folder.chmod(0o755)
        ca_file, _ = certificates(folder)
        (folder / "users").write_text(f"{USERNAME}:{{PLAIN}}{password}\n", encoding="utf-8")
        (folder / "mail").mkdir()
        for owned in ("mail", "users"):
            os.chown(folder / owned, user.pw_uid, user.pw_gid)
        names = {"folder": folder, "host": HOST, "user": user.pw_name, "group": grp.getgrgid(user.pw_gid).gr_name}
        ports = {"plain_port": 0, "tls_port": port} if security == "tls" else {"plain_port": port, "tls_port": 0}
        (folder / "dovecot.conf").write_text(_DOVECOT.format(**names, **ports))
        # With a domain given, Dovecot doesn't look up this machine's name.
        command = ["env", "DOVECOT_HOSTDOMAIN=localhost", program, "-F", "-c", folder / "dovecot.conf"]
        with _process(command, port, folder / "log"):
            yield ImapServer(port, security, ca_file, password)


@dataclass
class SmtpSink:
    """`received` holds (recipient, raw). `refusals` maps a recipient, "MAIL" or "DATA" to the reply to give."""

    port: int
    security: str
    ca_file: Path
    password: str | None
    received: list = field(default_factory=list)
    refusals: dict = field(default_factory=dict)
    logins: int = 0

    def toml(self, **changes):
        """The [outgoing] table. Give `port=` to go through a relay, or any other key."""
        keys = {"host": HOST, "port": self.port, "security": self.security, "ca_file": self.ca_file}
        login = {"username": USERNAME, "password": self.password} if self.password else {}
        return table("outgoing", **{**keys, **login, **changes})

    def check(self, server, session, envelope, mechanism, given):
        self.logins += 1
        return AuthResult(success=tuple(given) == (USERNAME.encode(), str(self.password).encode()), handled=False)

    async def auth_XOAUTH2(self, server, arguments):
        self.logins += 1
        if base64.b64decode(arguments[1]).decode() == f"user={USERNAME}\1auth=Bearer {self.password}\1\1":
            return AuthResult(success=True)
        await server.challenge_auth('{"status": "401"}')
        return AuthResult(success=False, handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if self.password and not session.authenticated:
            return "530 5.7.0 Authentication required"
        if "MAIL" not in self.refusals:
            envelope.mail_from = address
        return self.refusals.get("MAIL", "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        if "DATA" not in self.refusals:
            self.received += [(recipient, envelope.content) for recipient in envelope.rcpt_tos]
        return self.refusals.get("DATA", "250 OK")


@contextmanager
def smtp_sink(security="starttls", password=PASSWORD, **options):
    """Keeps what it is sent. The password is the XOAUTH2 token too; None asks no login. Options go to aiosmtpd."""
    with tempfile.TemporaryDirectory() as folder:
        ca_file, server_pem = certificates(Path(folder))
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(server_pem)
        sink = SmtpSink(free_port(), security, ca_file, password)
        options |= {"tls": {"ssl_context": tls}, "starttls": {"tls_context": tls}, "none": {}}[security]
        options |= {"authenticator": sink.check, "auth_require_tls": security == "starttls"}
        controller = Controller(sink, HOST, sink.port, server_hostname="sink.test", ready_timeout=30, **options)
        controller.start()
        try:
            yield sink
        finally:
            controller.stop()


@contextmanager
def _serving(handler, tls=None):
    with socketserver.ThreadingTCPServer((HOST, 0), handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


@dataclass
class Relay:
    """Passes bytes to and from a server. Markers and `sent` see words only where there is no TLS."""

    target: int
    port: int = 0
    connections: int = 0
    down: bool = False  # Hang up on each new connection.
    frozen: bool = False  # Keep the connections open and pass nothing on.
    sent: bytes = b""  # All that the clients have sent.
    replacements: dict = field(default_factory=dict)  # Edits to what the server says.
    _trap: tuple | None = None
    _sockets: set = field(default_factory=set)

    def cut(self):
        """Drops every connection now."""
        _shut(*self._sockets.copy())

    def cut_at(self, marker):
        """Drops the connections once, half-way through the next `marker` that goes either way."""
        self._trap = (marker, None)

    def call_at(self, marker, action):
        """Calls `action` once, just before the next `marker` goes through."""
        self._trap = (marker, action)

    def carry(self, client, *_):
        self.connections += 1
        if self.down:
            return
        with socket.create_connection((HOST, self.target)) as server:
            self._sockets |= {client, server}
            answers = threading.Thread(target=self._pump, args=(server, client, False), daemon=True)
            answers.start()
            self._pump(client, server, True)
            answers.join()
            self._sockets -= {client, server}

    def _pump(self, source, destination, from_client):
        with suppress(OSError):
            destination.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(1 << 16):
                if from_client:
                    self.sent += data
                for old, new in {} if from_client else self.replacements.items():
                    data = data.replace(old, new)
                if (trap := self._trap) and trap[0] in data:
                    (marker, action), self._trap = trap, None
                    if action is None:
                        destination.sendall(data[: data.index(marker) + len(marker) // 2])
                    (action or self.cut)()
                if not self.frozen:
                    destination.sendall(data)
        _shut(source, destination)


def _shut(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)


@contextmanager
def relay(port):
    """A Relay to the server on this loopback port."""
    wire = Relay(port)
    with _serving(wire.carry) as wire.port:
        try:
            yield wire
        finally:
            wire.cut()


@dataclass
class TokenEndpoint:
    """Gives its `answers` in turn and repeats the last. Each is a JSON object, or (status, object)."""

    answers: list
    url: str = ""
    requests: list = field(default_factory=list)

    def toml(self, section, **changes):
        keys = {"token_url": self.url, "client_id": "mailgm", "client_secret": "hush-1", "refresh_token": "refresh-1"}
        return table(f"{section}.oauth", **{**keys, **changes})


@contextmanager
def token_endpoint(*answers, tls=None):
    endpoint = TokenEndpoint(list(answers))

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            endpoint.requests.append(dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())))
            answer = endpoint.answers.pop(0) if len(endpoint.answers) > 1 else endpoint.answers[0]
            status, body = answer if isinstance(answer, tuple) else (200, answer)
            self.send_response_only(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with _serving(Handler, tls) as port:
        endpoint.url = f"{'https' if tls else 'http'}://{HOST}:{port}/token"
        yield endpoint
