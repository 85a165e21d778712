"""Proving that a letter came from the address in its From field.

Anyone can write any From address, so we look for the word of the sender's own mail provider. That is either a DKIM
signature that we check ourselves, or a DMARC check that a server we trust made when it received the letter.

It is not enough that the sender wrote the letter. A player might send their orders to an ally to look over, and the
ally could pass that signed letter to the judge, at once or in a later season. So the proof must also cover a To or Cc
field that names the judge, and a date that is recent.
"""

import logging
import re
from collections.abc import Callable, Collection
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import cache

import dkim
from publicsuffixlist import PublicSuffixList

from mailgm.addresses import with_ascii_domain
from mailgm.post.authentication_results import trusted_results
from mailgm.post.reading import Heading
from mailgm.post.reading.address_fields import addresses
from mailgm.post.reading.fields import Fields, as_sent, read_header

Lookup = Callable[..., bytes | None]
"""A dkimpy `dnsfunc`: takes a name and a `timeout` keyword, and returns the TXT record."""

_Tags = dict[str, str]
"""A DKIM signature's tags (RFC 6376 3.5). `d` is the signing domain, `s` its key's selector, `a` the algorithm,
`h` the fields that are signed, `t` the time of signing, and `l` how much of the body is signed."""

_OLDEST = timedelta(days=3)
_FURTHEST_AHEAD = timedelta(days=1)
_DNS_SECONDS = 3
_MOST_CHECKED = 3
_LONGEST_HEADER = 128_000
_LONGEST_SIGNATURE = 4000
_ALGORITHMS = ("rsa-sha256", "ed25519-sha256")  # RFC 8301 retires SHA-1.
_RECIPIENT_FIELDS = ("to", "cc")
_SINGLE_FIELDS = (
    "from",
    "to",
    "cc",
    "date",
    "subject",
    "message-id",
    "in-reply-to",
    "references",
    "content-type",
    "content-transfer-encoding",
)
_SELECTOR = re.compile(r"[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*")
_QUIET = logging.Logger("dkim", logging.CRITICAL)  # A bad signature is everyday mail, not a fault of ours.


def dkim_proves(
    raw: bytes, heading: Heading, is_judge: Callable[[str], bool], arrived: datetime, lookup: Lookup | None = None
) -> bool:
    """Say whether one of the letter's DKIM signatures proves its sender.

    The DNS is asked for a key only when the signature would prove the letter if it were good.
    """
    raw = as_sent(raw)
    fields = _unambiguous_fields(raw)
    if heading.sender is None or fields is None:
        return False
    domain = heading.sender.rpartition("@")[2]
    candidates = []
    for number, signature in enumerate(fields.all("dkim-signature")):
        tags = _read_tags(signature)
        if _speaks_for(tags.get("d", ""), domain) and _covers_enough(tags, fields, is_judge, arrived):
            candidates.append((number, tags))
    return any(_verifies(raw, number, tags, lookup) for number, tags in candidates[:_MOST_CHECKED])


def dmarc_proves(
    raw: bytes, heading: Heading, trusted_server: str, is_judge: Callable[[str], bool], arrived: datetime
) -> bool:
    """Say whether the trusted server's DMARC check proves the letter's sender.

    Use it only for mail that came through that server, which puts its results above any that the sender forged. On the
    direct listener, the sender writes the top of the header too.
    """
    fields = _unambiguous_fields(as_sent(raw))
    if heading.sender is None or fields is None:
        return False
    domain = heading.sender.rpartition("@")[2]
    results = trusted_results(fields, trusted_server.lower())
    verdicts = [(result["dmarc"], result.get("header.from")) for result in results if "dmarc" in result]
    if verdicts != [("pass", domain)]:
        return False
    if not _names_judge(fields, _RECIPIENT_FIELDS, is_judge) or not _is_recent(_date(fields), arrived):
        return False

    # A pass in SPF means that the letter came straight from the sender's own server. Its header is then as they wrote
    # it, whether or not it is signed.
    for result in results:
        if result.get("spf") == "pass" and result.get("smtp.mailfrom") in (heading.sender, domain):
            return True

    # Otherwise someone may have sent the letter on, and rewritten whatever its signature leaves out. We don't know
    # which signature earned the pass, so every one that might have must cover the recipient and the date.
    for signature in fields.all("dkim-signature"):
        tags = _read_tags(signature)
        if _dmarc_might_accept(tags.get("d", ""), domain) and not _covers_enough(tags, fields, is_judge, arrived):
            return False
    return True


def _unambiguous_fields(raw: bytes) -> Fields | None:
    """Read the header, or return None if a verifier and our reader could understand it differently."""
    letter = read_header(raw)
    fields = letter.fields
    if fields.is_overlong or letter.header_size > _LONGEST_HEADER or not letter.has_blank_line:
        return None
    # A signature covers the lowest field of each name, and we read the highest. So if there were two, the one that we
    # read could have been added by anyone.
    if any(len(fields.all(name)) > 1 for name in _SINGLE_FIELDS):
        return None
    return fields


def _read_tags(signature: str) -> _Tags:
    """Read a signature's tags in lower case. One that is too long, or that repeats a tag, is taken to have none."""
    if len(signature) > _LONGEST_SIGNATURE:
        return {}
    tags: _Tags = {}
    without_spaces = "".join(signature.split())
    for tag in filter(None, without_spaces.split(";")):
        name, _, value = tag.partition("=")
        if name in tags:
            return {}
        tags[name] = value.lower()
    return tags


def _speaks_for(signer: str, domain: str) -> bool:
    """Say whether the signing domain is the sender's own, or a parent of it that has the same owner.

    `example.com` speaks for `mail.example.com`. But `co.uk` and `eu.org` are public suffixes, under which anyone may
    register a name, so they speak for none of those names.
    """
    if signer == domain:
        return True
    if not domain.endswith(f".{signer}"):
        return False
    registered_name = _public_suffixes().privatesuffix(signer)
    return registered_name is not None and registered_name == _public_suffixes().privatesuffix(domain)


@cache
def _public_suffixes() -> PublicSuffixList:
    return PublicSuffixList()


def _dmarc_might_accept(signer: str, domain: str) -> bool:
    """Say whether the server's DMARC check could have counted a signature from this domain.

    DMARC also accepts sister domains, by the server's own list of suffixes. We can't see that list, so we count every
    domain that ends in the same two labels, and any signature that we couldn't read.
    """
    if not signer:
        return True
    return with_ascii_domain(signer).rstrip(".").split(".")[-2:] == domain.split(".")[-2:]


def _covers_enough(tags: _Tags, fields: Fields, is_judge: Callable[[str], bool], arrived: datetime) -> bool:
    """Say whether a signature, if it is good, shows that the sender wrote all of this letter to the judge lately."""
    if "l" in tags:
        return False  # Only the start of the body is signed, so anyone could have added orders to its end.
    signed = tags.get("h", "").split(":")
    if "from" not in signed or tags.get("a") not in _ALGORITHMS:
        return False
    has_signed_date = "date" in signed and fields.first("date")
    written = _date(fields) if has_signed_date else _timestamp(tags.get("t", ""))
    return _is_recent(written, arrived) and _names_judge(fields, signed, is_judge)


def _names_judge(fields: Fields, trusted_fields: Collection[str], is_judge: Callable[[str], bool]) -> bool:
    values = [fields.first(name) for name in _RECIPIENT_FIELDS if name in trusted_fields]
    return any(is_judge(address) for address in addresses(values))


def _date(fields: Fields) -> datetime | None:
    try:
        date = parsedate_to_datetime(fields.first("date")[:200])
    except (ValueError, OverflowError, IndexError):
        return None
    if date.tzinfo is None:
        return date.replace(tzinfo=UTC)
    return date


def _timestamp(seconds: str) -> datetime | None:
    if not re.fullmatch(r"[0-9]{1,10}", seconds):
        return None
    return datetime.fromtimestamp(int(seconds), UTC)


def _is_recent(written: datetime | None, arrived: datetime) -> bool:
    return written is not None and -_FURTHEST_AHEAD <= arrived - written <= _OLDEST


def _verifies(raw: bytes, number: int, tags: _Tags, lookup: Lookup | None) -> bool:
    """Check one signature, counted from the top, against the key that its domain publishes."""
    if not _SELECTOR.fullmatch(tags.get("s", "")):
        return False
    try:
        verifier = dkim.DKIM(raw, logger=_QUIET, timeout=_DNS_SECONDS)
        # The library parses the header for itself, so make sure that it will verify the signature that we examined.
        signatures = [value for name, value in verifier.headers if name.lower() == b"dkim-signature"]
        if _read_tags(signatures[number].decode()) != tags:
            return False
        if tags.get("c", "").endswith("/relaxed"):
            # The library collapses runs of spaces too, but first spends time in the square of their length.
            verifier.body = re.sub(rb"[ \t]{2,}", b" ", verifier.body)
        return bool(verifier.verify(number, dnsfunc=lookup or dkim.get_txt))
    except Exception:  # Malformed mail, a malformed key and a failed lookup each raise errors of many kinds.
        return False
