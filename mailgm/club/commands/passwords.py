"""Passwords, which are kept only as salted hashes. As in njudge, their case doesn't matter."""

import hashlib
import hmac
import secrets
import unicodedata


def hashed(password: str, salt: bytes | None = None) -> str:
    salt = salt or secrets.token_bytes(16)
    typed = unicodedata.normalize("NFKC", password).casefold().encode("utf-8", "replace")
    return f"scrypt${salt.hex()}${hashlib.scrypt(typed, salt=salt, n=2**14, r=8, p=1).hex()}"


def matches(password: str, stored: str) -> bool:
    return hmac.compare_digest(hashed(password, bytes.fromhex(stored.split("$")[1])), stored)
