"""`mailgm outbox`: showing the mail that is queued, refused or bounced, and why."""

import logging
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

import click

from mailgm.cli._judge import configured_services, handle_waiting_mail
from mailgm.cli._options import json_option, now_option, number_argument
from mailgm.cli._terminal import echo_escaped, echo_json, echo_listed, start_logging
from mailgm.host import outbox

_END_OF_TIME = datetime.max.replace(tzinfo=UTC)


@click.group("outbox", invoke_without_command=True)
@click.option("--all", "everything", is_flag=True, help="Sent and dropped mail too.")
@json_option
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
@number_argument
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
        echo_json({"paused": paused, "mails": [asdict(summary) for summary in summaries]})
        return
    if paused:
        echo_escaped(paused)
    for summary in summaries:
        _print_summary(summary)
    if not summaries:
        echo_escaped("There is no mail." if everything else "No mail is queued, refused or bounced.")


def _print_summary(summary: outbox.MailSummary) -> None:
    details = f"{summary.kind} to {summary.recipient}"
    if summary.game:
        details += f" in {summary.game}"
    echo_listed(summary.number, summary.written, summary.state.ljust(8), details, summary.why)
