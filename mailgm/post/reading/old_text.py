"""Finding the lines of one part that the sender didn't newly write: quotations, signatures and footers."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from mailgm.post import added_lines
from mailgm.post.reading.answered_mail import AnsweredMail
from mailgm.post.reading.charsets import clean
from mailgm.post.reading.introductions import find_groupwise_introduction, find_introduction
from mailgm.post.reading.passages import PartText, Vocabulary
from mailgm.post.reading.phrases import FOOTER
from mailgm.post.reading.quotes import end_of_overflow, is_marked, next_text, unmarked

_LONGEST_FOOTER = 200
_MOST_OVERFLOW_LINES = 50


class OldTextKind(Enum):
    """Why some lines are not new text."""

    MARKED = auto()  # Lines with quote marks.
    OVERFLOW = auto()  # What seems to be the end of such a line, wrapped onto a line with no mark.
    ATTRIBUTION = auto()  # The announcement of a marked quotation, such as "Ann wrote:".
    EARLIER_MAIL = auto()  # The announcement of an unmarked quotation, which takes the rest of the part.
    WHOLE_COPY = auto()  # The judge's mail that is being answered, unannounced and unmarked.
    EXCERPT = auto()  # Some of that mail.
    SIGNATURE = auto()  # The line that starts a signature.
    FOOTER = auto()  # Such as "Sent from my iPhone".


@dataclass(frozen=True)
class OldText:
    """A run of lines that aren't new text. It stops before the line numbered `end`."""

    kind: OldTextKind
    end: int
    from_judge: bool = False
    new_words: str = ""
    """New text that shares a line with the old."""
    undated: bool = False
    """Whether it is a header block with no date, which a person may type but no mail program writes."""
    bare: bool = False
    """Whether it is an attribution with no date or address, which the sender may have typed."""


class OldTextFinder:
    """Holds one part's lines, as `exact_lines` and cleaned as `lines`, and says where old text starts in them."""

    def __init__(
        self,
        text: PartText,
        vocabulary: Vocabulary,
        answered: AnsweredMail | None,
        count_unquoted_line: Callable[[], None],
        longest_line: int,
    ) -> None:
        """Clean the part's lines. Each is cut to `longest_line` characters, which must be past every limit."""
        self.exact_lines = text.lines
        self.lines = [clean(line)[:longest_line] for line in text.lines]
        self.vocabulary = vocabulary
        self._hard_wrapped = text.hard_wrapped
        self._answered = answered
        self._count_unquoted_line = count_unquoted_line

    def old_text_at(self, at: int) -> OldText | None:
        """Return the old text that starts at this line, or None if the line is new. The line must not be blank."""
        lines = self.lines
        groupwise = find_groupwise_introduction(lines, at, self.vocabulary)
        if groupwise:
            self._count_unquoted_line()
            return OldText(OldTextKind.EARLIER_MAIL, groupwise.end, groupwise.names_judge)
        if is_marked(lines, at):
            end = at + 1
            while end < len(lines) and is_marked(lines, end):
                end += 1
            return OldText(OldTextKind.MARKED, end)

        self._count_unquoted_line()
        if added_lines.is_added(lines[at]):
            return OldText(OldTextKind.FOOTER, at + 1)
        if lines[at] == "--" and self._divides_a_list(at):
            return None
        if lines[at] in ("--", "-----BEGIN PGP SIGNATURE-----"):
            return OldText(OldTextKind.SIGNATURE, at + 1)
        return self._introduction_at(at) or self._overflow_at(at) or self._copy_at(at) or self._footer_at(at)

    def end_of_answered_mail(self, at: int) -> int | None:
        """Find where the judge's mail ends, if the whole of it comes next and is followed by a blank line."""
        at = next_text(self.lines, at)
        if self._answered is None or at == len(self.lines):
            return None
        copy = self._answered.copy_at(self.lines, at)
        if copy is None or not copy.is_whole:
            return None
        if copy.end < len(self.lines) and not self.lines[copy.end]:
            return copy.end
        return None

    def _divides_a_list(self, at: int) -> bool:
        """Say whether two dashes are no signature line: they have no space after them, and an instruction is next."""
        if self.exact_lines[at].strip("\t") != "--":
            return False
        for line in self.lines[at + 1 : at + 4]:
            if line:
                return self.vocabulary.opens_block(line) or self.vocabulary.is_instruction(line)
        return False

    def _introduction_at(self, at: int) -> OldText | None:
        found = find_introduction(self.lines, at, self.vocabulary)
        if found is None:
            return None
        kind = OldTextKind.ATTRIBUTION if found.marked else OldTextKind.EARLIER_MAIL
        new_words = found.new_words
        if _is_footer(new_words):
            new_words = self._typed_after_footer(new_words)
        return OldText(kind, found.end, found.names_judge, new_words, found.undated, found.bare)

    def _overflow_at(self, at: int) -> OldText | None:
        if not self._hard_wrapped or at == 0 or not is_marked(self.lines, at - 1):
            return None
        end = self._end_of_overflow(at)
        if end == at:
            return None
        return OldText(OldTextKind.OVERFLOW, end)

    def _end_of_overflow(self, at: int) -> int:
        """Find the overflow's end from the judge's own text if that is what is quoted, or else from line lengths."""
        lines = self.lines
        end_by_length = end_of_overflow(lines, at)
        quoted = unmarked(lines[at - 1])
        if self._answered is None or not quoted or not self._answered.holds(quoted):
            return end_by_length

        end = at
        last = min(len(lines), at + _MOST_OVERFLOW_LINES)
        while end < last and lines[end] and not is_marked(lines, end):
            quoted += " " + lines[end]
            if not self._answered.holds_in_one_line(quoted):
                break
            end += 1
        # A program that refills whole paragraphs also joins lines that the judge wrote separately.
        refilled = unmarked(" ".join(lines[at - 1 : end_by_length]))
        if self._answered.holds(refilled):
            return max(end, end_by_length)
        return end

    def _copy_at(self, at: int) -> OldText | None:
        if self._answered is None:
            return None
        copy = self._answered.copy_at(self.lines, at)
        if copy is None:
            return None
        kind = OldTextKind.WHOLE_COPY if copy.is_whole else OldTextKind.EXCERPT
        return OldText(kind, copy.end, from_judge=copy.from_top)

    def _footer_at(self, at: int) -> OldText | None:
        line = self.lines[at]
        if not _is_footer(line):
            return None
        return OldText(OldTextKind.FOOTER, at + 1, new_words=self._typed_after_footer(line))

    def _typed_after_footer(self, line: str) -> str:
        """Return any instruction typed straight after "Sent from my iPhone". A footer has four to eight words."""
        words = line.split()
        for footer_length in range(4, min(len(words), 9)):
            rest = " ".join(words[footer_length:])
            if self.vocabulary.is_instruction(rest):
                return rest
        return ""


def _is_footer(line: str) -> bool:
    return len(line) < _LONGEST_FOOTER and bool(FOOTER.match(line))
