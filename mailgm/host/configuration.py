"""Writing the host's configuration file."""

import json
from pathlib import Path
from typing import Any

from mailgm.config import ConfigError, load_config
from mailgm.files import write_atomically
from mailgm.host import HostError

ConfigTables = dict[str, dict[str, Any]]
"""The keys of each table of a configuration, by the table's dotted name. A key whose value is None is left out."""

_OWNER_ONLY = 0o600


def write_configuration(path: Path, tables: ConfigTables) -> None:
    """Write a configuration that only its owner can read. Nothing is written unless the whole of it loads.

    A refresh token goes in a file of its own, since the judge has to replace it from time to time.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    _check_loads(path, tables)
    token_path = token_file(path)
    written = dict(tables)
    for name, table in tables.items():
        token = table.get("refresh_token")
        if token:
            _write_private(token_path, f"{token}\n")
            written[name] = table | {"refresh_token": None, "refresh_token_file": token_path.name}
    _write_private(path, _as_toml(written))


def token_file(config_path: Path) -> Path:
    """Name the file beside a configuration that holds its OAuth refresh token."""
    return config_path.with_name(f"{config_path.name}.token")


def _check_loads(path: Path, tables: ConfigTables) -> None:
    """Load a trial copy, from the same folder so that its relative paths mean the same."""
    trial = path.with_name(f".{path.name}.trial")
    try:
        _write_private(trial, _as_toml(tables))
        load_config(trial)
    except ConfigError as error:
        problem = str(error).removeprefix(str(trial)).lstrip(":, ")
        raise HostError(f"Nothing was written. {problem}") from None
    finally:
        trial.unlink(missing_ok=True)


def _as_toml(tables: ConfigTables) -> str:
    lines = ["# docs/configuration.md describes every key. Paths are relative to this file."]
    for name, table in tables.items():
        lines += ["", f"[{name}]"]
        for key, value in table.items():
            if value is not None:
                # JSON's strings, numbers and lists are TOML's too.
                lines.append(f"{key} = {json.dumps(value, ensure_ascii=False)}")
    return "\n".join(lines) + "\n"


def _write_private(path: Path, text: str) -> None:
    write_atomically(path, text.encode(), mode=_OWNER_ONLY)
