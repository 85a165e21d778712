"""A letter's new text, sorted into commands and runs of other lines, with its passwords taken out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from mailgm.club.commands import passwords, permissions, stray_press
from mailgm.club.commands.player import identity
from mailgm.club.commands.spec import CommandSpec
from mailgm.club.commands.table import COMMANDS
from mailgm.language.commands import Command, read_command
from mailgm.language.passwords import STRUCK, IsOrder, mentions_password, split_off_orders, without_passwords
from mailgm.limits import Limits
from mailgm.post.reading import Passage
from mailgm.rules.records import record

_PASSWORDS_TRIED = 3
_LONGEST_COMMAND_IN_BLOCK = 200


@record("said")
class CommandItem:
    """A command, with the block of text under it if it opens one."""

    command: Command
    block: str | None = None
    closed: bool = True
    """This is false for a block that has no END, and so runs on to the end of the letter."""
    offered: bool = False
    """It was guessed from the sender's own words, and is to be offered instead of obeyed."""

    @property
    def spec(self) -> CommandSpec:
        """The command's entry in the table."""
        return COMMANDS[self.command.name]


@record("lines")
class LinesItem:
    """A run of orders and chat."""

    lines: tuple[str, ...]


Item = CommandItem | LinesItem


@dataclass(frozen=True)
class Script:
    """What a letter says, in the order in which it is to be obeyed."""

    items: tuple[Item, ...]
    """They hold no password, and so can be stored."""
    passwords: tuple[str, ...]
    """Those offered as proof. An empty one stands for a password that the letter sets."""

    def text(self) -> str:
        """Write the items out again as a letter."""
        return "\n".join(_text(item) for item in self.items)


def commands_in(items: Iterable[Item]) -> list[CommandItem]:
    """Pick out the commands."""
    return [item for item in items if isinstance(item, CommandItem)]


def lines_in(items: Iterable[Item]) -> list[str]:
    """Pick out the lines that aren't commands."""
    lines: list[str] = []
    for item in items:
        if isinstance(item, LinesItem):
            lines.extend(item.lines)
    return lines


def opens_block(line: str) -> bool:
    """Say whether the line is a command that has text under it."""
    command = read_command(line)
    return command is not None and command.opens_block


def closes_block(line: str) -> bool:
    """Say whether the line is an END."""
    command = read_command(line)
    return command is not None and command.name == identity.end.name


def read_script(passages: Iterable[Passage], limits: Limits, is_order: IsOrder, free_text: bool = False) -> Script:
    """Sort a letter's passages into items, as far as its SIGNOFF.

    Set `free_text` for a player in a game judged by hand, where fewer lines count as commands.
    """
    found: list[CommandItem | list[str]] = []
    given_passwords: list[str] = []
    open_run: list[str] | None = None
    for passage in _orders_apart_from_passwords(stray_press.without_stray_press(passages), limits, is_order):
        command = _command_in(passage, limits, free_text)
        if command is None:
            if open_run is None:
                open_run = []
                found.append(open_run)
            open_run.append(passage.line)
            continue
        if command.name == identity.signoff.name:
            break
        command = _take_password(command, given_passwords)
        block = passage.block if passage.closed else _trim_unclosed(passage.block or "")
        item = CommandItem(command, block, passage.closed, passage.offered)
        found.append(item)
        if item.spec.divides_orders and not item.offered:
            open_run = None
    items = [LinesItem(tuple(without_passwords(each, is_order))) if isinstance(each, list) else each for each in found]
    not_blank = tuple(each for each in items if _text(each).strip())
    distinct_passwords = tuple(dict.fromkeys(given_passwords))
    return Script(not_blank, distinct_passwords[:_PASSWORDS_TRIED])


def _orders_apart_from_passwords(passages: Iterable[Passage], limits: Limits, is_order: IsOrder) -> Iterator[Passage]:
    """Give a line of its own to any orders after a PASSWORD or SIGNON, which would take them for the password."""
    for passage in passages:
        command = _command_in(passage, limits, free_text=False) if mentions_password(passage.line) else None
        if command is None or not command.secret or command.name == identity.set_password.name:
            yield passage
            continue
        proof, orders = split_off_orders(passage.line, is_order)
        yield Passage(proof)
        if orders:
            yield Passage(orders)


def _command_in(passage: Passage, limits: Limits, free_text: bool) -> Command | None:
    if passage.is_heading or len(passage.line) > limits.line_length:
        return None
    command = read_command(passage.line)
    if command is None:
        return None
    if command.opens_block and passage.block is None:
        return None
    if free_text and not permissions.counts_in_free_text(COMMANDS[command.name], command):
        return None
    return command


def _take_password(command: Command, given: list[str]) -> Command:
    """Return the command without its password. One offered as proof goes into `given`, and a new one is hashed."""
    if not command.secret:
        if command.name == identity.signon.name:
            return replace(command, line=f"SIGNON {STRUCK}")  # Its one word may be the password.
        return command
    password = command.arguments[-1] or ""
    if command.name != identity.set_password.name:
        given.append(password)
        given.extend(password.split()[:1])  # In njudge, a variant's name may follow the password.
        return replace(command, arguments=(*command.arguments[:-1], ""))
    # The blank shows that the letter held a password. It also counts the hashes, which are slow to make.
    given.append("")
    if given.count("") > _PASSWORDS_TRIED:
        return replace(command, arguments=("",))
    password = re.sub(r"(?i)^to ", "", password)
    return replace(command, arguments=(passwords.hashed(password),))


def _trim_unclosed(block: str) -> str:
    """Take any password or SIGNOFF out of a block that ran on over the lines that were meant to follow it."""
    kept = []
    for line in block.split("\n"):
        command = read_command(line[:_LONGEST_COMMAND_IN_BLOCK])
        if command and command.name == identity.signoff.name:
            break
        if not (command and command.secret):
            kept.append(line)
    return "\n".join(kept)


def _text(item: Item) -> str:
    if isinstance(item, LinesItem):
        return "\n".join(item.lines)
    if item.block is None:
        return item.command.line
    return f"{item.command.line}\n{item.block}\nEND"
