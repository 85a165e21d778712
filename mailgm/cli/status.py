"""`mailgm status`: showing games, deadlines and queues."""

import sqlite3
import sys
from contextlib import closing
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import click
from sqlalchemy.exc import OperationalError

from mailgm.cli._configuration import load_with_existing_database
from mailgm.cli._options import json_option, now_option
from mailgm.cli._terminal import echo_escaped, echo_json, errors_as_messages
from mailgm.config import Config
from mailgm.host import machine
from mailgm.host.health import Health, check_health
from mailgm.store import schema
from mailgm.store.database import Database


@click.command("status")
@json_option
@click.option(
    "--patience",
    type=click.IntRange(0, 1_000_000),
    default=15,
    show_default=True,
    metavar="MINUTES",
    help="How long work may wait before that is a problem.",
)
@now_option
@click.pass_obj
def command(config_path: Path, as_json: bool, patience: int, now: datetime | None) -> None:
    """Show games, deadlines and queues. The exit status is 1 if something needs the host."""
    with errors_as_messages():
        config = load_with_existing_database(config_path)
        # Monitors run this often, so it opens only the database and not the rest of the judge.
        with closing(Database(config.database.url)) as database:
            health = _examine(database, config, now or datetime.now(UTC), timedelta(minutes=patience))
    if as_json:
        echo_json({"healthy": not health.problems, **asdict(health)})
    else:
        echo_escaped(_as_text(health, ZoneInfo(config.judge.timezone)))
    if health.problems:
        sys.exit(1)


def _examine(database: Database, config: Config, now: datetime, patience: timedelta) -> Health:
    full_disk = machine.disk_problems(database)
    try:
        damage = machine.damage(database, thorough=False)
    except (OperationalError, sqlite3.OperationalError):
        if not full_disk:
            raise
        return Health([], {}, {}, full_disk)  # On a full disk SQLite may be unable even to read.
    if damage:
        return Health([], {}, {}, [*full_disk, *damage])
    schema.upgrade(database.engine)
    with database.reading() as session:
        health = check_health(session, config, now, patience)
    stopped = machine.process_problems(database, config, now, patience)
    return replace(health, problems=[*full_disk, *stopped, *health.problems])


def _as_text(health: Health, zone: ZoneInfo) -> str:
    lines = ["UNHEALTHY" if health.problems else "Healthy"]
    lines += [f"  {problem}" for problem in health.problems]
    if not health.letters:  # The database couldn't be read.
        return "\n".join(lines)
    lines.append(f"Letters: {_counts_in_words(health.letters)}")
    lines.append(f"Outbox: {_counts_in_words(health.outbox)}")
    lines.append("Games:" if health.games else "Games: none")
    width = max((len(game.name) for game in health.games), default=0)
    for game in health.games:
        deadline = "no deadline"
        if game.deadline:
            deadline = f"due {game.deadline.astimezone(zone):%a %Y-%m-%d %H:%M %Z}"
        lines.append(f"  {game.name:{width}}  {game.state:7}  {deadline}")
    return "\n".join(lines)


def _counts_in_words(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {key.replace('_', ' ')}" for key, count in counts.items())
