"""Recognising the lines with which mail programs announce earlier mail. All lines here have been cleaned.

There are three usual forms: a divider ("----- Original Message -----"), a header block ("From: ... Sent: ...") and an
attribution ("On Monday, Ann wrote:"). A false alarm would hide orders, so each needs signs that players don't type.
"""

import re
from dataclasses import dataclass

from mailgm.post.reading.passages import Vocabulary
from mailgm.post.reading.phrases import DATE_LEAD, DIVIDER, FIELD_KINDS, WROTE
from mailgm.post.reading.quotes import is_next_text_marked, next_text

_LONGEST_LINE = 400
_LONGEST_BARE_DIVIDER = 60
_LONGEST_RUN_TOGETHER = 5000
_MOST_ATTRIBUTION_LINES = 4
_MOST_HEADER_LINES = 24
_MOST_LOTUS_LINES = 12
_DECORATION = "-—*_ "
_OUTLOOK_RULE = "_" * 32

_CLUE = re.compile(r"[:：@<]|\d{4}|\d[./]\d|[-—_=]{2}")
_CLOCK = re.compile(r"\d[:：]\d\d\b|\bkl\.? \d")
# Years of the games themselves, such as 1901 and 3001, are not dates of mail.
_DATE = re.compile(r"(?<!\d)(?:199\d|20\d\d|\d\d?[./]\d\d?[./]\d\d)(?!\d)")
_ADDRESS = re.compile(r"\w@\w")
_LABEL = re.compile(r"\*{0,2}([^\W\d_][\w -]{0,19}?)\*{0,2} ?[:：](?!//)")
_ONLY_IN_REPLIES = re.compile(r"\W*(?:sent|subject\W+(?:re|fwd?))\*{0,2}:", re.I)
# Gmail has written attributions with no verb, as in "2027-02-03 17:21 GMT+01:00 Ann" and "2027/2/3 Ann <ann@...>".
_DATE_FIRST = r"(?:20\d\d[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]20\d\d),? "
_TIME_AND_ZONE = r"\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)? (?:(?:GMT|UTC)(?:[-+−][\d:]+)?|[-+]\d\d:?\d\d),? "
_VERBLESS = re.compile(rf"{_DATE_FIRST}(?:{_TIME_AND_ZONE}(?P<name>\S+(?: \S+){{0,5}})|[^<>]{{0,60}}<\S+@\S+>:?)")
_FIRST_PERSON = re.compile(r"\b(?:i|we|ich|je|jeg|jag|ik)\b", re.I)


@dataclass(frozen=True)
class Introduction:
    """Lines that announce earlier mail. They stop before the line numbered `end`."""

    end: int
    marked: bool
    """Whether the earlier mail has quote marks. Without them, nothing shows where it ends."""
    names_judge: bool
    new_words: str = ""
    """New text that shares the first line."""
    undated: bool = False
    """Whether it is a header block with no date, which a person may type but no mail program writes."""
    bare: bool = False
    """Whether it is like "Germany wrote:", with no date or address, so that the sender may have typed it."""


@dataclass(frozen=True)
class _QuotedField:
    """One "Label: value" of a header block. `kind` is "" for a label in a language that isn't listed."""

    kind: str
    text: str


def find_introduction(lines: list[str], at: int, vocabulary: Vocabulary) -> Introduction | None:
    """Return the announcement of earlier mail that starts at this line, if one does."""
    divider = _divider(lines, at, vocabulary)
    if divider:
        return divider
    if not _CLUE.search(lines[at]):
        return None  # Most lines end here, and are spared the slower checks.
    return (
        _header_block(lines, at, vocabulary)
        or _attribution(lines, at, vocabulary)
        or _lotus_notes_header(lines, at, vocabulary)
        or _verbless_attribution(lines, at, vocabulary)
    )


def find_groupwise_introduction(lines: list[str], at: int, vocabulary: Vocabulary) -> Introduction | None:
    """Recognise `>>> Ann <ann@example.org> 1/4/2027 12:00 >>>`, which looks marked while the mail below it is not."""
    if not (lines[at].startswith(">>> ") and lines[at].endswith(">>>")):
        return None
    line = lines[at][:_LONGEST_LINE]
    if not _has_date_and_time(line) or is_next_text_marked(lines, at + 1):
        return None
    return Introduction(at + 1, marked=False, names_judge=_names_judge(line, vocabulary))


def _has_date_and_time(text: str) -> bool:
    return bool(_DATE.search(text) and _CLOCK.search(text))


def _names_judge(text: str, vocabulary: Vocabulary) -> bool:
    local_part, _, domain = vocabulary.judge.lower().partition("@")
    pattern = rf"(?<![\w.+-]){re.escape(local_part)}(?:\+[^@\s]{{0,200}})?@{re.escape(domain)}(?![\w-])"
    return bool(re.search(pattern, text.lower()))


def _divider(lines: list[str], at: int, vocabulary: Vocabulary) -> Introduction | None:
    line = lines[at]
    if len(line) >= _LONGEST_BARE_DIVIDER and "--" not in line:
        return None
    divider = DIVIDER.search(line[:_LONGEST_RUN_TOGETHER])
    if divider is None:
        return None
    new_words = line[: divider.start()].strip()
    names_judge = _names_judge(line, vocabulary)
    header = _header_under_divider(lines, at, vocabulary)
    if header is None:
        return Introduction(at + 1, is_next_text_marked(lines, at + 1), names_judge, new_words)
    return Introduction(header.end, header.marked, names_judge or header.names_judge, new_words)


def _header_under_divider(lines: list[str], at: int, vocabulary: Vocabulary) -> Introduction | None:
    below = next_text(lines, at + 1)
    if below == len(lines):
        return None
    header = _header_block(lines, below, vocabulary)
    if header:
        return header
    attribution = _attribution(lines, below, vocabulary)
    if attribution and attribution.names_judge:
        return attribution
    return None


def _lotus_notes_header(lines: list[str], at: int, vocabulary: Vocabulary) -> Introduction | None:
    """Recognise the sender and the time, with labels below them that have no colon."""
    top = " ".join(line[:_LONGEST_LINE] for line in lines[at : at + 2])
    if not _has_date_and_time(top) or vocabulary.is_instruction(lines[at]):
        return None
    first = lines[at][:_LONGEST_LINE]
    if not (_ADDRESS.search(first) or _CLOCK.search(first)):
        return None
    kinds = {FIELD_KINDS.get(line[:20].lower()) for line in lines[at + 1 : at + _MOST_LOTUS_LINES]}
    if "to" not in kinds or "subject" not in kinds:
        return None
    return Introduction(at + 1, marked=False, names_judge=_names_judge(top, vocabulary))


def _header_block(lines: list[str], at: int, vocabulary: Vocabulary) -> Introduction | None:
    fields, end = _read_quoted_fields(lines, at)
    if len(fields) < 2:
        return None
    kinds = {field.kind for field in fields}
    has_date = any(_has_date_and_time(field.text) for field in fields)
    if fields[0].kind:
        under_rule = at > 0 and lines[at - 1] == _OUTLOOK_RULE
        is_header = _is_mail_programs_header(fields, under_rule)
    else:
        # In a language that isn't listed, the shape has to do: an address first, and a date among three fields.
        starts_with_address = bool(_ADDRESS.search(fields[0].text))
        is_header = starts_with_address and has_date and len(fields) >= 3 and "from" not in kinds
    if not is_header:
        return None

    # Another person's mail may itself open with a quotation, and go on unmarked. The judge's never does.
    from_judge = any(field.kind == "from" and _names_judge(field.text, vocabulary) for field in fields)
    return Introduction(
        end,
        marked=from_judge and is_next_text_marked(lines, end),
        names_judge=_names_judge(" ".join(field.text for field in fields), vocabulary),
        undated=not has_date and "date" not in kinds,
    )


def _is_mail_programs_header(fields: list[_QuotedField], under_rule: bool) -> bool:
    """Tell a quoted header from a player's own "From: France / To: the GM", which has no address or time of day."""
    kinds = {field.kind for field in fields if field.kind}
    fewest_kinds = 2 if "from" in kinds else 3
    if len(kinds) < fewest_kinds:
        return False
    text = " ".join(field.text for field in fields)
    if _ADDRESS.search(text) or _CLOCK.search(text):
        return True
    if len(kinds) > 3 and _DATE.search(text):
        return True
    if under_rule and "subject" in kinds:
        return True
    return any(_ONLY_IN_REPLIES.match(field.text) for field in fields)


def _read_quoted_fields(lines: list[str], at: int) -> tuple[list[_QuotedField], int]:
    """Read the run of "Label: value" lines from `at`, and find its end. Values may be wrapped or double spaced."""
    fields: list[_QuotedField] = []
    end = at
    for number in range(at, min(at + _MOST_HEADER_LINES, len(lines))):
        line = lines[number][:_LONGEST_LINE]
        label = _LABEL.match(line)
        kind = FIELD_KINDS.get(label[1].lower(), "") if label else ""
        # A label that isn't listed counts only straight after another field.
        if label and (kind or number == end):
            if fields and not fields[0].kind and not _ADDRESS.search(fields[0].text):
                break
            fields.append(_QuotedField(kind, " ".join([*lines[end:number], line])))
            end = number + 1
        elif not fields or number - end >= 2 or line.startswith(">"):
            break
    return fields, end


def _attribution(lines: list[str], at: int, vocabulary: Vocabulary) -> Introduction | None:
    first = lines[at]
    if len(first) > _LONGEST_LINE:
        return None
    may_be_wrapped = _DATE.search(first) or _ADDRESS.search(first) or DATE_LEAD.match(first) or first.endswith("<")
    most_lines = _MOST_ATTRIBUTION_LINES if may_be_wrapped else 1
    text = ""
    for number in range(at, min(at + most_lines, len(lines))):
        line = lines[number]
        if text and not _continues_attribution(text, line):
            return None
        text = f"{text} {line[:_LONGEST_LINE]}".lstrip()
        end = number + 1
        if _reads_as_attribution(text, lines, end):
            return _unless_an_instruction(lines, at, end, _names_judge(text, vocabulary), vocabulary)
    return None


def _verbless_attribution(lines: list[str], at: int, vocabulary: Vocabulary) -> Introduction | None:
    """Recognise a date and a sender alone. At the very top, with no address, they are the letter's own heading."""
    line = lines[at][:_LONGEST_LINE]
    found = _VERBLESS.fullmatch(line)
    if found is None or vocabulary.is_instruction(found["name"] or ""):
        return None
    marked = is_next_text_marked(lines, at + 1)
    if not (marked or _ADDRESS.search(line) or at > next_text(lines, 0)):
        return None
    return Introduction(at + 1, marked, _names_judge(line, vocabulary))


def _continues_attribution(above: str, line: str) -> bool:
    if not line or DATE_LEAD.match(line):
        return False
    if line.startswith(">") and line != ">:":  # The second is the wrapped end of an address in angle brackets.
        return False
    # An attribution has one date, and it comes before the address.
    return not (_DATE.search(line) and (_DATE.search(above) or _ADDRESS.search(above)))


def _reads_as_attribution(text: str, lines: list[str], end: int) -> bool:
    text = text.strip(_DECORATION)
    has_colon = text.endswith((":", "："))
    has_time = bool(_CLOCK.search(text))
    has_date = has_time or bool(_DATE.search(text))
    if not (has_colon or has_date):
        return False
    has_address = bool(_ADDRESS.search(text))
    verb = WROTE.search(text)

    if verb is None:
        if not has_colon:
            return False
        ends_with_address = text[:-1].rstrip().endswith(">")
        if has_date and has_address and (ends_with_address or has_time):
            return True
        return (has_date or has_address) and is_next_text_marked(lines, end)

    if not has_colon:
        after_verb = text[verb.end() :]
        if after_verb and not after_verb.lstrip().startswith(":"):
            return False
        return has_address or (has_time and bool(DATE_LEAD.match(text)))

    if has_address or is_next_text_marked(lines, end):
        return True
    if _FIRST_PERSON.search(text):
        return False  # "Here is what I wrote:" brings in the writer's own words.
    return has_date or len(text.split()) <= 5 or text.startswith("On ")


def _unless_an_instruction(
    lines: list[str], at: int, end: int, names_judge: bool, vocabulary: Vocabulary
) -> Introduction | None:
    """Accept these lines as an attribution, but keep any instruction that is, or that begins, the first of them."""
    first = lines[at]
    lead = DATE_LEAD.search(first)
    new_words = ""
    if lead:
        before = first[: lead.start()].strip(_DECORATION)
        if before and vocabulary.is_instruction(before):
            new_words = before
    else:
        is_doubtful = end > at + 1 or not WROTE.search(first)
        if is_doubtful and vocabulary.is_instruction(first):
            return None
    bare = end == at + 1 and not any(sign.search(first) for sign in (_DATE, _CLOCK, _ADDRESS, DATE_LEAD))
    return Introduction(end, is_next_text_marked(lines, end), names_judge, new_words, bare=bare)
