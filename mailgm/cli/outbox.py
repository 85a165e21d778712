"""`mailgm outbox`: showing the mail that is queued, refused or bounced, and why."""

import json
import logging
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

import click

from mailgm.cli._judge import configured_services, handle_waiting_mail
from mailgm.cli._options import now_option
from mailgm.cli._terminal import echo_escaped, start_logging
from mailgm.host import outbox

_END_OF_TIME = datetime.max.replace(tzinfo=UTC)


@click.group("outbox", invoke_without_command=True)
@click.option("--all", "everything", is_flag=True, help="Sent and dropped mail too.")
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
@click.pass_context
def command(context: click.Context, everything: bool, as_json: bool) -> None:
    """Show the mail that is queued, refused or bounced, and why."""
    if context.invoked_subcommand is None:
        _show(context.obj, everything, as_json)


@command.command("retry")
@now_option
@click.pass_obj
def retry(config_path: Path, now: datetime | None) -> None:
    """Try the queued mail now, even if sending is paused, and show what is left."""
    start_logging(logging.WARNING)
    with configured_services(config_path, create_database=False) as services:
        with services.database.transaction() as session:
            outbox.retry(session, now or datetime.now(UTC))
        handle_waiting_mail(services, now)
    _show(config_path, everything=False, as_json=False)


@command.command("drop")
@click.argument("number", type=click.IntRange(1, 2**31 - 1))
@click.pass_obj
def drop(config_path: Path, number: int) -> None:
    """Give up on a queued mail, so that no game waits for it. Its recipient is not told."""
    with (
        configured_services(config_path, create_database=False) as services,
        services.database.transaction() as session,
    ):
        outbox.drop(session, number)
    echo_escaped(f"Mail {number} is dropped.")


def _show(config_path: Path, everything: bool, as_json: bool) -> None:
    with configured_services(config_path, create_database=False) as services, services.database.reading() as session:
        paused = outbox.pause_in_words(session, outage_began_by=_END_OF_TIME)
        summaries = outbox.summaries(session, everything)
    if as_json:
        report = {"paused": paused, "mails": [asdict(summary) for summary in summaries]}
        click.echo(json.dumps(report, indent=1, default=datetime.isoformat))
        return
    if paused:
        echo_escaped(paused)
    for summary in summaries:
        echo_escaped(_summary_line(summary))
    if not summaries:
        echo_escaped("There is no mail." if everything else "No mail is queued, refused or bounced.")


def _summary_line(summary: outbox.MailSummary) -> str:
    details = f"{summary.kind} to {summary.recipient}"
    if summary.game:
        details += f" in {summary.game}"
    if summary.why:
        details += f" ({summary.why})"
    on_one_line = " ".join(details.split())
    return f"{summary.number:6}  {summary.written:%Y-%m-%d %H:%M} UTC  {summary.state:8}  {on_one_line}"
