"""What the host's subcommands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from sqlalchemy import make_url

from mailgm.cli._judge import explained, harmless, opened
from mailgm.club.context import Services
from mailgm.config import Config, load_config
from mailgm.host import HostError
from mailgm.store.schema import sqlite_file


def with_database(config: Path) -> Config:
    """A mistyped path must not look like a healthy judge with no games."""
    loaded = load_config(config)
    file = sqlite_file(make_url(loaded.database.url))
    if file and not file.exists():
        raise HostError(f"There is no database at {file}. `mailgm serve` creates it.")
    return loaded


@contextmanager
def existing(config: Path) -> Iterator[Services]:
    with explained():
        with_database(config)
        with opened(config) as services:
            yield services


def say(text: str) -> None:
    click.echo(harmless(text))
