"""Press that is written with no block, as in "To France: shall we talk?". It is offered, and never read as orders."""

import re
from collections.abc import Callable

from mailgm.club.commands.table import COMMANDS
from mailgm.language import everyday
from mailgm.language.commands import closes_press, read_command
from mailgm.language.passwords import without_passwords
from mailgm.post.reading import Passage

_ADDRESSED = re.compile(
    r"(?:(?P<colour>white|gr[ae]y|black|anonymous) )?"
    r"(?:(?:(?:send|pass|forward)(?: this| a| the following)? )?(?:(?:press|message|note|letter)(?: on)? )?to"
    r"|(?:press|message|note) for|tell|press) (?P<names>.+)",
    re.I,
)
_EVERYONE = re.compile(r"all|every(?:one|body)|all (?:the )?(?:players|powers)|the (?:table|board)", re.I)
_RELEASE = re.compile(r"(?:(?:my|some|here is my|here's my) )press(?: release)?|press for (?:the zine|this turn)", re.I)
_DATELINED = re.compile(r"(?i:press)(?: [-–—]+)? (?P<dateline>[A-Z][A-Z .'-]+)")
_DASH = re.compile(r"^(press|broadcast) [-–—]+ ", re.I)
_LONGEST_HEAD = 100
_SHORTEST_WRAPPED_LINE = 60
_MOST_LINES = 200

Test = Callable[[str], bool]


def gather(passages: list[Passage], names_readers: Test, is_order: Test) -> list[Passage]:
    """Turn each such piece of press into an offered block, with the lines below it that continue its text."""
    gathered: list[Passage] = []
    at = 0
    while at < len(passages):
        passage = passages[at]
        at += 1
        found = _find_press(passage.line, names_readers) if passage.block is None else None
        if found is None:
            gathered.append(passage)
            continue
        before, opener, first_line = found
        below = passages[at : at + _MOST_LINES]
        length = _length_to_endpress(below, names_readers)
        is_closed = length is not None
        if length is None:
            length = _length_of_paragraph(passage.line, below, names_readers, is_order)
        lines = [first_line, *(each.line for each in below[:length])]
        text = "\n".join(without_passwords(lines)).strip()
        if not text:
            gathered.append(passage)
            continue
        if before:
            gathered.append(Passage(before))
        gathered.append(Passage(opener, text, offered=True))
        at += length + is_closed
    return gathered


def _find_press(line: str, names_readers: Test) -> tuple[str, str, str] | None:
    """Cut a line into what comes before any press, the command that should have opened it, and its text."""
    line = _DASH.sub(r"\1: ", line)
    if ":" not in line:
        return None
    sentences = everyday.sentences(line)
    for number, sentence in enumerate(sentences):
        head, colon, _ = sentence.partition(":")
        if not colon or len(head) > _LONGEST_HEAD:
            continue
        text = " ".join(sentences[number:])[len(head) + 1 :].strip()
        head = everyday.without_politeness(head)
        before = " ".join(sentences[:number])
        opener = _opener(head, names_readers)
        if opener == "PRESS":
            # "Press: to France: ..." is private, and must not be offered for print.
            second_head, colon, rest = text.partition(":")
            private = _opener(second_head[:_LONGEST_HEAD], names_readers) if colon else None
            if private:
                return before, private, rest.strip()
        if opener:
            return before, opener, text
        datelined = _DATELINED.fullmatch(head)
        if datelined and not head.upper().startswith("PRESS ON"):
            return before, "PRESS", f"{datelined['dateline']}: {text}"
    return None


def _opener(head: str, names_readers: Test) -> str | None:
    """Write the line that opens the block that these words before a colon ask for, if they ask for one."""
    addressed = _ADDRESSED.fullmatch(head)
    if addressed:
        colour = (addressed["colour"] or "").upper()
        if _EVERYONE.fullmatch(addressed["names"]):
            return f"{colour} BROADCAST".strip()
        if names_readers(addressed["names"]):
            return f"{colour} PRESS TO {addressed['names']}".strip()
    if head.upper() == "PRESS" or _RELEASE.fullmatch(head):
        return "PRESS"
    command = read_command(head)
    if command and COMMANDS[command.name].sends_text:
        return head
    return None


def _length_to_endpress(below: list[Passage], names_readers: Test) -> int | None:
    """Count the lines down to an END that closes nothing else, if there is one."""
    for number, passage in enumerate(below):
        if passage.block is not None or _find_press(passage.line, names_readers):
            return None
        if closes_press(passage.line) or passage.line == "END":
            return number
    return None


def _length_of_paragraph(first_line: str, below: list[Passage], names_readers: Test, is_order: Test) -> int:
    """Count the lines that continue the text. An order ends it, unless the text has led up to that order."""
    above = first_line
    is_introduced = False
    has_text = not first_line.endswith(":")
    for number, passage in enumerate(below):
        line = passage.line
        if not line and not has_text:
            continue
        if not line or passage.block is not None or read_command(line) or _find_press(line, names_readers):
            return number
        is_introduced = is_introduced or above.endswith((":", ","))
        was_wrapped = len(above) >= _SHORTEST_WRAPPED_LINE and not above.endswith((".", "!", "?"))
        if not (is_introduced or was_wrapped) and _is_bare_order(line, is_order):
            return number
        above = line
        has_text = True
    return len(below)


def _is_bare_order(line: str, is_order: Test) -> bool:
    """Say whether the line is an order of the writer's own, unlike "and you play A Mun-Bur"."""
    return is_order(line) and not re.search(r"\?|\b(?:you|your|we|i|if|will|would)\b", line, re.I)
