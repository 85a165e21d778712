"""Passwords, which are kept only as salted hashes. As in njudge, their case doesn't matter."""

import hashlib
import hmac
import secrets
import unicodedata

from mailgm import budget

_STEPS_PER_HASH = 5000


def hashed(password: str, salt: bytes | None = None) -> str:
    """Hash a password for storing, with a new salt unless one is given."""
    budget.spend(_STEPS_PER_HASH)
    salt = salt or secrets.token_bytes(16)
    folded = unicodedata.normalize("NFKC", password).casefold()
    digest = hashlib.scrypt(folded.encode("utf-8", "replace"), salt=salt, n=2**14, r=8, p=1)
    return f"scrypt${salt.hex()}${digest.hex()}"


def matches(password: str, stored: str) -> bool:
    """Say whether this is the password whose hash is stored."""
    salt = bytes.fromhex(stored.split("$")[1])
    return hmac.compare_digest(hashed(password, salt), stored)
