"""`mailgm init`: writing a first configuration."""

from pathlib import Path
from typing import Any

import click

from mailgm.cli import doctor
from mailgm.cli._interview import Interview
from mailgm.cli._options import wait_option
from mailgm.cli._terminal import echo_escaped, errors_as_messages
from mailgm.host import HostError
from mailgm.host.configuration import token_file, write_configuration
from mailgm.host.providers import PROVIDERS

_SECURITY = click.Choice(["tls", "starttls", "none"], case_sensitive=False)
_FILE = click.Path(exists=True, dir_okay=False, resolve_path=True)


@click.command("init")
@click.option("--provider", type=click.Choice(list(PROVIDERS), case_sensitive=False))
@click.option("--address", help="The judge's own address.")
@click.option("--gamemaster", help="The GM's own address.")
@click.option("--title", help="The zine's title.")
@click.option("--timezone", help="Such as Europe/London.")
@click.option("--username", help="The login, if it isn't the judge's address.")
@click.option("--password-env", metavar="VARIABLE", help="The judge is to read its password from this variable.")
@click.option("--password-file", type=_FILE, help="The judge is to read its password from this file.")
@click.option("--client-id", help="For OAuth.")
@click.option("--refresh-token-file", type=_FILE, help="For OAuth. The judge writes each new token there.")
@click.option("--imap-host")
@click.option("--imap-port")
@click.option("--imap-security", type=_SECURITY, help="By default it follows from the port.")
@click.option("--smtp-host")
@click.option("--smtp-port")
@click.option("--smtp-security", type=_SECURITY, help="By default it follows from the port.")
@click.option("--ca-file", type=_FILE, help="Certificates to trust besides the system's.")
@click.option("--listen-host")
@click.option("--listen-port")
@click.option("--database-env", metavar="VARIABLE", help="The judge is to read its database's URL from this variable.")
@click.option("--no-input", is_flag=True, help="Ask nothing: take the defaults, and fail if an answer is missing.")
@click.option("--no-check", is_flag=True, help="Don't try the connections.")
@click.option("--replace", is_flag=True, help="Overwrite the configuration.")
@wait_option
@click.pass_context
def command(
    context: click.Context, /, no_input: bool, no_check: bool, replace: bool, wait: int, **answers: Any
) -> None:
    """Ask a few questions, write the configuration and try the connections. An option answers its question."""
    config_path: Path = context.obj
    with errors_as_messages():
        if not replace:
            _refuse_to_overwrite(config_path, answers["refresh_token_file"])
        tables = Interview(answers, no_input).run()
        write_configuration(config_path, tables)
    echo_escaped(f"Wrote {config_path}, which only you can read.")
    if not no_check:
        context.invoke(doctor.command, wait=wait)


def _refuse_to_overwrite(config_path: Path, given_token_file: str | None) -> None:
    """Stop if a file that would be written exists. A token's file that the host has named is only referred to."""
    for file in (config_path, token_file(config_path)):
        if file.exists() and str(file.resolve()) != given_token_file:
            raise HostError(f"{file} exists. Edit the configuration, or add --replace to start again.")
