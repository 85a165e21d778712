"""The conversation that `mailgm try` holds between the terminal and a scratch judge."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

import click

from mailgm.cli._terminal import echo_escaped, escape_controls
from mailgm.cli._try_input import letters_and_commands
from mailgm.club.games import automatic, compute
from mailgm.demo.loopback import GM
from mailgm.demo.scratch import SavedMail, ScratchJudge
from mailgm.language.commands import read_address
from mailgm.language.dates import read_span
from mailgm.language.orders.write import print_order
from mailgm.reports.times import write_moment
from mailgm.rules.variant import Variant
from mailgm.store.games import Game
from mailgm.store.mail import MailKind

_PLAYER = "you@example.org"
_GAME = "demo"
_NAMES = {_PLAYER: "You", GM: "The GM"}
_LONGEST_WAIT = timedelta(days=366)
_MOST_STEPS_TO_A_RUN = 12
"""Enough for every reminder, the deadline and the grace period."""
_HELP = """\
Type a letter, and an empty line sends it. HELP, as a letter, lists what the judge understands.
  /next          move the clock on until the phase runs
  /wait 2 days   move the clock on by that much
  /gm, /player   write as the gamesmaster, or as the player again
  /as ADDRESS    write as anyone else
  /help, /quit"""


class TrySession:
    """Reads letters and slash commands from standard input, and shows the mail that comes back."""

    def __init__(self, judge: ScratchJudge, is_typed: bool) -> None:
        self._judge = judge
        self._is_typed = is_typed
        self._writer = _PLAYER

    def start(self, variant: Variant, power: str) -> None:
        """Have the GM start a game, and show the player how it stands."""
        judge = self._judge
        judge.send(GM, f"CREATE {_GAME} {variant.id}\nSET EARLY RUNS ON\nSEAT {power} {_PLAYER}\nSTART WITH AUTO")
        mails = judge.send(GM, "YES", _NAMES[GM])
        notice = next(mail for mail in mails if mail.to == _PLAYER)
        click.echo("This is a real judge, in a scratch folder. No mail leaves this machine.\n")
        click.echo(judge.look(_GAME, lambda game: _introduction(game, power)))
        _show_files(notice)
        click.echo(f"\n{_HELP}")

    def run(self) -> None:
        """Send each letter and obey each slash command, until the input ends or says /quit."""
        for text in letters_and_commands(self._read_line):
            if not text.startswith("/"):
                self._send(text)
                continue
            word, _, rest = text.lower().partition(" ")
            if word in ("/quit", "/exit", "/q"):
                return
            try:
                self._obey(word, rest.strip())
            except ValueError as error:
                echo_escaped(str(error))
        if not self._is_typed and self._judge.look(_GAME, _has_orders_waiting):
            self._writer = _PLAYER
            self._run_phase(_GAME)

    def _read_line(self, is_first: bool) -> str | None:
        if not self._is_typed:
            line = sys.stdin.buffer.readline().decode("utf-8-sig", "replace")
            return line.rstrip("\r\n") if line else None
        prompt = f"{self._writer.partition('@')[0]}> "
        if is_first:
            click.echo()
        with suppress(EOFError):
            return input(prompt if is_first else "... ".rjust(len(prompt)))
        return None

    def _send(self, text: str) -> None:
        if not self._is_typed:
            click.secho(f"\n=== From {self._writer} ===", bold=True)
            echo_escaped(text)
        mails = self._judge.send(self._writer, text, _NAMES.get(self._writer, ""))
        self._show(mails)
        if self._is_typed and self._writer == _PLAYER and self._judge.look(_GAME, _has_orders_waiting):
            click.echo("\nThe phase runs when all your orders are in. /next runs it as they stand.")

    def _obey(self, word: str, rest: str) -> None:
        """Carry out a slash command. Raises ValueError."""
        if word == "/next":
            self._run_phase(self._judge.game_of(self._writer) or _GAME)
        elif word == "/wait":
            span = timedelta(seconds=read_span(rest or "1 day"))
            self._show(self._judge.skip_to(self._judge.now() + min(span, _LONGEST_WAIT)))
            self._show_time()
        elif word == "/gm":
            self._write_as(GM)
        elif word == "/player":
            self._write_as(_PLAYER)
        elif word == "/as":
            self._write_as(read_address(rest))
        elif word == "/help":
            click.echo(_HELP)
        else:
            raise ValueError(f"There is no {word}.\n{_HELP}")

    def _write_as(self, address: str) -> None:
        self._writer = address
        echo_escaped(f"You now write as {address}.")

    def _run_phase(self, name: str) -> None:
        """Move the clock on, from one thing that is due to the next, until the game has left its present phase."""
        judge = self._judge
        turn = judge.look(name, lambda game: game.turn)
        mails: list[SavedMail] = []
        for _ in range(_MOST_STEPS_TO_A_RUN):
            wake = judge.look(name, lambda game: _next_step(game, turn))
            if wake is None:
                break
            mails += judge.skip_to(max(wake, judge.now()) + timedelta(seconds=1))
        has_run = any(mail.kind == MailKind.RESULTS for mail in mails)
        if has_run:
            mails = [mail for mail in mails if mail.kind != MailKind.REMINDER]
        self._show_time()
        self._show(mails)
        if not has_run:
            click.echo("\nNo phase has run. Send some orders, or say STATUS to see how the game stands.")

    def _show_time(self) -> None:
        click.echo(f"\nIt is now {write_moment(self._judge.now().replace(second=0, microsecond=0), 'UTC')}.")

    def _show(self, mails: Sequence[SavedMail]) -> None:
        """Print the writer's own mail whole, and a line for each of anyone else's."""
        for mail in mails:
            if mail.to == self._writer:
                click.secho(f"\n=== To {mail.to}: {escape_controls(mail.message['Subject'])} ===", bold=True)
                echo_escaped(mail.text.rstrip())
                _show_files(mail)
        for mail in mails:
            if mail.to != self._writer:
                where = f", in {mail.html}" if mail.html else ""
                echo_escaped(f"(Also sent to {mail.to}: {mail.message['Subject']}{where})")


def _next_step(game: Game, turn: int | None) -> datetime | None:
    """Return when something is next due in this turn of the game, or None if the clock can't bring it to an end."""
    if game.turn != turn or game.practice or not game.in_play:
        return None
    return game.wake


def _has_orders_waiting(game: Game) -> bool:
    return game.in_play and any(seat.player and compute.has_orders(seat.sheet) for seat in game.seats)


def _introduction(game: Game, power: str) -> str:
    orders = automatic.orders_for_seat(game.variant, game.position, power, "example")
    examples = "".join(f"\n  {print_order(order, game.variant)}" for order in orders)
    return (
        f"You play {game.power_name(power)} in the game {game.name} ({game.variant.name}), against automatic players.\n"
        f"Write your orders for {game.phase_title} in your own words. For example:{examples}"
    )


def _show_files(mail: SavedMail) -> None:
    lines = [f"The map:       {picture}" for picture in mail.maps]
    if mail.html:
        lines.append(f"The HTML mail: {mail.html}")
    if lines:
        click.echo("\n" + "\n".join(lines))
