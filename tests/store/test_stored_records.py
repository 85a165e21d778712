"""Opening the services must be enough to read any stored record, whatever else has or hasn't been imported."""

import json
import lzma
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import mailgm
from tests.store.make_fixture import FIXTURES

OPEN_SERVICES = """
import json, pathlib, sys
from mailgm.config import load_config
from mailgm.rules.records import decode
from mailgm.service import open_services
open_services(load_config(pathlib.Path(sys.argv[1]))).close()
"""
NEVER_IN_THE_DATABASE = {"mailgm.club.turns.export"}


def in_a_fresh_process(config, code, given=""):
    command = [sys.executable, "-c", OPEN_SERVICES + code, str(config)]
    done = subprocess.run(command, input=given, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def values_with_records(database):
    with closing(sqlite3.connect(database)) as connection:
        tables = connection.execute("select name from sqlite_master where type = 'table'").fetchall()
        for (table,) in tables:
            for row in connection.execute(f"select * from {table}"):
                yield from (json.loads(cell) for cell in row if isinstance(cell, str) and '"$":' in cell)


def test_every_record_of_the_first_release_decodes(judge, tmp_path):
    database = tmp_path / "old.db"
    database.write_bytes(lzma.decompress((FIXTURES / "0.1.0.db.xz").read_bytes()))
    values = list(values_with_records(database))
    stored = json.dumps(values)
    assert {"step", "seating", "report"} <= set(re.findall(r'"\$": "([^"]+)"', stored))

    decoded = in_a_fresh_process(judge.config, "print(len(decode(json.load(sys.stdin))))", stored)
    assert int(decoded) == len(values)


def test_every_module_that_defines_a_record_is_imported(judge):
    package = Path(mailgm.__file__).parent
    defining = set()
    for file in package.rglob("*.py"):
        if re.search(r"^@record\(", file.read_text(encoding="utf-8"), re.MULTILINE):
            name = ".".join(file.relative_to(package.parent).with_suffix("").parts)
            defining.add(name.removesuffix(".__init__"))

    imported = in_a_fresh_process(judge.config, "print(*sys.modules)").split()
    assert defining - set(imported) == NEVER_IN_THE_DATABASE
