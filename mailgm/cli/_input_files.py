"""Reading the files that subcommands are given. A file that won't do ends the command, with the reason."""

import json
from typing import IO, Any

import click

from mailgm.plaintext import decode


def read_at_most(file: IO[bytes], megabytes: int) -> bytes:
    """Read a whole file, unless it is larger than this."""
    limit = megabytes * 2**20
    content = file.read(limit + 1)
    if len(content) > limit:
        raise click.ClickException(f"The file is larger than the limit of {megabytes} MB.")
    return content


def read_json_object(content: bytes) -> dict[str, Any]:
    """Read a file's content as one JSON object, however an editor saved it."""
    try:
        data = json.loads(decode(content))
    except (ValueError, RecursionError) as error:
        raise click.ClickException(f"The file is not JSON: {error}") from None
    if not isinstance(data, dict):
        raise click.ClickException("The file must hold one JSON object.")
    return data
