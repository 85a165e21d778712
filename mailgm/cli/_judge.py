"""What the subcommands that need a configuration share."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from sqlalchemy import select
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from sqlalchemy.orm import Session

from mailgm.config import ConfigError, load_config
from mailgm.host import HostError
from mailgm.rules.spelling import suggestion
from mailgm.store.games import Game
from mailgm.store.schema import SchemaError

if TYPE_CHECKING:  # The judge itself is imported only when needed, since `status` runs often and does without it.
    from mailgm.club.context import Services
    from mailgm.service import Judge


class _Time(click.ParamType[datetime]):
    name = "time"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> datetime:
        try:
            moment = datetime.fromisoformat(value)
            if moment.tzinfo and 1970 <= moment.year < 9000:
                return moment.astimezone(UTC)
        except ValueError:
            pass
        return self.fail(f"{value!r} is not ISO 8601 with an offset, such as 2027-01-15T18:00:00+00:00.", param, ctx)


now_option = click.option("--now", type=_Time(), help="Act as if it were this time: ISO 8601, with an offset.")


@contextmanager
def explained() -> Iterator[None]:
    """Whatever the host can mend comes out as one line, with no traceback."""
    try:
        yield
    except (ConfigError, SchemaError, HostError, OSError) as error:
        raise click.ClickException(harmless(str(error))) from None
    except (SQLAlchemyError, sqlite3.Error) as error:
        cause = str(error.orig if isinstance(error, DBAPIError) else error).strip().partition("\n")[0]
        raise click.ClickException(f"The database can't be used: {cause}") from None
    except ModuleNotFoundError as error:
        raise click.ClickException(
            f"The database needs {error.name}. For PostgreSQL, install mailgm's postgresql extra."
        ) from None


def harmless(text: str) -> str:
    """Control characters are spelt out, so that nothing a person wrote can drive the terminal."""
    return "".join(each if each.isprintable() or each in "\n\t\xa0" else ascii(each)[1:-1] for each in text)


@contextmanager
def opened(config: Path) -> Iterator["Services"]:
    from mailgm.service import open_services

    with explained(), closing(open_services(load_config(config))) as services:
        yield services


def with_judge(services: "Services", now: datetime | None, work: Callable[["Judge"], Awaitable[None]]) -> "Judge":
    from mailgm.service import Judge, real_time

    async def run() -> Judge:
        judge = Judge(services, (lambda: now) if now else real_time)
        try:
            await work(judge)
        finally:
            await judge.close()
        return judge

    return asyncio.run(run())


def start_logging(level: int) -> None:
    """The libraries' own logs can hold letters and passwords, so only their warnings are kept."""
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("mailgm").setLevel(level)


def find_game(session: Session, name: str) -> Game:
    game = session.scalar(select(Game).where(Game.name == name.lower()))
    if game is None:
        raise click.ClickException(
            f"There is no game called {name}.{suggestion(name, session.scalars(select(Game.name)))}"
        )
    return game
