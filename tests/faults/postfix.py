"""A private Postfix on loopback. It has no SMTP client and asks no DNS, so nothing can leave the machine."""

import os
import shutil
import smtplib
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.correspondence import Mail
from tests.post.servers import HOST, free_port, missing, wait_until

_MAIN = """\
compatibility_level = 3.6
queue_directory = {folder}/queue
data_directory = {folder}/data
maillog_file_prefixes = {folder}
maillog_file = {folder}/log
myhostname = mx.example.org
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
mynetworks = 127.0.0.1/32
mydestination =
alias_maps =
alias_database =
smtpd_peername_lookup = no
smtp_dns_support_level = disabled
lmtp_dns_support_level = disabled
default_transport = error:nothing leaves this machine
recipient_delimiter = +
relay_domains = example.org
relay_transport = {transport}
"""
_MASTER = """\
127.0.0.1:{port} inet n - n - - smtpd
pickup unix n - n 60 1 pickup
cleanup unix n - n - 0 cleanup
qmgr unix n - n 300 1 qmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
flush unix n - n - 0 flush
proxymap unix - - n - - proxymap
error unix - - n - - error
retry unix - - n - - error
lmtp unix - - n - - lmtp
anvil unix - - n - 1 anvil
scache unix - - n - 1 scache
postlog unix-dgram n - n - 1 postlogd
mailgm unix - n n - 1 pipe flags=DRq user=nobody argv=/bin/sh {folder}/pipe.sh
"""
# Postfix won't pipe as root, and another user may be unable to read the Python under test. So this script passes the
# letter to the test, which runs the command, and then exits with that command's status.
_PIPE = """\
cat > {folder}/letter.fifo
exit "$(cat {folder}/status.fifo)"
"""


@dataclass
class Postfix:
    folder: Path
    port: int

    @property
    def log(self):
        file = self.folder / "log"
        return file.read_text() if file.exists() else ""

    def send(self, raw):
        mail = Mail.of(raw)
        with smtplib.SMTP(HOST, self.port, "player.example.net", 60) as client:
            client.sendmail(mail["From"], [mail.to], raw)

    def wait_for(self, status, count):
        wait_until(lambda: self.log.count(f"status={status}") >= count or "status=bounced" in self.log, 120)
        assert "status=bounced" not in self.log, self.log

    def retry(self):
        subprocess.run([_program("postqueue"), "-c", self.folder / "etc", "-f"], check=True)

    def pipe_one_letter(self, command):
        """Have the next letter that Postfix pipes go to this command."""

        def carry():
            raw = (self.folder / "letter.fifo").read_bytes()
            status = subprocess.run(command, input=raw, check=False).returncode
            (self.folder / "status.fifo").write_text(str(status))

        threading.Thread(target=carry, daemon=True).start()


def _program(name):
    return shutil.which(name, path="/usr/sbin:/usr/lib/postfix/sbin:/usr/libexec/postfix")


@contextmanager
def postfix(transport):
    """Mail for example.org goes to this transport: `lmtp:inet:HOST:PORT`, or `mailgm` for the pipe."""
    if not _program("master") or os.geteuid() != 0:
        missing("Postfix, which needs root,")
    with tempfile.TemporaryDirectory() as name:
        folder, port = Path(name), free_port()
        folder.chmod(0o755)
        for child in ("etc", "queue"):
            (folder / child).mkdir()
        for file, text in (("etc/main.cf", _MAIN), ("etc/master.cf", _MASTER), ("pipe.sh", _PIPE)):
            (folder / file).write_text(text.format(folder=folder, port=port, transport=transport))
            os.utime(folder / file, (0, 0))  # Postfix waits for a file that has only just been changed.
        for fifo in ("letter.fifo", "status.fifo"):
            os.mkfifo(folder / fifo)
            shutil.chown(folder / fifo, "nobody")
        server = Postfix(folder, port)
        subprocess.run([_program("postfix"), "-c", folder / "etc", "check"], check=True)
        # On SIGTERM the master stops its whole process group, so it is given one of its own.
        with subprocess.Popen([_program("master"), "-c", folder / "etc", "-d"], start_new_session=True) as master:
            try:
                wait_until(lambda: "daemon started" in server.log or master.poll() is not None, 60)
                assert master.poll() is None, server.log
                yield server
            finally:
                master.terminate()
