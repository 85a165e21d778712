"""Dividing what is typed at `mailgm try` into letters and slash commands."""

from collections.abc import Callable, Iterator

from mailgm.language.commands import closes_press, read_command


def letters_and_commands(read_line: Callable[[bool], str | None]) -> Iterator[str]:
    """Yield each letter and each slash command. An empty line ends a letter, unless it is inside a block of text.

    `read_line` is told whether its line would begin a letter, and returns None when the input has ended.
    """
    lines: list[str] = []
    in_block = False
    while (line := read_line(not lines)) is not None:
        is_slash_command = line.startswith("/")
        belongs_to_letter = in_block or (line.strip() and not is_slash_command)
        if belongs_to_letter:
            lines.append(line)
            in_block = _is_in_block_after(line, in_block)
            continue
        if lines:
            yield "\n".join(lines)
            lines = []
        if is_slash_command:
            yield line.strip()
    if lines:
        yield "\n".join(lines)


def _is_in_block_after(line: str, was_in_block: bool) -> bool:
    """Say whether press, or another block of text, is open once this line has been read."""
    command = read_command(line)
    if not was_in_block:
        return command is not None and command.opens_block
    is_end = command is not None and command.name == "end"
    return not (is_end or closes_press(line))
