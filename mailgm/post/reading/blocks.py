"""Finding where a block of press or other exact text ends.

Anything may be written inside a closed block, even what looks like a quotation. But an END that is itself in earlier
mail closes nothing. If it did, a player who forgot their own END would publish the orders quoted below their press.
"""

from dataclasses import dataclass

from mailgm.post.reading.old_text import OldText, OldTextFinder, OldTextKind
from mailgm.post.reading.passages import Passage

_LOOK_AHEAD = 200


@dataclass(frozen=True)
class TextBlock:
    """A block with its opening line, and the number of the line at which to go on reading."""

    passage: Passage
    next_line: int
    doubtful: bool = False
    """Whether it has an END, but may have run on over something private to reach it."""


@dataclass
class _Search:
    """What the search for the closing line has met so far."""

    first_old_line: int | None = None  # The block stops here if it proves to be unclosed.
    end_of_old_text: int = 0  # Old text needn't be looked for again above this line.
    first_possible_end: int = 0  # An END above this line is in earlier mail.
    met_earlier_mail: bool = False
    met_text: bool = False
    doubtful: bool = False

    def meet(self, old: OldText, at: int, lines: list[str], opens_text: bool) -> None:
        if self.first_old_line is None:
            self.first_old_line = at
        self.end_of_old_text = old.end
        is_earlier_mail = old.kind is OldTextKind.EARLIER_MAIL
        if is_earlier_mail:
            self.met_earlier_mail = True
        # A header that opens the text, or has no date, is the writer's own imitation of one.
        is_imitation = is_earlier_mail and (old.undated or opens_text)
        if old.from_judge and not is_imitation:
            self.doubtful = True
            self.first_possible_end = len(lines) if is_earlier_mail else old.end
        elif old.kind is OldTextKind.MARKED or _is_between_marked_lines(old, lines):
            self.first_possible_end = old.end


def read_block(finder: OldTextFinder, opener: int) -> TextBlock:
    """Read the block that is opened by the line numbered `opener`."""
    lines = finder.lines
    search = _Search()
    for at in range(opener + 1, len(lines)):
        line = lines[at]
        if not line or at < search.first_possible_end:
            continue
        if at >= search.end_of_old_text:
            old = finder.old_text_at(at)
            if old:
                search.meet(old, at, lines, opens_text=at == opener + 1)
        if search.first_possible_end == len(lines):
            break
        if at >= search.first_possible_end and _closes_block(finder, at):
            passage = _passage(finder, opener, at, closed=not search.doubtful)
            return TextBlock(passage, at + 1, search.doubtful)
        if _opens_another_block(finder, at, opener, search):
            if search.first_old_line is not None:
                break
            search.doubtful = True
        search.met_text = True
    return _unclosed_block(finder, opener, search.first_old_line)


def _is_between_marked_lines(old: OldText, lines: list[str]) -> bool:
    return old.kind is OldTextKind.OVERFLOW and old.end < len(lines) and lines[old.end].startswith(">")


def _closes_block(finder: OldTextFinder, at: int) -> bool:
    """Say whether the line is an END. "end." is only the last word of a sentence if an ENDPRESS comes further down."""
    vocabulary = finder.vocabulary
    if not vocabulary.closes_block(finder.lines[at]):
        return False
    if finder.lines[at].rstrip(".!") not in ("end", "End"):
        return True
    for line in finder.lines[at + 1 : at + _LOOK_AHEAD]:
        if vocabulary.opens_block(line):
            break
        if vocabulary.closes_block(line):
            return line.rstrip(".!").lower() == "end"
    return True


def _opens_another_block(finder: OldTextFinder, at: int, opener: int, search: _Search) -> bool:
    """Say whether the line is meant to open a block, unlike "Article 5 of the treaty is void"."""
    line = finder.lines[at]
    if not finder.vocabulary.opens_block(line):
        return False
    if search.met_earlier_mail:
        return True
    if not search.met_text:
        return False
    words = line.split()
    opening_word = finder.lines[opener].split()[0]
    return len(words) <= 4 or words[0].isupper() or words[0].lower() == opening_word.lower()


def _unclosed_block(finder: OldTextFinder, opener: int, first_old_line: int | None) -> TextBlock:
    lines = finder.lines
    if first_old_line is None:
        stop = len(lines)
        padding = ""
    else:
        stop = first_old_line
        padding = "_"  # Outlook draws a rule of these above its quotation.
    end = stop
    while end > opener + 1 and not lines[end - 1].strip(padding):
        end -= 1
    return TextBlock(_passage(finder, opener, end, closed=False), stop)


def _passage(finder: OldTextFinder, opener: int, end: int, closed: bool) -> Passage:
    text = "\n".join(finder.exact_lines[opener + 1 : end])
    return Passage(finder.lines[opener], text, closed)
