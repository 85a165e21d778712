"""The options and arguments that several subcommands take."""

from datetime import UTC, datetime
from typing import Any

import click


class _TimeWithOffset(click.ParamType[datetime]):
    name = "time"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> datetime:
        """Read an ISO 8601 time, as UTC. Its year must leave room to add a deadline to it."""
        try:
            moment = datetime.fromisoformat(value)
            if moment.tzinfo and 1970 <= moment.year < 9000:
                return moment.astimezone(UTC)
        except ValueError:
            pass
        return self.fail(f"{value!r} is not ISO 8601 with an offset, such as 2027-01-15T18:00:00+00:00.", param, ctx)


now_option = click.option(
    "--now", type=_TimeWithOffset(), help="Act as if it were this time: ISO 8601, with an offset."
)

number_argument = click.argument("number", type=click.IntRange(1, 2**31 - 1))

json_option = click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")

wait_option = click.option(
    "--wait",
    type=click.IntRange(0, 3600),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="How long a letter may take to come back.",
)
