"""`mailgm forget`."""

from datetime import datetime
from pathlib import Path

import click

from mailgm.addresses import plain_address
from mailgm.cli._host import existing, say
from mailgm.cli._judge import now_option
from mailgm.host import HostError, forgetting
from mailgm.service import real_time


@click.command("forget")
@click.argument("address")
@click.option("--name", "more", multiple=True, help="Strike out this name too. It may be repeated.")
@click.option("--keep-name", is_flag=True, help="Leave their name on record in other people's text.")
@click.option("--yes", is_flag=True, help="Don't ask first.")
@now_option
@click.pass_obj
def command(
    config: Path, address: str, more: tuple[str, ...], keep_name: bool, yes: bool, now: datetime | None
) -> None:
    """Erase a person, and keep the games. This can't be undone."""
    if not (address := plain_address(address.strip()) or ""):
        raise click.BadParameter("give one bare address, like ann@example.org.", param_hint="ADDRESS")
    with existing(config) as services:
        found = forgetting.traces(services, address)
        own = "" if keep_name or found.why_name_stays else found.name
        names = [name.strip() for name in (own, *more) if name.strip()]
        _announce(address, found, names)
        if not (yes or _agreed()):
            raise HostError("Nothing was erased. --yes goes ahead without asking.")
        knew = forgetting.forget(services, address, names, now or real_time())
        forgetting.compact(services.database)
        forgetting.rewrite_site(services, now or real_time())
        if not knew:
            raise HostError(f"Nothing here mentions {address}.")
    say("Forgotten. Backups, and the mailbox itself, still hold what they did.")


def _announce(address: str, found: forgetting.Traces, names: list[str]) -> None:
    say(f"Letters from {address} to delete: {found.letters}. Mails to it: {found.mails}.")
    say(f"To strike out wherever it is written: {', '.join([address, *names])}.")
    if found.why_name_stays and found.name not in names:
        say(f'The name "{found.name}" stays in text, because {found.why_name_stays}. --name strikes it out anyway.')
    for seat in found.seats:
        say(f"They will resign as {seat}.")


def _agreed() -> bool:
    try:
        return click.confirm("Erase them for good?")
    except click.Abort:
        return False
