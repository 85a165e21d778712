"""Reading what the judge's own mail provider found when it checked a letter (RFC 8601).

The provider writes its findings in Authentication-Results fields, above all that the sender wrote. The sender can write
such fields too, under the provider's name, so the hard part is to know where the provider's own fields end.
"""

import re
from collections.abc import Iterator

from mailgm.addresses import with_ascii_domain
from mailgm.post.reading.comments import FieldEnclosure, FieldPiece, split_comments
from mailgm.post.reading.fields import Fields

MethodResult = dict[str, str]
"""One check. The clause `dmarc=pass header.from=example.com` is `{"dmarc": "pass", "header.from": "example.com"}`."""

_FIELD_NAME = "authentication-results"
_PLAIN_VALUE = re.compile(r"[\w.@+-]+")
_SEVERAL_FIELDS = {"messagingengine.com": (), "icloud.com": ("x-", "bimi-")}
"""The domains of Fastmail's and iCloud's servers, which spread their findings over several fields. With each is how the
names begin of any other fields that it puts among them."""
_MOST_FIELDS = 12


def trusted_results(fields: Fields, trusted_server: str) -> list[MethodResult]:
    """List the checks that the trusted server made. It may be named by its own name, or by its domain.

    As a rule only the topmost field counts. Gmail, for one, writes a single field, leaves DMARC out of it when the
    sender's domain has no policy, and puts the sender's own fields straight below it.
    """
    for domain, names_between in _SEVERAL_FIELDS.items():
        if _is_within(trusted_server, domain):
            return _results_of_several_fields(fields, domain, names_between)
    return _read_field(fields.first(_FIELD_NAME), trusted_server)


def _results_of_several_fields(fields: Fields, domain: str, names_between: tuple[str, ...]) -> list[MethodResult]:
    """Gather the checks from the provider's run of fields, taking each kind of check from the first that reports it.

    These providers report DMARC and SPF even when there is nothing to check. So a forged field that came straight after
    the real ones would be too late to count.
    """
    results: list[MethodResult] = []
    for value in list(_topmost_run(fields, names_between))[:_MOST_FIELDS]:
        found = _read_field(value, domain)
        if not found:
            break
        reported = {_kind_of_check(result) for result in results}
        results += [result for result in found if _kind_of_check(result) not in reported]
    return results


def _topmost_run(fields: Fields, names_between: tuple[str, ...]) -> Iterator[str]:
    """Yield the topmost Authentication-Results field and those that follow it, until another field interrupts them."""
    has_begun = False
    for name, value in fields.message.items():
        if name.lower() == _FIELD_NAME:
            has_begun = True
            yield value
        elif has_begun and not name.lower().startswith(names_between):
            return


def _kind_of_check(result: MethodResult) -> str:
    return next(iter(result), "")


def _read_field(value: str, trusted_server: str) -> list[MethodResult]:
    """Read one field, or return nothing if another server wrote it.

    The field is the server's name and then a clause for each check, with semicolons between them.
    """
    pieces = split_comments(value.lower()) or []
    text = "".join(_without_senders_words(piece) for piece in pieces)
    clauses = [_words_of_clause(clause) for clause in text.split(";")]
    if not clauses[0] or not _is_trusted_server(clauses[0][0], trusted_server):
        return []
    return [_read_result(words) for words in clauses]


def _without_senders_words(piece: FieldPiece) -> str:
    """Blank out a comment or a quoted string. The server may repeat in one a `dmarc=pass` that the sender wrote."""
    if piece.enclosure is FieldEnclosure.COMMENT:
        return " "
    if piece.enclosure is FieldEnclosure.QUOTED_STRING and not _PLAIN_VALUE.fullmatch(piece.text):
        return "?"
    return piece.text


def _words_of_clause(clause: str) -> list[str]:
    single_spaced = " ".join(clause.split())
    return single_spaced.replace(" =", "=").replace("= ", "=").split()


def _is_trusted_server(first_word: str, trusted_server: str) -> bool:
    is_a_result = "=" in first_word
    if trusted_server == "microsoft":
        # Microsoft mostly leaves its name out, and starts with its first result.
        return is_a_result or first_word == "mx.microsoft.com"
    return not is_a_result and _is_within(with_ascii_domain(first_word), trusted_server)


def _is_within(name: str, domain: str) -> bool:
    return name == domain or name.endswith(f".{domain}")


def _read_result(words: list[str]) -> MethodResult:
    result: MethodResult = {}
    for position, word in enumerate(words):
        name, _, value = word.partition("=")
        # Only a clause's first word names a check. The others are its properties, whose names have a dot.
        if position == 0 or "." in name:
            result.setdefault(name, with_ascii_domain(value))
    return result
