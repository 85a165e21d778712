"""Reading a letter's body: each chosen part becomes lines, and the newly written ones are kept."""

import re
from collections.abc import Callable
from dataclasses import replace

from mailgm.limits import Limits
from mailgm.post.reading.charsets import count_lines, split_lines
from mailgm.post.reading.choosing import choose_parts, is_attached_mail, is_text
from mailgm.post.reading.fields import as_sent, readable
from mailgm.post.reading.flowed import unflow
from mailgm.post.reading.html import render
from mailgm.post.reading.mime import MimePart, read_parts
from mailgm.post.reading.new_text import NewTextCollector
from mailgm.post.reading.passages import Body, PartText, Unreadable, Vocabulary

_WEB_PAGE = re.compile(r"\s*+<(?:html[\s>]|!doctype html)", re.I)
_ENRICHED_MARKUP = re.compile(r"<(<)|<param>[^<]*+</param>|</?[\w-]{1,60}>|\r?\n(?=\r?\n)", re.I)
_NEEDS_NO_NOTE = re.compile(r"signature|vcard|pgp-keys|applefile")
_FORWARD_SUBJECT = re.compile(r"\[?(?:fwd?|wg|tr|rv|enc|vb|doorst) ?:", re.I)
# Nobody types these. They come of bytes that are damaged, or not in the charset that the letter names: "Ã©" and "â€"
# are how UTF-8's accents and dashes look under a Western label.
_UNDECODED = re.compile("[\ufffd\x80-\x84\x86-\x9f]|[ÂÃ][\xa1-\xbf]|â€")
_SOFT_LINE_END = re.compile(r" \r?\n>* ?")
_MOST_BYTES_COMPARED = 300_000

_DAMAGED = "Some characters in your letter couldn't be decoded. Please check how I read it."
_CUT_SHORT = "Your letter's HTML is so long or so intricate that I read only the start. Plain text always works."
_ATTACHED_MAIL = "I didn't read the attached mail, since forwarded mail is never obeyed."
_UNREAD_FILE = "I didn't read an attached file. I read plain text (.txt), but not PDF, Word or other documents."
UNREAD_PICTURE = "I can't read pictures. If one shows orders, please type them."
_ENCRYPTED = "I can't read encrypted mail."


def read_body(raw: bytes, limits: Limits, vocabulary: Vocabulary) -> Body:
    """Find the text that the sender newly wrote. Raises `Unreadable` past a limit, and nothing else."""
    if len(raw) > limits.message_bytes:
        raise too_large(limits)
    letter = read_parts(as_sent(raw), limits)
    is_forward = bool(_FORWARD_SUBJECT.match(readable(letter.fields.first("subject"), 20)))
    vocabulary = replace(vocabulary, is_instruction=_rationed(vocabulary.is_instruction, limits))
    collector = NewTextCollector(limits, vocabulary)

    skipped: list[MimePart] = []
    ended_in_earlier_mail = False
    follows_skipped_part = False
    for part in choose_parts(letter, vocabulary, limits):
        if not is_text(part):
            skipped.append(part)
            follows_skipped_part = True
            continue
        if part.is_attachment():
            # A forwarded letter brings its own attachments along.
            is_earlier_mail = is_forward and collector.met_earlier_mail
        else:
            # Apple's programs cut the text in two at each picture, even in the middle of a quotation.
            is_earlier_mail = ended_in_earlier_mail and follows_skipped_part
        text = _read_part(part, collector, limits, vocabulary)
        if is_earlier_mail:
            collector.add_earlier_mail(text)
            ended_in_earlier_mail = True
        else:
            ended_in_earlier_mail = collector.add_part(text)
        follows_skipped_part = False
    collector.finish()

    notes = list(collector.notes)
    for part in skipped:
        note = _why_skipped(part, has_new_text=collector.new_lines > 0)
        if note:
            notes.append(note)
    return Body(tuple(collector.passages), tuple(dict.fromkeys(notes)), tuple(collector.doubtful))


def read_all_text(raw: bytes, limits: Limits) -> str:
    """Return the start of a letter's text with its quotations left in, for comparing with earlier mail.

    Every version of the text is included. A letter that is past a limit has none.
    """
    texts = []
    try:
        for part in read_parts(as_sent(raw[:_MOST_BYTES_COMPARED]), limits).leaves():
            if part.media_type == "text/html":
                texts += render(part.text(), limits.html_depth).lines
            elif part.fields.content_option("delsp") == "yes":
                texts.append(_SOFT_LINE_END.sub("", part.text()))
            elif is_text(part):
                texts.append(part.text())
    except Unreadable:
        return ""
    return "\n".join(texts)


def too_large(limits: Limits) -> Unreadable:
    """Make the refusal of a letter that is past `message_bytes`."""
    megabytes, odd_bytes = divmod(limits.message_bytes, 1024 * 1024)
    size = f"{limits.message_bytes:,} bytes" if odd_bytes else f"{megabytes} MB"
    return Unreadable(f"Your letter is larger than the limit of {size}. Please send it without large attachments.")


def _rationed(is_instruction: Callable[[str], bool], limits: Limits) -> Callable[[str], bool]:
    """Wrap the slow question so that it is asked once a line, and only as often as a letter within the limits needs."""
    answers: dict[str, bool] = {}
    most_questions = 1000 + 3 * limits.command_lines

    def ask(line: str) -> bool:
        if line not in answers and len(line) <= limits.line_length and len(answers) < most_questions:
            answers[line] = is_instruction(line)
        return answers.get(line, False)

    return ask


def _read_part(part: MimePart, collector: NewTextCollector, limits: Limits, vocabulary: Vocabulary) -> PartText:
    """Turn a text part into the lines that its reader would see, and note any damage to it."""
    text = part.text()
    collector.count_all_lines(count_lines(text))
    if part.media_type == "text/enriched":
        text = _ENRICHED_MARKUP.sub(r"\1", text)
    if part.has_damaged_base64() or _UNDECODED.search(text):
        collector.notes.append(_DAMAGED)

    if part.media_type == "text/html" or _WEB_PAGE.match(text):
        page = render(text, limits.html_depth)
        if not page.is_whole:
            collector.notes.append(_CUT_SHORT)
        return PartText(page.lines, perhaps_indented=page.perhaps_indented, recoloured=page.recoloured)
    if part.fields.content_option("format") == "flowed":
        delete_space = part.fields.content_option("delsp") == "yes"
        return PartText(unflow(split_lines(text), delete_space, vocabulary))
    if not text:
        return PartText([])
    return PartText(split_lines(text), hard_wrapped=True)


def _why_skipped(part: MimePart, has_new_text: bool) -> str | None:
    if is_attached_mail(part):
        return _ATTACHED_MAIL
    if part.media_type.endswith(("pgp-encrypted", "pkcs7-mime")):
        return _ENCRYPTED
    if part.media_type.startswith("image/"):
        if has_new_text and "content-id" in part.fields:
            return None  # A picture that the HTML refers to is usually a logo.
        return UNREAD_PICTURE
    if _NEEDS_NO_NOTE.search(part.media_type):
        return None
    return _UNREAD_FILE
