"""What `mailgm init` and `mailgm doctor` know of mail providers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Provider:
    """Holds the preset keys of the configuration for one provider. With no `imap`, the judge receives mail itself."""

    description: str
    advice: str
    imap: Mapping[str, Any] | None = None
    outgoing: Mapping[str, Any] = field(default_factory=dict)
    oauth: Mapping[str, str] | None = None


PROVIDERS = {
    "gmail": Provider(
        "Gmail or Google Workspace",
        "Gmail takes an app password, not the account's own. Turn on 2-Step Verification, then make one at "
        "https://myaccount.google.com/apppasswords",
        imap={"host": "imap.gmail.com", "port": 993, "security": "tls"},
        outgoing={"host": "smtp.gmail.com", "port": 465, "security": "tls", "per_day": 450},
    ),
    "fastmail": Provider(
        "Fastmail",
        "Fastmail takes an app password with access to IMAP and SMTP. Make one under Settings, Privacy & Security.",
        imap={"host": "imap.fastmail.com", "port": 993, "security": "tls"},
        outgoing={"host": "smtp.fastmail.com", "port": 465, "security": "tls"},
    ),
    "microsoft": Provider(
        "Outlook.com or Microsoft 365, by OAuth",
        "Microsoft takes no password. It needs a registered application's client ID and a refresh token, and "
        "docs/hosting.md says how to get them.",
        imap={"host": "outlook.office365.com", "port": 993, "security": "tls"},
        outgoing={"host": "smtp.office365.com", "port": 587, "security": "starttls", "per_minute": 25},
        oauth={
            "token_url": "https://login.microsoftonline.com/common/oauth2/v2.0/token",
            "scope": "https://outlook.office.com/IMAP.AccessAsUser.All https://outlook.office.com/SMTP.Send "
            "offline_access",
        },
    ),
    "imap": Provider("any other mailbox, by IMAP and SMTP", "Your provider's help pages name its servers.", imap={}),
    "listener": Provider(
        "your own mail server, which passes letters to the judge",
        "Have your mail server pass the judge's mail to the listener, and relay what the judge sends.",
    ),
}


def provider_of(host: str) -> Provider | None:
    """Find the provider whose IMAP or SMTP server has this name."""
    for provider in PROVIDERS.values():
        imap = provider.imap or {}
        if host in (imap.get("host"), provider.outgoing.get("host")):
            return provider
    return None
