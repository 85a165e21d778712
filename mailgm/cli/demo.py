"""`mailgm demo`: one turn, played by real mail on loopback."""

import shutil
from email.message import EmailMessage
from pathlib import Path

import click

from mailgm.cli._judge import configured_services
from mailgm.club.archive import write_site
from mailgm.demo.loopback import CONFIG_FILE, DemoError, serving, text_of
from mailgm.demo.script import play_turn, publish_issue
from mailgm.service import real_time

_FOLDER = Path("demo")
_MARKER_FILE = _FOLDER / ".made-by-mailgm-demo"
"""Shows that the folder is the demo's own, and may be deleted when the demo is run again."""


@click.command("demo")
def command() -> None:
    """Play a turn from 1969 by real mail on loopback, and leave the files in ./demo/."""
    try:
        _make_empty_folder()
        with serving(_FOLDER) as client:
            click.echo(f"The judge is listening on 127.0.0.1, port {client.port}.")
            results = play_turn(client, click.echo)
            issue = publish_issue(client, results)
        _write_site()
        _save_mail(results, issue)
    except (DemoError, OSError) as error:
        raise click.ClickException(str(error)) from None
    click.echo(
        f"\n{text_of(results)}\n{_FOLDER}/ holds report.txt, map.png, issue.eml, "
        "site/index.html, and in outbox/ every mail that was sent."
    )


def _make_empty_folder() -> None:
    if _MARKER_FILE.exists():
        shutil.rmtree(_FOLDER)
    elif _FOLDER.exists() and any(_FOLDER.iterdir()):
        raise DemoError(f"{_FOLDER}/ holds files that the demo didn't make. Move them, or run it somewhere else.")
    _FOLDER.mkdir(exist_ok=True)
    _MARKER_FILE.touch()


def _write_site() -> None:
    with configured_services(_FOLDER / CONFIG_FILE) as services:
        faults = write_site(services, (_FOLDER / "site").resolve(), real_time()).faults
    if faults:
        raise DemoError(f"Some of the site couldn't be written: {faults[0]}")


def _save_mail(results: EmailMessage, issue: EmailMessage) -> None:
    (_FOLDER / "issue.eml").write_bytes(issue.as_bytes())
    (_FOLDER / "issue.txt").write_text(text_of(issue), "utf-8")
    (_FOLDER / "report.txt").write_text(text_of(results), "utf-8")
    for part in results.walk():
        if part.get_content_type() == "image/png":
            # The first picture has the moves, and the second only the position after them.
            (_FOLDER / "map.png").write_bytes(part.get_content())
            break
