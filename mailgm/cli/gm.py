"""`mailgm gm`: giving a GM's commands from the shell."""

import logging
import sys
from datetime import datetime
from pathlib import Path

import click

from mailgm.cli._judge import configured_services, handle_waiting_mail
from mailgm.cli._options import now_option
from mailgm.cli._terminal import echo_escaped, start_logging
from mailgm.club.context import Services
from mailgm.host import gm_letters
from mailgm.host.gm_letters import GmLetter
from mailgm.service import real_time


@click.command("gm", context_settings={"ignore_unknown_options": True})
@now_option
@click.option("--game", "games", multiple=True, metavar="GAME", help="The game that it is for. May be repeated.")
@click.option("--all-games", is_flag=True, help="Give it in every game that can take it.")
@click.option("--as", "sender", metavar="ADDRESS", help="Which GM gives it. If left out: the game's, or the first.")
@click.option("--yes", is_flag=True, help="Say YES if the judge asks to have the command confirmed.")
@click.argument("words", nargs=-1)
@click.pass_obj
def command(
    config_path: Path,
    now: datetime | None,
    games: tuple[str, ...],
    all_games: bool,
    sender: str | None,
    yes: bool,
    words: tuple[str, ...],
) -> None:
    """Give any GM's command as if by letter, and print the receipt: mailgm gm --all-games PAUSE

    With no words, the letter's text is read from standard input. The exit status is 1 if any of it wasn't done.
    """
    start_logging(logging.WARNING)
    if games and all_games:
        raise click.UsageError("Give --game or --all-games, and not both.")
    if any(word.startswith("--") for word in words):
        raise click.UsageError("There is no such option. Words that begin with -- can go on standard input.")
    text = " ".join(words) if words else _standard_input()
    if not text.strip():
        raise click.UsageError("Give a command, as in: mailgm gm --all-games PAUSE")

    all_done = True
    with configured_services(config_path) as services:
        names = gm_letters.games_for(services, text) if all_games else list(dict.fromkeys(games))
        if all_games and not names:
            raise click.ClickException("No game is in a state to take that command.")
        for letter in gm_letters.letters(services, text, names, sender and sender.lower(), now or real_time()):
            all_done &= _give(services, letter, now, yes)
        handle_waiting_mail(services, now)
    if not all_done:
        sys.exit(1)


def _give(services: Services, letter: GmLetter, now: datetime | None, says_yes: bool) -> bool:
    """Hand the judge one letter, print its answers, and say whether all of the letter was done."""
    answer = gm_letters.give(services, letter, now or real_time())
    echo_escaped(answer.text)
    if answer.confirm_id and says_yes:
        confirmation = GmLetter(letter.sender, "YES")
        answer = gm_letters.give(services, confirmation, now or real_time(), answer.confirm_id)
        echo_escaped(answer.text)
    if answer.confirm_id:
        click.echo("It waits for a YES. Reply to that mail, or give the command with --yes.", err=True)
    return answer.is_done


def _standard_input() -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise click.ClickException("Standard input isn't UTF-8.") from None
