"""Collecting a letter's newly written lines, and warning of anything passed over that could matter."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from mailgm.limits import Limits
from mailgm.post.reading.answered_mail import AnsweredMail
from mailgm.post.reading.blocks import read_block
from mailgm.post.reading.mime import too_many_lines
from mailgm.post.reading.old_text import OldText, OldTextFinder, OldTextKind
from mailgm.post.reading.passages import PartText, Passage, Unreadable, Vocabulary
from mailgm.post.reading.quotes import unmarked

_BLANK = Passage("")
_MOST_LINES_CHECKED = 300
_MOST_BLANKS_IN_A_ROW = 10
_MOST_LINES_ADOPTING = 8
_SHORTEST_RULE = 20
_POINTS_DOWN = re.compile(r"\b(?:below|bottom)\b", re.I)
_UNDER_SIGNATURE = (
    "There seem to be orders or commands under your signature line (--), where I stop reading. "
    "If you meant them, send them again above it."
)
_IN_QUOTATION = (
    "There seem to be orders or commands in text that is quoted, forwarded or indented, which I never obey. "
    "If you meant them, type them at the top of a new letter."
)
_QUOTED_TWICE = re.compile(r"[>＞|] ?[>＞|]")
_DOUBTFUL_BLOCK = (
    "A block of text has the start of another block, or mail from the judge, before its END. "
    "I took it as not closed, in case an END is missing."
)


class NewTextCollector:
    """Takes the parts of one letter in turn, and gathers its new text in `passages` and any warnings in `notes`.

    Instructions that it passes over, although the sender may have typed them, go in `doubtful`.
    """

    def __init__(self, limits: Limits, vocabulary: Vocabulary) -> None:
        self.passages: list[Passage] = []
        self.notes: list[str] = []
        self.doubtful: list[str] = []
        self.new_lines = 0
        self.met_earlier_mail = False
        self._limits = limits
        self._vocabulary = vocabulary
        self._answered: AnsweredMail | None = None
        if vocabulary.answered:
            self._answered = AnsweredMail(vocabulary.answered, vocabulary.is_instruction)
        self._quoted_lines: list[str] = []
        self._lines_doubted = 0
        self._all_lines = 0
        self._unquoted_lines = 0
        self._new_characters = 0

    def count_all_lines(self, lines: int) -> None:
        """Count a part's lines towards the limit, before any time is spent on them."""
        self._all_lines += lines
        if self._all_lines > self._limits.message_lines:
            raise too_many_lines(self._limits)

    def add_part(self, text: PartText) -> bool:
        """Collect the new text of one part. Returns whether the part ended inside unmarked earlier mail."""
        longest_line = max(self._limits.line_length, self._limits.press_length) + 1
        finder = OldTextFinder(text, self._vocabulary, self._answered, self._count_unquoted_line, longest_line)
        lines = finder.lines
        in_signature = False
        signature: list[str] = []
        quoted: list[int] = []
        under_attribution = False
        in_earlier_mail = False
        at = 0
        while at < len(lines):
            if not lines[at]:
                if not in_signature:
                    self._keep_blank_line()
                at += 1
                continue

            old = finder.old_text_at(at)
            if old is None:
                if in_signature:
                    signature.append(lines[at])
                    at += 1
                else:
                    at = self._keep_line_or_block(finder, at)
                    under_attribution = False
                continue

            if old.new_words and not in_signature:
                self._keep(Passage(old.new_words))
            if old.kind is OldTextKind.SIGNATURE:
                in_signature = True
            # With no "Ann wrote:" above it, an HTML quotation may be only the sender's way of indenting orders.
            if at in text.perhaps_indented and not under_attribution:
                self._warn_of_instructions(self._not_the_judges(lines[at : old.end]), _IN_QUOTATION)
            if old.kind is not OldTextKind.MARKED:
                under_attribution = old.kind is OldTextKind.ATTRIBUTION
            end = self._pass_over(finder, at, old)
            if old.bare:
                self._doubt(self._not_the_judges(lines[old.end : end]))
            quoted += _quoted_lines_of(old, at, end)
            at = end
            in_earlier_mail = old.kind is OldTextKind.EARLIER_MAIL and at == len(lines)
        self._warn_of_instructions(signature, _UNDER_SIGNATURE)
        self._doubt(signature)
        self._doubt(self._typed_into_quotation(lines, quoted, text.recoloured))
        return in_earlier_mail

    def add_earlier_mail(self, text: PartText) -> None:
        """Pass over a part that belongs wholly to earlier mail."""
        self._warn_of_instructions(self._not_the_judges(text.lines), _IN_QUOTATION)

    def finish(self) -> None:
        """End the letter. If nothing in it was new, the sender may have typed their orders inside the quotation."""
        if not self.new_lines:
            self._warn_of_instructions(self._quoted_lines, _IN_QUOTATION)
        elif self._quoted_lines and self._adopts_quotation():
            self._doubt(self._not_the_judges(self._quoted_lines))

    def _adopts_quotation(self) -> bool:
        """Say whether the new text is a few lines that give no instruction, and point to the quotation instead."""
        adopts = self._vocabulary.adopts_quotation
        if adopts is None or self.new_lines > _MOST_LINES_ADOPTING:
            return False
        lines = [passage.line for passage in self.passages if passage.line]
        return any(map(adopts, lines)) and not any(map(self._vocabulary.is_instruction, lines))

    def _count_unquoted_line(self) -> None:
        # Unquoted lines are slow to examine, so even press and signatures can't have them without end.
        self._unquoted_lines += 1
        most = self._limits.command_lines + self._limits.press_length
        if self._unquoted_lines > most:
            raise Unreadable(f"Your letter has more than the limit of {most:,} unquoted lines, press included.")

    def _keep_blank_line(self) -> None:
        latest = self.passages[-_MOST_BLANKS_IN_A_ROW:]
        if latest.count(_BLANK) < _MOST_BLANKS_IN_A_ROW:
            self.passages.append(_BLANK)

    def _keep_line_or_block(self, finder: OldTextFinder, at: int) -> int:
        """Keep a new line, with its block if it opens one. Returns the number of the next line to read."""
        line = finder.lines[at]
        if not self._vocabulary.opens_block(line):
            self._keep(Passage(line))
            return at + 1
        block = read_block(finder, at)
        self._keep(block.passage)
        if block.doubtful:
            self.notes.append(_DOUBTFUL_BLOCK)
        return block.next_line

    def _keep(self, passage: Passage) -> None:
        limits = self._limits
        self.new_lines += 1
        if self.new_lines > limits.command_lines:
            raise Unreadable(
                f"Your letter has more than the limit of {limits.command_lines:,} lines, "
                "not counting press and quoted text."
            )
        # A line that is too long will be refused by itself, unread, so it doesn't count against the others.
        if len(passage.line) <= limits.line_length:
            self._new_characters += len(passage.line)
        if self._new_characters > limits.command_characters:
            raise Unreadable(
                f"Your letter has more than the limit of {limits.command_characters:,} characters, "
                "not counting press and quoted text."
            )
        self.passages.append(passage)

    def _pass_over(self, finder: OldTextFinder, at: int, old: OldText) -> int:
        """Skip old text, with a warning if it may hold new orders. Returns the number of the next line to read."""
        if old.kind in (OldTextKind.ATTRIBUTION, OldTextKind.EARLIER_MAIL):
            self.met_earlier_mail = True
            self._drop_rule_above()
        if old.kind in (OldTextKind.ATTRIBUTION, OldTextKind.SIGNATURE, OldTextKind.FOOTER):
            return old.end

        start = at
        end = old.end
        if old.kind is OldTextKind.EARLIER_MAIL:
            start = old.end
            end = self._end_of_earlier_mail(finder, start)
        lines = finder.lines[start:end]
        room = _MOST_LINES_CHECKED - len(self._quoted_lines)
        self._quoted_lines += islice(filter(None, lines), room)

        # The judge's own mail is full of orders. Unless we have its text, we can't tell whether any were added to it.
        can_tell = self._answered is not None or not old.from_judge
        if old.kind is OldTextKind.EXCERPT:
            self._warn_of_instructions(lines, _IN_QUOTATION)
        elif old.kind is not OldTextKind.MARKED and can_tell:
            self._warn_of_instructions(self._not_the_judges(lines), _IN_QUOTATION)
        return end

    def _end_of_earlier_mail(self, finder: OldTextFinder, start: int) -> int:
        """Find where unmarked mail ends. It takes the rest of the part, unless it is known and a reply may follow."""
        if self._may_reply_below():
            end = finder.end_of_answered_mail(start)
            if end is not None:
                return end
        return len(finder.lines)

    def _may_reply_below(self) -> bool:
        # Someone who has written above the quotation, and doesn't point down, has had their say.
        if not self.new_lines:
            return True
        return any(_POINTS_DOWN.search(passage.line[:200]) for passage in self.passages[-20:])

    def _drop_rule_above(self) -> None:
        """Take back the line that Outlook draws above a header block, which was kept before the block was seen."""
        for back, passage in enumerate(reversed(self.passages[-3:]), start=1):
            if not passage.line:
                continue
            if len(passage.line) >= _SHORTEST_RULE and not passage.line.strip("-_"):
                del self.passages[-back]
                self.new_lines -= 1
            return

    def _not_the_judges(self, lines: list[str]) -> Iterator[str]:
        """Yield the lines that aren't in the judge's mail that is being answered."""
        for line in filter(None, lines):
            if self._answered is None or not self._answered.holds(line):
                yield line

    def _typed_into_quotation(self, lines: list[str], quoted: list[int], recoloured: frozenset[int]) -> Iterator[str]:
        """Yield the quoted lines that the sender seems to have added or changed.

        A line that isn't in the judge's mail is a sign of that only if it is the judge's mail that is being quoted.
        """
        numbers = [at for at in quoted if unmarked(lines[at]) and not _QUOTED_TWICE.match(lines[at])]
        if len(numbers) > 2 * _MOST_LINES_CHECKED:
            del numbers[_MOST_LINES_CHECKED:-_MOST_LINES_CHECKED]
        answered = self._answered
        quotes_judge = answered is not None and answered.is_quoted_in([unmarked(lines[at]) for at in numbers])
        for at in numbers:
            line = lines[at][: self._limits.line_length + 1]
            if answered and answered.holds(line):
                continue
            if quotes_judge or at in recoloured or (answered and answered.has_line_continued_by(line)):
                yield line

    def _doubt(self, lines: Iterable[str]) -> None:
        """Keep the instructions among these lines, to be offered."""
        texts = filter(None, map(unmarked, lines))
        for text in islice(texts, _MOST_LINES_CHECKED - self._lines_doubted):
            self._lines_doubted += 1
            if self._vocabulary.is_instruction(text) and text not in self.doubtful:
                self.doubtful.append(text)

    def _warn_of_instructions(self, lines: Iterable[str], note: str) -> None:
        if note in self.notes:
            return
        texts = filter(None, map(unmarked, lines))
        for text in islice(texts, _MOST_LINES_CHECKED):
            if self._vocabulary.opens_block(text) or self._vocabulary.is_instruction(text):
                self.notes.append(note)
                return


def _quoted_lines_of(old: OldText, start: int, end: int) -> range:
    """Give the numbers of the lines of this old text that come from earlier mail, without their announcement."""
    if old.kind is OldTextKind.EARLIER_MAIL:
        return range(old.end, end)
    if old.kind in (OldTextKind.MARKED, OldTextKind.WHOLE_COPY, OldTextKind.EXCERPT):
        return range(start, end)
    return range(0)
