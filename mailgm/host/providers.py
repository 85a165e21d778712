"""What `mailgm init` and `mailgm doctor` know of mail providers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class OAuthPreset:
    """Holds where to sign in to a provider by OAuth, and what to ask it for."""

    authorize_url: str | None = None
    token_url: str | None = None
    scope: str | None = None
    parameters: Mapping[str, str] = field(default_factory=dict)
    """Anything else that its sign-in page needs to be told."""


@dataclass(frozen=True)
class Provider:
    """Holds the preset keys of the configuration for one provider. With no `imap`, the judge receives mail itself."""

    description: str
    advice: str
    imap: Mapping[str, Any] | None = None
    outgoing: Mapping[str, Any] = field(default_factory=dict)
    judge: Mapping[str, Any] = field(default_factory=dict)
    oauth: OAuthPreset = field(default_factory=OAuthPreset)
    takes_password: bool = True


PROVIDERS = {
    "gmail": Provider(
        "Gmail or Google Workspace",
        "Gmail takes an app password, not the account's own. Turn on 2-Step Verification, then make one at "
        "https://myaccount.google.com/apppasswords",
        imap={"host": "imap.gmail.com", "port": 993, "security": "tls", "trusted_server": "mx.google.com"},
        outgoing={"host": "smtp.gmail.com", "port": 465, "security": "tls", "per_day": 450},
        oauth=OAuthPreset(
            "https://accounts.google.com/o/oauth2/v2/auth",
            "https://oauth2.googleapis.com/token",
            "https://mail.google.com/",
            {"access_type": "offline", "prompt": "consent"},  # Without these, Google gives no refresh token.
        ),
    ),
    "fastmail": Provider(
        "Fastmail",
        "Fastmail takes an app password with access to IMAP and SMTP. Make one under Settings, Privacy & Security.",
        imap={"host": "imap.fastmail.com", "port": 993, "security": "tls", "trusted_server": "messagingengine.com"},
        outgoing={"host": "smtp.fastmail.com", "port": 465, "security": "tls"},
    ),
    "microsoft": Provider(
        "Outlook.com or Microsoft 365, by OAuth",
        "Microsoft takes no password. It needs the client ID of an application that you register, as "
        "docs/mail-setup.md describes. Then sign in as the judge.",
        imap={"host": "outlook.office365.com", "port": 993, "security": "tls", "trusted_server": "microsoft"},
        outgoing={"host": "smtp.office365.com", "port": 587, "security": "starttls", "per_minute": 25},
        oauth=OAuthPreset(
            "https://login.microsoftonline.com/common/oauth2/v2.0/authorize",
            "https://login.microsoftonline.com/common/oauth2/v2.0/token",
            "https://outlook.office.com/IMAP.AccessAsUser.All https://outlook.office.com/SMTP.Send offline_access",
            {"prompt": "select_account"},  # The browser is probably signed in as the host, and not as the judge.
        ),
        takes_password=False,
    ),
    "icloud": Provider(
        "iCloud Mail",
        "iCloud takes an app-specific password. Make one at https://account.apple.com, under Sign-In and Security.",
        imap={"host": "imap.mail.me.com", "port": 993, "security": "tls", "trusted_server": "icloud.com"},
        outgoing={"host": "smtp.mail.me.com", "port": 587, "security": "starttls", "per_day": 900},
    ),
    "yahoo": Provider(
        "Yahoo Mail",
        "Yahoo takes an app password, not the account's own. Make one under Account Security.",
        imap={"host": "imap.mail.yahoo.com", "port": 993, "security": "tls", "trusted_server": "yahoo.com"},
        outgoing={"host": "smtp.mail.yahoo.com", "port": 465, "security": "tls", "per_day": 450},
        judge={"key_in": "message-id"},  # Yahoo has no plus-addresses.
    ),
    "imap": Provider("any other mailbox, by IMAP and SMTP", "Your provider's help pages name its servers.", imap={}),
    "listener": Provider(
        "your own mail server, which passes letters to the judge by SMTP or LMTP",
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
