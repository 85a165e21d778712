"""`mailgm forget`: erasing a person."""

from datetime import datetime
from pathlib import Path

import click

from mailgm.addresses import plain_address
from mailgm.cli._judge import configured_services
from mailgm.cli._options import now_option
from mailgm.cli._terminal import echo_escaped
from mailgm.host import HostError, erasing, forgetting
from mailgm.service import real_time


@click.command("forget")
@click.argument("typed_address", metavar="ADDRESS")
@click.option("--name", "more_names", multiple=True, help="Strike out this name too. It may be repeated.")
@click.option("--keep-name", is_flag=True, help="Leave their name on record in other people's text.")
@click.option("--yes", is_flag=True, help="Don't ask first.")
@now_option
@click.pass_obj
def command(
    config_path: Path, typed_address: str, more_names: tuple[str, ...], keep_name: bool, yes: bool, now: datetime | None
) -> None:
    """Erase a person, and keep the games. This can't be undone."""
    address = plain_address(typed_address.strip())
    if not address:
        raise click.BadParameter("give one bare address, like ann@example.org.", param_hint="ADDRESS")
    with configured_services(config_path, create_database=False) as services:
        found = forgetting.find_personal_data(services, address)
        names = list(more_names)
        if not (keep_name or found.why_name_stays):
            names.insert(0, found.name)
        names = [name.strip() for name in names if name.strip()]

        _print_plan(address, found, names)
        if not (yes or _host_agrees()):
            raise HostError("Nothing was erased. --yes goes ahead without asking.")

        was_known = forgetting.forget(services, address, names, now or real_time())
        erasing.compact(services.database)
        forgetting.rewrite_site(services, now or real_time())
        if not was_known:
            raise HostError(f"Nothing here mentions {address}.")
    click.echo("Forgotten. Backups, and the mailbox itself, still hold what they did.")


def _print_plan(address: str, found: forgetting.PersonalData, names: list[str]) -> None:
    echo_escaped(f"Letters from {address} to delete: {found.letters_from}. Mails to it: {found.mails_to}.")
    echo_escaped(f"To strike out wherever it is written: {', '.join([address, *names])}.")
    if found.why_name_stays and found.name not in names:
        echo_escaped(
            f'The name "{found.name}" stays in text, because {found.why_name_stays}. --name strikes it out anyway.'
        )
    for seat in found.seats:
        echo_escaped(f"They will resign as {seat}.")


def _host_agrees() -> bool:
    try:
        return click.confirm("Erase them for good?")
    except click.Abort:
        return False
