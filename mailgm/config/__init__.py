"""The configuration file: `sections` says what it holds, `values` how a value is checked, `loading` how it is read."""

from mailgm.config.loading import ConfigError, load_config
from mailgm.config.prices import Accounts
from mailgm.config.sections import (
    Config,
    DatabaseSection,
    DkimSection,
    ImapSection,
    JudgeSection,
    Listen,
    OAuthClient,
    OAuthSection,
    OutgoingSection,
    Server,
    Site,
)

__all__ = [
    "Accounts",
    "Config",
    "ConfigError",
    "DatabaseSection",
    "DkimSection",
    "ImapSection",
    "JudgeSection",
    "Listen",
    "OAuthClient",
    "OAuthSection",
    "OutgoingSection",
    "Server",
    "Site",
    "load_config",
]
