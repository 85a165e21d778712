"""A real PostgreSQL server, on a free loopback port and in a temporary folder.

`python -m tests.postgres COMMAND...` runs a command with MAILGM_TEST_DATABASE naming one, and stops it afterwards.
"""

import os
import pwd
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import create_engine, make_url, text

from tests.post.servers import HOST, free_port, missing, wait_until

VARIABLE = "MAILGM_TEST_DATABASE"


def _programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
    initdb = shutil.which("initdb", path=os.pathsep.join([*map(str, reversed(debian)), os.environ.get("PATH", "")]))
    if initdb is None:
        missing("PostgreSQL")
    return Path(initdb).parent


@contextmanager
def server():
    """Yields its URL. It doesn't wait for the disk, since no test crashes the server itself."""
    programs, port = _programs(), free_port()
    user = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("wb") as log:
        os.chown(folder, user.pw_uid, user.pw_gid)
        how = {"user": user.pw_uid, "group": user.pw_gid, "cwd": folder, "stdout": log, "stderr": log}
        options = ["--username=mailgm", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        subprocess.run([programs / "initdb", *options, "data"], check=True, **how)
        command = [programs / "postgres", "-D", "data", "-F", "-h", HOST, "-p", str(port), "-k", ""]
        ask = [programs / "pg_isready", "--quiet", "-h", HOST, "-p", str(port), "-U", "mailgm", "-d", "postgres"]
        with subprocess.Popen(command, **how) as process:
            try:
                wait_until(lambda: process.poll() is not None or subprocess.run(ask).returncode == 0, 60)
                assert process.poll() is None, Path(folder, "log").read_text()
                yield f"postgresql+psycopg://mailgm@{HOST}:{port}/postgres"
            finally:
                process.send_signal(signal.SIGINT)


def create(server_url, template="template1"):
    """Makes a database as a copy of another, and returns its URL."""
    name = f"mailgm_{secrets.token_hex(6)}"
    engine = create_engine(server_url, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.execute(text(f"CREATE DATABASE {name} TEMPLATE {template}"))
    engine.dispose()
    return make_url(server_url).set(database=name).render_as_string(hide_password=False)


def drop(url):
    """Removes a test's database, if it is on the tests' server."""
    if os.environ.get(VARIABLE) and url.startswith("postgresql"):
        engine = create_engine(os.environ[VARIABLE], isolation_level="AUTOCOMMIT")
        with engine.connect() as connection:
            connection.execute(text(f"DROP DATABASE IF EXISTS {make_url(url).database} WITH (FORCE)"))
        engine.dispose()


if __name__ == "__main__":
    with server() as address:
        sys.exit(subprocess.run(sys.argv[1:], env={**os.environ, VARIABLE: address}).returncode)
