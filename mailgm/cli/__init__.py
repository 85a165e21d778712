"""The command line.

Each subcommand is the `command` of one module here. That module is imported only when the subcommand is run, so that
`adjudicate` and `parse`, which need only the rules, don't wait for the database and mail libraries to load.
"""

import gc
from importlib import import_module
from pathlib import Path

import click

__all__ = ["main"]

_SUBCOMMAND_MODULES = {
    "adjudicate": "mailgm.cli.adjudicate",
    "backup": "mailgm.cli.backup",
    "deliver": "mailgm.cli.deliver",
    "demo": "mailgm.cli.demo",
    "doctor": "mailgm.cli.doctor",
    "export": "mailgm.cli.export",
    "forget": "mailgm.cli.forget",
    "gm": "mailgm.cli.gm",
    "import": "mailgm.cli.import_",
    "init": "mailgm.cli.init",
    "letters": "mailgm.cli.letters",
    "map": "mailgm.cli.map",
    "outbox": "mailgm.cli.outbox",
    "parse": "mailgm.cli.parse",
    "restore": "mailgm.cli.restore",
    "serve": "mailgm.cli.serve",
    "site": "mailgm.cli.site",
    "status": "mailgm.cli.status",
    "subscribers": "mailgm.cli.subscribers",
    "suggest": "mailgm.cli.suggest",
    "tick": "mailgm.cli.tick",
    "try": "mailgm.cli.try_",
    "variant": "mailgm.cli.variant",
    "verify": "mailgm.cli.verify",
}


class _Subcommands(click.Group):
    """Finds the subcommands in the table above."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Name every subcommand."""
        return sorted(_SUBCOMMAND_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Import the subcommand of this name, if there is one."""
        if cmd_name not in _SUBCOMMAND_MODULES:
            return None
        # Importing makes many objects and no garbage, so the collector would only slow it.
        gc.disable()
        try:
            module = import_module(_SUBCOMMAND_MODULES[cmd_name])
        finally:
            gc.enable()
        command: click.Command = module.command
        return command


@click.group(cls=_Subcommands)
@click.option(
    "--config",
    type=click.Path(path_type=Path, readable=False),  # The subcommand reports that, with its own exit status.
    envvar="MAILGM_CONFIG",
    default="mailgm.toml",
    help="The configuration file. If left out: $MAILGM_CONFIG if it is set, or mailgm.toml.",
)
@click.version_option(package_name="mailgm")
@click.pass_context
def main(context: click.Context, config: Path) -> None:
    """A postal Diplomacy judge and zine publisher, run entirely by email."""
    context.obj = config  # Each subcommand is given this as its `config_path`.
