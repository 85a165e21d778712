"""The sections of the configuration file. A new section is one class here and one field of `Config`."""

import re
import ssl
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, ValidationInfo, create_model, field_validator, model_validator

from mailgm.config.prices import Accounts
from mailgm.config.values import (
    Address,
    Addresses,
    AnyCase,
    BadKeyError,
    Certificates,
    ConfigSection,
    Count,
    Domain,
    File,
    Folder,
    Host,
    HttpsUrl,
    Line,
    Location,
    Port,
    Timezone,
    WebAddress,
    folder_of_file,
    plain_app_password,
)
from mailgm.limits import Limits


class JudgeSection(ConfigSection):
    """The `[judge]` section: who the judge is, and who runs it."""

    address: Address
    title: Line = "mailgm"
    timezone: Timezone = "UTC"
    gamemasters: Addresses = ()
    key_in: Annotated[Literal["address", "message-id"], AnyCase] = "address"
    variants: Folder | None = None
    drop_from_all_games: bool = False
    practice: bool = True
    receipt_maps: bool = True
    paper: Annotated[Literal["a4", "letter"], AnyCase] = "a4"
    mail_server: Domain | None = None
    redelivery_minutes: int = Field(default=120, ge=0, le=10_000, strict=True)

    @property
    def domain(self) -> str:
        """The domain of the judge's address."""
        return self.address.rpartition("@")[2]


class DatabaseSection(ConfigSection):
    """The `[database]` section: where the games are stored."""

    SECRETS = ("url",)

    url: Line = Field(default="sqlite:///mailgm.db", repr=False, validate_default=True)

    @field_validator("url")
    @classmethod
    def _check_url(cls, url: str, info: ValidationInfo) -> str:
        """Check the URL, and make a SQLite file's path relative to the configuration file."""
        url = re.sub("^postgres://", "postgresql://", url.strip())
        if re.match(r"postgresql(\+\w+)?://", url):
            return url
        sqlite = re.fullmatch(r"(sqlite(?:\+\w+)?:///)([^?].*)", url)
        if not sqlite:
            raise ValueError("must look like sqlite:///mailgm.db or postgresql://user:password@host/name")
        scheme, name = sqlite.groups()
        if name.startswith(":memory:"):
            raise ValueError("must name a file: a database in memory would lose every game")
        if Path(name).is_absolute():
            return url
        folder = folder_of_file(info).as_posix().replace("%", "%25").replace("?", "%3F")
        return f"{scheme}{folder}/{name}"


class OAuthClient(ConfigSection):
    """The keys of an OAuth table that describe the registered application, and are known before anyone signs in."""

    SECRETS: ClassVar[tuple[str, ...]] = ("client_secret",)

    token_url: HttpsUrl
    client_id: Line
    client_secret: Line | None = Field(default=None, repr=False)
    scope: Line | None = None


class OAuthSection(OAuthClient):
    """The `[imap.oauth]` or `[outgoing.oauth]` section: how to get access tokens in place of a password."""

    SECRETS = ("client_secret", "refresh_token")

    refresh_token: Line = Field(repr=False)
    refresh_token_file: Location | None = None


class Server(ConfigSection):
    """The keys that IMAP and SMTP share."""

    SECRETS = ("password",)
    PORTS: ClassVar[dict[str, int]]

    host: Host = ""
    port: Port = 0
    security: Annotated[Literal["tls", "starttls", "none"], AnyCase] = "tls"
    username: Line = ""
    password: Line | None = Field(default=None, repr=False)
    oauth: OAuthSection | None = None
    ca_file: Certificates | None = None

    @model_validator(mode="before")
    @classmethod
    def _match_port_and_security(cls, table: Any) -> Any:
        """Fill in whichever of `port` and `security` is missing, from the other."""
        if not isinstance(table, dict) or "host" not in table:
            return table
        usual = "starttls" if str(table.get("port")) in ("25", "143", "587") else "tls"
        security = str(table.get("security", usual)).strip().lower()
        return {"security": security, "port": cls.PORTS.get(security, 0), **table}

    @field_validator("password")
    @classmethod
    def _tidy_gmail_password(cls, password: str | None, info: ValidationInfo) -> str | None:
        if password and info.data.get("host", "").endswith(".gmail.com"):
            return plain_app_password(password)
        return password

    def _check_login(self) -> None:
        if self.port == 0:
            raise BadKeyError("port", "must be at least 1")
        if self.password and self.oauth:
            raise BadKeyError("password", "give a password or an oauth table, not both")
        if self.username and not (self.password or self.oauth):
            raise BadKeyError("password", "is missing. Give password, password_env, password_file or an oauth table")
        if not self.username and (self.password or self.oauth):
            raise BadKeyError("username", "is missing")


class ImapSection(Server):
    """The `[imap]` section: the mailbox that the judge reads."""

    PORTS: ClassVar[dict[str, int]] = {"tls": 993, "starttls": 143, "none": 143}

    host: Host
    username: Line
    mailbox: Line = "INBOX"
    junk: Line | None = None
    poll_seconds: float = Field(default=60, gt=0, le=86400, strict=True)
    trusted_server: Domain | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_login()
        return self


class OutgoingSection(Server):
    """The `[outgoing]` section: the SMTP server that the judge sends through, unless `maildir` is set."""

    PORTS: ClassVar[dict[str, int]] = {"tls": 465, "starttls": 587, "none": 25}

    maildir: Location | None = None
    per_day: Count | None = None
    per_minute: Count | None = None
    reserve_percent: int = Field(default=30, ge=0, le=90, strict=True)

    @model_validator(mode="after")
    def _check(self) -> Self:
        smtp_keys = [key for key in Server.model_fields if key in self.model_fields_set]
        if self.maildir and smtp_keys:
            raise BadKeyError(smtp_keys[0], "give either maildir or an SMTP server, not both")
        if not self.maildir and not self.host:
            raise BadKeyError("host", 'is missing. Name an SMTP server, or a folder with maildir = "outbox"')
        if self.host:
            self._check_login()
        return self


class Listen(ConfigSection):
    """The `[listen]` section: where the judge takes mail directly, by SMTP or LMTP."""

    host: Host = "127.0.0.1"
    port: Port = 8025
    protocol: Annotated[Literal["smtp", "lmtp"], AnyCase] = "smtp"
    certificate: Certificates | None = None
    private_key: File | None = None

    def tls_context(self) -> ssl.SSLContext | None:
        """Make the listener's TLS settings, or return None if it has no certificate."""
        if self.certificate is None:
            return None
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        # With no password at all, OpenSSL would ask for one at the terminal.
        context.load_cert_chain(self.certificate, self.private_key, password="")
        return context

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.private_key and not self.certificate:
            raise BadKeyError("certificate", "is missing, though there is a private_key")
        try:
            self.tls_context()
        except ssl.SSLError:
            raise BadKeyError("private_key", "must be the certificate's own key, in PEM form, unencrypted") from None
        return self


class DkimSection(ConfigSection):
    """The `[dkim]` section: the key with which outgoing mail is signed."""

    selector: Domain
    private_key: File
    domain: Domain = ""


class Site(ConfigSection):
    """The `[site]` section: where the archive is written and published."""

    directory: Location | None = None
    url: WebAddress | None = None
    show_judge_address: bool = False


# `Limits` is a plain dataclass, so that its users needn't load pydantic. This section is made from its fields.
_limit_keys: dict[str, Any] = {field.name: (Count, field.default) for field in fields(Limits)}
LimitsSection: type[ConfigSection] = create_model("LimitsSection", __base__=ConfigSection, **_limit_keys)


class Config(ConfigSection):
    """The whole configuration file."""

    judge: JudgeSection
    database: DatabaseSection = Field(default={}, validate_default=True)
    imap: ImapSection | None = None
    listen: Listen | None = None
    outgoing: OutgoingSection
    dkim: DkimSection | None = None
    accounts: Accounts | None = None
    site: Site | None = None
    limits: Limits = Limits()

    @field_validator("limits", mode="plain")
    @classmethod
    def _read_limits(cls, table: object) -> Limits:
        if isinstance(table, Limits):
            return table
        section = LimitsSection.model_validate(table)
        return Limits(**dict(section))

    @field_validator("dkim")
    @classmethod
    def _sign_as_the_judge(cls, dkim: DkimSection | None, info: ValidationInfo) -> DkimSection | None:
        if dkim and not dkim.domain and "judge" in info.data:
            return dkim.model_copy(update={"domain": info.data["judge"].domain})
        return dkim
