"""`mailgm init`: writing a first configuration."""

from pathlib import Path
from typing import Any

import click

from mailgm.cli import doctor
from mailgm.cli._interview import Interview
from mailgm.cli._options import wait_option
from mailgm.cli._questions import InputEndedError
from mailgm.cli._terminal import echo_escaped, errors_as_messages
from mailgm.host import HostError
from mailgm.host.check_result import CheckResult
from mailgm.host.configuration import token_file, write_configuration
from mailgm.host.providers import PROVIDERS

_MOST_RETRIES = 3  # Providers lock an account after many failed logins.
_SECURITY = click.Choice(["tls", "starttls", "none"], case_sensitive=False)
_FILE = click.Path(exists=True, dir_okay=False, resolve_path=True)


@click.command("init")
@click.option("--provider", type=click.Choice(list(PROVIDERS), case_sensitive=False))
@click.option("--address", help="The judge's own address.")
@click.option("--gamemaster", help="The GM's own address.")
@click.option("--title", help="The zine's title.")
@click.option("--timezone", help="Such as Europe/London.")
@click.option(
    "--show-address",
    type=click.Choice(["yes", "no"], case_sensitive=False),
    help="Whether the web site shows the judge's address. By default it does.",
)
@click.option("--username", help="The login, if it isn't the judge's address.")
@click.option("--password-env", metavar="VARIABLE", help="The judge is to read its password from this variable.")
@click.option("--password-file", type=_FILE, help="The judge is to read its password from this file.")
@click.option("--client-id", help="Log in by OAuth, as this registered application.")
@click.option("--client-secret-env", metavar="VARIABLE", help="For OAuth, if the application has a secret.")
@click.option("--client-secret-file", type=_FILE, help="For OAuth, if the application has a secret.")
@click.option("--authorize-url", help="For OAuth: the sign-in page, if it isn't the preset's.")
@click.option("--token-url", help="For OAuth, if it isn't the preset's.")
@click.option("--scope", help="For OAuth, if it isn't the preset's.")
@click.option("--refresh-token-file", type=_FILE, help="For OAuth, in place of signing in. New tokens go there too.")
@click.option("--imap-host")
@click.option("--imap-port")
@click.option("--imap-security", type=_SECURITY, help="By default it follows from the port.")
@click.option(
    "--send-by",
    type=click.Choice(["account", "relay"], case_sensitive=False),
    help="Send through the mailbox's own account (the default), or through a separate relay.",
)
@click.option("--smtp-username", help="The login of a separate relay.")
@click.option("--smtp-password-env", metavar="VARIABLE", help="The relay's password is in this variable.")
@click.option("--smtp-password-file", type=_FILE, help="The relay's password is in this file.")
@click.option("--smtp-host")
@click.option("--smtp-port")
@click.option("--smtp-security", type=_SECURITY, help="By default it follows from the port.")
@click.option("--ca-file", type=_FILE, help="Certificates to trust besides the system's.")
@click.option("--listen-host")
@click.option("--listen-port")
@click.option("--listen-protocol", type=click.Choice(["smtp", "lmtp"], case_sensitive=False), help="By default, smtp.")
@click.option("--database-env", metavar="VARIABLE", help="The judge is to read its database's URL from this variable.")
@click.option("--no-input", is_flag=True, help="Ask nothing: take the defaults, and fail if an answer is missing.")
@click.option("--no-check", is_flag=True, help="Don't try the connections.")
@click.option("--replace", is_flag=True, help="Overwrite the configuration.")
@wait_option
@click.pass_obj
def command(config_path: Path, /, no_input: bool, no_check: bool, replace: bool, wait: int, **answers: Any) -> None:
    """Ask a few questions, write the configuration and try the connections. An option answers its question."""
    interview = Interview(answers, no_input)
    with errors_as_messages():
        if not replace:
            _refuse_to_overwrite(config_path, answers["refresh_token_file"])
        write_configuration(config_path, interview.run())
    echo_escaped(f"Wrote {config_path}, which only you can read.")
    if no_check:
        return
    results = doctor.check_and_print(config_path, wait)
    for _ in range(_MOST_RETRIES):
        if not _mend_logins(config_path, interview, results):
            break
        results = doctor.check_and_print(config_path, wait)
    doctor.conclude(results)


def _mend_logins(config_path: Path, interview: Interview, results: list[CheckResult]) -> bool:
    """Ask again for any login that was refused, and say whether the configuration was rewritten."""
    refused = [result.refused_login for result in results if result.refused_login]
    accepted = [result.accepted_login for result in results if result.accepted_login]
    with errors_as_messages():
        try:
            tables = interview.ask_again(refused, accepted)
        except InputEndedError:
            return False
        if tables is None:
            return False
        write_configuration(config_path, tables)
    return True


def _refuse_to_overwrite(config_path: Path, given_token_file: str | None) -> None:
    """Stop if a file that would be written exists. A token's file that the host has named is only referred to."""
    for file in (config_path, token_file(config_path)):
        if file.exists() and str(file.resolve()) != given_token_file:
            raise HostError(f"{file} exists. Edit the configuration, or add --replace to start again.")
