"""A letter's new text, sorted into commands and runs of other lines."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from mailgm.club.commands import passwords, stray_press
from mailgm.language.commands import Command, mentions_password, read_command
from mailgm.limits import Limits
from mailgm.post.reading import Passage
from mailgm.rules.records import record

_PASSWORDS_TRIED = 3
_TURNING_POINTS = {"game", "signon", "create", "join", "become", "clear", "start", "process", "preview", "rollback"}
_TURNING_POINTS |= {"override", "place", "delete", "owner", "resign", "decoy"}
"""Orders on the two sides of one of these commands are read apart. Across any other, they are read as one list."""


@record("said")
class CommandItem:
    command: Command
    block: str | None = None
    closed: bool = True


@record("lines")
class LinesItem:
    """Orders and chat."""

    lines: tuple[str, ...]


Item = CommandItem | LinesItem


@dataclass(frozen=True)
class Script:
    items: tuple[Item, ...]
    """They hold no password, and so can be stored."""
    passwords: tuple[str, ...]

    def text(self) -> str:
        return "\n".join(_text(item) for item in self.items)


def opens_block(line: str) -> bool:
    command = read_command(line)
    return command is not None and command.opens_block


def closes_block(line: str) -> bool:
    command = read_command(line)
    return command is not None and command.name == "end"


def read_script(passages: Iterable[Passage], limits: Limits, is_command: Callable[[Command], bool] = bool) -> Script:
    items: list[CommandItem | list[str]] = []
    given: list[str] = []
    run: list[str] | None = None
    for passage in stray_press.without_stray_press(passages):
        command = read_command(passage.line) if len(passage.line) <= limits.line_length else None
        if command is None or not is_command(command) or (command.opens_block and passage.block is None):
            if run is None:
                items.append(run := [])
            run.append(_without_password(passage.line))
            continue
        if command.name == "signoff":
            break
        if command.name == "signon" and not command.secret:
            command = replace(command, line="SIGNON *****")  # Its one word may be the password.
        if command.secret:
            command = _sealed(command, given)
        block = passage.block if passage.closed else _trimmed(passage.block or "")
        items.append(CommandItem(command, block, passage.closed))
        run = None if command.name in _TURNING_POINTS else run
    kept = (LinesItem(tuple(item)) if isinstance(item, list) else item for item in items)
    return Script(tuple(item for item in kept if _text(item).strip()), tuple(dict.fromkeys(given))[:_PASSWORDS_TRIED])


def _sealed(command: Command, given: list[str]) -> Command:
    """A password that proves goes into `given`, and one to be set becomes its hash."""
    password = command.arguments[-1] or ""
    if command.name != "set_password":
        given += [password, *password.split()[:1]]  # In njudge, a variant's name may follow it.
        return replace(command, arguments=(*command.arguments[:-1], ""))
    given.append("")  # A blank shows that the letter held a password, and counts the hashes, which are slow to make.
    password = re.sub(r"(?i)^to ", "", password)
    return replace(command, arguments=(passwords.hashed(password) if given.count("") <= _PASSWORDS_TRIED else "",))


def _without_password(line: str) -> str:
    """A mistyped PASSWORD or SIGNON isn't a command, and must not be echoed as an error either."""
    if not mentions_password(line):
        return line
    return re.sub(r"(pass ?word|sign ?on).*", r"\1 *****", line, flags=re.IGNORECASE)


def _trimmed(block: str) -> str:
    """A block that wasn't closed may have run on over the lines that were meant to follow it."""
    kept = []
    for line in block.split("\n"):
        command = read_command(line[:200])
        if command and command.name == "signoff":
            break
        if not (command and command.secret):
            kept.append(line)
    return "\n".join(kept)


def _text(item: Item) -> str:
    if isinstance(item, LinesItem):
        return "\n".join(item.lines)
    return item.command.line if item.block is None else f"{item.command.line}\n{item.block}\nEND"
