"""How the subcommands print text, errors and logs."""

import json
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

import click
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from mailgm.config import ConfigError
from mailgm.host import HostError
from mailgm.store.schema import SchemaError

_ALLOWED_SPACING = "\n\t\xa0"


class UnusableDatabaseError(click.ClickException):
    """Ends a command whose database can't be opened, read or written."""


def escape_controls(text: str) -> str:
    """Spell out control characters, so that nothing that a person wrote can drive the terminal."""
    characters = []
    for character in text:
        if character.isprintable() or character in _ALLOWED_SPACING:
            characters.append(character)
        else:
            characters.append(character.encode("unicode_escape").decode())
    return "".join(characters)


def echo_escaped(text: str) -> None:
    """Print text that may hold something a person wrote."""
    click.echo(escape_controls(text))


def echo_json(report: object) -> None:
    """Print a report for programs to read, with its times in ISO 8601."""
    click.echo(json.dumps(report, indent=1, default=datetime.isoformat))


def echo_listed(number: int, time: datetime, state: str, details: str, why: str) -> None:
    """Print one letter or mail as a line of a list. The caller pads `state` to the width of its column."""
    if why:
        details += f" ({why})"
    on_one_line = " ".join(details.split())
    echo_escaped(f"{number:6}  {time:%Y-%m-%d %H:%M} UTC  {state}  {on_one_line}")


@contextmanager
def errors_as_messages() -> Iterator[None]:
    """Turn any error that the host can mend into one line and an exit status of 1, with no traceback."""
    try:
        yield
    except (ConfigError, SchemaError, HostError, OSError) as error:
        raise click.ClickException(escape_controls(str(error))) from None
    except (SQLAlchemyError, sqlite3.Error) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        first_line, _, _ = str(cause).strip().partition("\n")
        raise UnusableDatabaseError(f"The database can't be used: {first_line}") from None
    except ModuleNotFoundError as error:
        message = f"The database needs {error.name}. For PostgreSQL, install mailgm's postgresql extra."
        raise click.ClickException(message) from None


def start_logging(level: int) -> None:
    """Log mailgm's own messages from this level up.

    The libraries' logs can hold letters and passwords, so only their warnings are kept.
    """
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("mailgm").setLevel(level)
