"""The kinds of value that a section can hold, each with its check, and the base class of every section."""

import difflib
import os
import re
import ssl
import zoneinfo
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, ClassVar
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, model_validator

from mailgm.addresses import with_ascii_domain
from mailgm.config.text import read_text

_ATOM = r"[a-z0-9!#$%&'*+/=?^_`{|}~-]+"
_DOMAIN = r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*"


class BadKeyError(ValueError):
    """A fault that a whole section's check found in one of its keys."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(cause)
        self.key = key


class ConfigSection(BaseModel):
    """A table of the file. Each key in SECRETS may also be given as `KEY_env` or `KEY_file`."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True, defer_build=True)
    SECRETS: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def known_keys(cls) -> list[str]:
        """List every key that the section takes."""
        keys = list(cls.model_fields)
        for secret in cls.SECRETS:
            keys += [f"{secret}_env", f"{secret}_file"]
        return keys

    @model_validator(mode="before")
    @classmethod
    def _fetch_secrets(cls, table: Any, info: ValidationInfo) -> Any:
        """Replace each `KEY_env` or `KEY_file` with the secret that it points to."""
        if not isinstance(table, dict):
            return table
        table = dict(table)
        for key in cls.SECRETS:
            given = [name for name in (key, f"{key}_env", f"{key}_file") if name in table]
            if len(given) > 1:
                raise BadKeyError(given[1], f"give only one of {' and '.join(given)}")
            if not given or given == [key]:
                continue
            source_key = given[0]
            table[key] = _fetch_secret(source_key, table[source_key], info)
            if source_key not in cls.model_fields:
                del table[source_key]
        return table


def _fetch_secret(key: str, source: object, info: ValidationInfo) -> str:
    # The source is never quoted back: people paste the secret itself there.
    if not isinstance(source, str):
        raise BadKeyError(key, "must be text in quotation marks")
    if key.endswith("_env"):
        kind = "environment variable"
        if source not in os.environ:
            raise BadKeyError(key, "the environment variable that it names is not set")
        secret = os.environ[source]
    else:
        kind = "file"
        try:
            secret = read_text(_path(source, info))
        except ValueError as error:
            raise BadKeyError(key, f"the file that it names {error}") from None
    if not secret.strip():
        raise BadKeyError(key, f"the {kind} that it names is empty")
    return secret.strip("\r\n")


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Find the known word that this one may be a misspelling of. `cutoff` is how alike they must be, from 0 to 1."""
    by_lower_case = {name.lower(): name for name in known}
    matches = difflib.get_close_matches(word.lower(), by_lower_case, 1, cutoff)
    if not matches:
        return None
    return by_lower_case[matches[0]]


def plain_app_password(password: str) -> str:
    """Take the spaces out of an app password that was copied as it is shown: four groups of four letters.

    Google's page puts no-break spaces between them, which its own servers refuse. Any other password is left alone.
    """
    if re.fullmatch(r"\s*[a-z]{4}(\s+[a-z]{4}){3}\s*", password):
        return "".join(password.split())
    return password


def folder_of_file(info: ValidationInfo) -> Path:
    """Return the folder of the configuration file, from which its relative paths start."""
    if not info.context:
        return Path.cwd()
    return Path(info.context["folder"])


def _path(value: object, info: ValidationInfo) -> Path:
    if not isinstance(value, str | Path) or not str(value).strip() or "\0" in str(value):
        raise ValueError("must be a path in quotation marks")
    return folder_of_file(info) / os.path.expanduser(value)  # noqa: PTH111 (Path's raises on an unknown user)


def _file(path: Path) -> Path:
    try:
        path.open("rb").close()
    except OSError as error:
        # A private key pasted in place of its path must stay out of the message.
        may_be_a_key = "\n" in str(path) or len(path.name) > 40
        shown = "the file" if may_be_a_key else path
        raise ValueError(f"{shown} can't be read: {error.strerror}") from None
    return path


def _folder(path: Path) -> Path:
    if not os.path.isdir(path):  # noqa: PTH112 (Path's raises on a name that is too long)
        raise ValueError(f"{path} is not a folder")
    return path


def _certificates(path: Path) -> Path:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(path)
    except ssl.SSLError:
        raise ValueError(f"{path} holds no certificate in PEM form") from None
    return path


def _domain(value: str) -> str:
    name = with_ascii_domain(value.strip()).lower()
    if not re.fullmatch(_DOMAIN, name):
        raise ValueError(f"{value!r} must be made of letters, digits, hyphens and dots")
    return name


def _address(value: str) -> str:
    address = with_ascii_domain(value.strip()).lower()
    if len(address) > 254 or not re.fullmatch(rf"{_ATOM}(\.{_ATOM})*@{_DOMAIN}", address):
        raise ValueError(f"{value!r} is not a mail address. Write one bare address, like judge@example.org")
    return address


def _host(value: str) -> str:
    name = with_ascii_domain(value.strip()).lower().removeprefix("[").removesuffix("]")
    if not re.fullmatch(rf"{_DOMAIN}\.?|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*(%\w+)?", name):
        raise ValueError("must be a bare host name or IP address, like mail.example.org. The port has its own key")
    return name


def _timezone(value: str) -> str:
    try:
        return zoneinfo.ZoneInfo(value).key
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        guess = _nearest_timezone(value)
    advice = f'Did you mean "{guess}"?' if guess else 'Use a name like "Europe/London".'
    raise ValueError(f"{value!r} is not a time zone. {advice}")


def _nearest_timezone(value: str) -> str | None:
    zones = sorted(zoneinfo.available_timezones())
    typed = value.strip().replace(" ", "_")
    if "/" in typed:
        return nearest(typed, zones)
    zones_by_city = {zone.rpartition("/")[2]: zone for zone in zones}
    city = nearest(typed, zones_by_city, cutoff=0.75)
    if city is None:
        return None
    return zones_by_city[city]


def _https_url(value: str) -> str:
    url = urlsplit(value)
    is_loopback = url.scheme == "http" and url.hostname in ("127.0.0.1", "::1", "localhost")
    is_well_formed = url.hostname and url.port != 0 and re.fullmatch("[!-~]+", value)
    if not is_well_formed or not (url.scheme == "https" or is_loopback):
        raise ValueError("must be an https:// address, since secrets are sent to it")
    return value


def _web_address(value: str) -> str:
    if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w.~%/+-]*)?", value.strip()):
        raise ValueError("must be the address of a folder on the web, like https://example.org/zine/")
    return value.strip().rstrip("/") + "/"


def _line(value: str) -> str:
    if not value.strip():
        raise ValueError("is empty")
    if re.search("[\0-\x08\n-\x1f\x7f\ud800-\udfff]", value):
        raise ValueError("must be one line of text, with no control characters")
    return value


def _whole_number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a whole number")
    # Read as a decimal, 2.000 would silently be two.
    if isinstance(value, float) or (isinstance(value, str) and "." in value):
        raise ValueError("must be a whole number, with no point in it")
    return value


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _lower_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


Line = Annotated[str, AfterValidator(_line)]
Address = Annotated[str, AfterValidator(_address)]
Addresses = Annotated[tuple[Address, ...], BeforeValidator(_as_list)]
Domain = Annotated[str, AfterValidator(_domain)]
Host = Annotated[str, AfterValidator(_host)]
HttpsUrl = Annotated[str, AfterValidator(_https_url)]
WebAddress = Annotated[str, AfterValidator(_web_address)]
Timezone = Annotated[str, AfterValidator(_timezone)]
Count = Annotated[int, Field(ge=1), BeforeValidator(_whole_number)]
Port = Annotated[int, Field(ge=0, le=65535), BeforeValidator(_whole_number)]
Location = Annotated[Path, BeforeValidator(_path)]
File = Annotated[Location, AfterValidator(_file)]
Folder = Annotated[Location, AfterValidator(_folder)]
Certificates = Annotated[File, AfterValidator(_certificates)]
AnyCase = BeforeValidator(_lower_case)
