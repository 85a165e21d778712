"""The one spelling of a mail address, by which a person is known."""

import re
import unicodedata

import idna

_LONGEST_ADDRESS = 254
_ATOM = r"[A-Za-z0-9_!#$%&'*+/=?^`{|}~\xa1-\U0010ffff-]++"
_LOCAL_PART = re.compile(rf"{_ATOM}(?:\.{_ATOM})*+")
_DOMAIN = re.compile(r"[\w-]++(?:\.[\w-]++)*+", re.ASCII)


def plain_address(text: str) -> str | None:
    """Spell an address in lower case, with its domain as the DNS has it. Returns None if it isn't one bare address."""
    if len(text) > _LONGEST_ADDRESS or not text.isprintable():
        return None
    if "=?" in text:
        return None  # A mail program would take this for the start of an encoded word.
    typed_local_part, _, typed_domain = text.rpartition("@")
    local_part = unicodedata.normalize("NFC", typed_local_part).lower()
    if local_part.isascii() != typed_local_part.isascii():
        return None  # The kelvin sign, for one, has just become the k of another person's address.
    try:
        domain = ascii_domain(typed_domain)
    except UnicodeError:
        return None
    if not _LOCAL_PART.fullmatch(local_part) or not _DOMAIN.fullmatch(domain):
        return None
    return f"{local_part}@{domain.lower()}"


def ascii_domain(domain: str) -> str:
    """Spell a domain in any script as the DNS does, with `xn--`. Raises UnicodeError if it has no such spelling.

    This is IDNA 2008. Python's own codec is IDNA 2003, which turns `straße.example` into someone else's domain.
    """
    if domain.isascii():
        return domain
    return idna.encode(domain, uts46=True).decode()


def with_ascii_domain(name: str) -> str:
    """Respell the domain of an address, or a bare domain, for comparing. One with no DNS spelling is left as it is."""
    local_part, at_sign, domain = name.rpartition("@")
    try:
        return local_part + at_sign + ascii_domain(domain)
    except UnicodeError:
        return name
