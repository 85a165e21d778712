"""Loading the configuration for a subcommand that has no use for a new, empty database."""

from pathlib import Path

from sqlalchemy import make_url

from mailgm.config import Config, load_config
from mailgm.host import HostError
from mailgm.store.schema import sqlite_file


def load_with_existing_database(path: Path) -> Config:
    """Load a configuration, and refuse it if its SQLite file is missing.

    Opening the database would create it, and a mistyped path would then look like a healthy judge with no games.
    """
    config = load_config(path)
    file = sqlite_file(make_url(config.database.url))
    if file and not file.exists():
        raise HostError(f"There is no database at {file}. `mailgm serve` creates it.")
    return config
