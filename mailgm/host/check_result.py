"""What one of the doctor's checks found."""

from dataclasses import dataclass
from enum import StrEnum


class CheckVerdict(StrEnum):
    """Says how a check came out, in the word that is printed."""

    OK = "ok"
    NOTE = "note"
    FAILED = "FAILED"


@dataclass(frozen=True)
class CheckResult:
    """Holds what one check found, and what the host can do about it."""

    verdict: CheckVerdict
    subject: str
    text: str
    remedy: str = ""
    refused_login: str | None = None
    """The section of the configuration whose password or token was refused, if that is what failed."""
    accepted_login: str | None = None
    """The section of the configuration whose password or token this check has shown to work."""
