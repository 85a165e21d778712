import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine, text

from mailgm import shipped
from mailgm.store import schema
from mailgm.store.base import Base
from mailgm.store.database import Database
from tests.host.terminal import mailgm, rows

REVISION = """
import sqlalchemy as sa
from alembic import op

revision = "9000"
down_revision = "{latest}"


def upgrade():
    rebuild = "always" if op.get_bind().dialect.name == "sqlite" else "auto"
    with op.batch_alter_table("people", recreate=rebuild) as people:
        people.add_column(sa.Column("motto", sa.Text()))
    {more}
"""


@pytest.fixture
def next_release(judge, tmp_path, monkeypatch):
    """Adds a revision that rebuilds a table with children, and goes on to do `more`."""
    judge.game().run(FRANCE="A Par-Bur")

    def release(more=""):
        folder = shutil.copytree(shipped.MIGRATIONS, tmp_path / "migrations")
        ((latest,),) = rows(judge.config)["alembic_version"]
        (folder / "versions" / "9000_motto.py").write_text(REVISION.format(latest=latest, more=more))
        monkeypatch.setattr(shipped, "MIGRATIONS", folder)

    return release


def on_sqlite(judge):
    return judge.services.database.engine.dialect.name == "sqlite"


def test_the_migrations_build_exactly_the_models(judge):
    with judge.services.database.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_type": True, "compare_server_default": True})
        assert compare_metadata(context, Base.metadata) == []
        keys = connection.dialect.get_pk_constraint
        for name, table in Base.metadata.tables.items():
            assert keys(connection, name)["constrained_columns"] == [column.name for column in table.primary_key]


def test_a_new_sqlite_database_is_private(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/new.db")) as database:
        schema.upgrade(database.engine)
        with database.reading() as session:
            session.execute(text("SELECT * FROM zine"))
            assert {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {0o600}


def test_an_upgrade_keeps_every_row_and_backs_sqlite_up_first(judge, next_release, monkeypatch):
    before = rows(judge.config)
    next_release()

    def start(_):
        with closing(Database(judge.services.config.database.url)) as database:
            schema.upgrade(database.engine)

    with ThreadPoolExecutor(3) as processes:
        list(processes.map(start, range(3)))
    upgraded = {"alembic_version": [("9000",)], "people": [(*row, None) for row in before["people"]]}
    assert before["keys"] and before["seats"] and rows(judge.config) == before | upgraded
    copies = [file.name for file in judge.folder.glob("*before*")]
    assert copies == ["mailgm.db.before-9000"] * on_sqlite(judge)
    if copies:
        monkeypatch.undo()
        older = judge.folder / "older" / "mailgm.toml"
        older.parent.mkdir()
        shutil.copy(judge.config, older)
        mailgm(older, "restore", judge.folder / copies[0])
        assert rows(older) == before


def test_a_backup_upgrades_nothing_and_restoring_an_old_one_upgrades_it(judge, next_release, tmp_path):
    before = rows(judge.config)
    next_release()
    mailgm(judge.config, "backup", tmp_path / "old.db")
    assert rows(judge.config) == before
    old = (tmp_path / "old.db").read_bytes()
    mailgm(judge.config, "restore", tmp_path / "old.db", "--replace")
    assert rows(judge.config)["people"] == [(*row, None) for row in before["people"]]
    assert (tmp_path / "old.db").read_bytes() == old


def test_an_upgrade_that_would_orphan_rows_is_undone(judge, next_release):
    before = rows(judge.config)
    next_release('op.execute("DELETE FROM people")')
    said = mailgm(judge.config, "tick", status=1)
    assert ("undone" if on_sqlite(judge) else "foreign key") in said
    assert rows(judge.config) == before and not list(judge.folder.glob("*before*"))


@pytest.mark.parametrize(
    "command",
    [
        "serve",
        "tick",
        "deliver",
        "export demo",
        "status",
        "doctor",
        "verify",
        "letters list",
        "letters retry 1",
        "forget ann@example.net --yes",
        "backup new.db",
        "restore old.db --replace",
    ],
)
def test_a_newer_database_is_refused(judge, command, monkeypatch):
    monkeypatch.chdir(judge.folder)
    mailgm(judge.config, "backup", "old.db")
    engine = create_engine(judge.services.config.database.url)
    with engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    engine.dispose()
    before = rows(judge.config)
    status = 75 if command == "deliver" else 1
    assert "from a newer mailgm" in mailgm(judge.config, *command.split(), status=status)
    assert rows(judge.config) == before
