"""Letters signed with DKIM, and `python -m benchmarks.signed CONFIG KEY`, a judge that gets the key without the DNS."""

import base64
import logging
import re
import sys
from datetime import UTC, datetime
from email.utils import format_datetime
from pathlib import Path

import dkim
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

from mailgm.cli._judge import configured_services, run_judge
from mailgm.cli._terminal import start_logging
from mailgm.cli.serve import _serve

_SIGNED_FIELDS = [b"from", b"to", b"date", b"subject", b"message-id", b"in-reply-to"]


class Signer:
    """Signs letters with a new 2,048-bit key, as each sender's provider would."""

    def __init__(self) -> None:
        key = rsa.generate_private_key(65537, 2048)
        self._private = key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption())
        public = key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
        self.record = f"v=DKIM1; p={base64.b64encode(public).decode()}"
        """What the DNS would say of the key."""

    def sign(self, raw: bytes) -> bytes:
        """Date a letter now and sign it. The reply key is taken out, so that only the signature can prove it."""
        raw = re.sub(rb"\.[a-z2-7]{24}@", b"@", raw, count=1)
        raw = re.sub(rb"(?m)^Date: [^\r]*", f"Date: {format_datetime(datetime.now(UTC))}".encode(), raw, count=1)
        domain = re.search(rb"(?m)^From: \S+@(\S+)", raw)[1]
        return dkim.sign(raw, b"s", domain, self._private, include_headers=_SIGNED_FIELDS) + raw


def _main(config: str, record: str) -> None:
    start_logging(logging.INFO)
    with configured_services(Path(config)) as services:
        services.dkim_lookup = lambda name, timeout=5: record.encode()
        run_judge(services, None, _serve)


if __name__ == "__main__":
    _main(*sys.argv[1:])
