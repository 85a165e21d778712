"""`mailgm try`: writing to a real judge from the terminal, with no mailbox and no configuration."""

import sys
import tempfile
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path

import click

from mailgm.cli._terminal import errors_as_messages
from mailgm.cli._try_session import TrySession
from mailgm.demo.scratch import ScratchJudge
from mailgm.language.powers import read_power
from mailgm.parts import is_by_hand
from mailgm.rules.tables import VariantError
from mailgm.rules.variant import Variant
from mailgm.variant_library import VariantLibrary


@click.command("try")
@click.option(
    "--variant", "variant_id", default="standard", show_default=True, help="The ID of the shipped variant to play."
)
@click.option("--power", help="The power that you play. If left out: France, or else the variant's first.")
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="A new or empty folder for the judge's files. If left out, a temporary one is made.",
)
def command(variant_id: str, power: str | None, folder: Path | None) -> None:
    """Play against automatic players by typing letters to a real judge. No mail leaves the machine.

    Letters can also be piped in, with an empty line between them. Orders that are still on file at the end are run.
    """
    variant, power = _choose_power(variant_id, power)
    if sys.stdin.isatty():
        with suppress(ImportError):
            import_module("readline")  # Loading it gives `input` line editing and a history.
    with errors_as_messages(), closing(ScratchJudge(_empty_folder(folder))) as judge:
        session = TrySession(judge, is_typed=sys.stdin.isatty())
        session.start(variant, power)
        session.run()
        click.echo(f"\nThe judge's files, with the maps and the HTML mail, are in {judge.folder}")


def _choose_power(variant_id: str, name: str | None) -> tuple[Variant, str]:
    try:
        variant = VariantLibrary().by_id(variant_id)
        power = read_power(name, variant) if name else variant.find_power("France")
    except (VariantError, ValueError) as error:
        raise click.ClickException(str(error)) from None
    if is_by_hand(variant):
        raise click.ClickException(f"{variant_id} is judged by hand, so automatic players can't play it.")
    if power and variant.side_of(power)[0] in variant.seats:
        return variant, variant.side_of(power)[0]
    if name:
        raise click.ClickException(f"No one plays {name} in {variant_id}.")
    return variant, variant.seats[0]


def _empty_folder(folder: Path | None) -> Path:
    if folder is None:
        return Path(tempfile.mkdtemp(prefix="mailgm-try-"))
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise click.ClickException(f"{folder} is not empty.")
    return folder.resolve()
