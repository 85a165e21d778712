"""Signing outgoing mail with DKIM."""

import base64
import re

import dkim

from mailgm.config import ConfigError, DkimSection

_ED25519_KEY_BYTES = 32
_ED25519_PKCS8_PREFIX = bytes.fromhex("302e020100300506032b657004220420")  # RFC 8410 7
# RFC 6376 8.15: naming a header once more than it occurs stops another from being added.
_NAMED_AGAIN = ("From", "To", "Reply-To", "Subject")


class Signer:
    """Signs mail with the key in the `[dkim]` section."""

    def __init__(self, settings: DkimSection) -> None:
        """Load the key and try it. Raises ConfigError if it can't sign."""
        self._settings = settings
        try:
            self._key, self._algorithm = _key_and_algorithm(settings.private_key.read_bytes())
            self.sign(b"From: judge@example.org\r\n\r\n", ["From"])
        except Exception:  # dkimpy's key parsers let many kinds of error escape.
            raise ConfigError(
                f"[dkim] private_key: {settings.private_key} is not an unencrypted RSA or Ed25519 private key"
            ) from None

    def sign(self, raw: bytes, header_names: list[str]) -> bytes:
        """Return the mail with a signature of its body and of the named headers."""
        signature: bytes = dkim.sign(
            raw,
            self._settings.selector.encode(),
            self._settings.domain.encode(),
            self._key,
            canonicalize=(b"relaxed", b"simple"),
            signature_algorithm=self._algorithm,
            include_headers=[name.lower().encode() for name in (*header_names, *_NAMED_AGAIN)],
        )
        return signature + raw


def _key_and_algorithm(key_file: bytes) -> tuple[bytes, bytes]:
    """Put a key in the form that dkimpy takes: bare base64 for Ed25519, and PEM for RSA."""
    without_armour = re.sub(rb"-----.*?-----", b"", key_file)
    key = base64.b64decode(without_armour).removeprefix(_ED25519_PKCS8_PREFIX)
    if len(key) == _ED25519_KEY_BYTES:
        return base64.b64encode(key), b"ed25519-sha256"
    return key_file.replace(b"\r\n", b"\n"), b"rsa-sha256"
