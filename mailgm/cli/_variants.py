"""Finding variants, for the subcommands that work with or without a configuration."""

from pathlib import Path

import click

from mailgm.config import ConfigError, load_config
from mailgm.rules.tables import VariantError
from mailgm.rules.variant import Variant
from mailgm.variant_library import VariantLibrary


def open_library(config_path: Path) -> VariantLibrary:
    """Open the shipped variants, and the host's own too if there is a configuration that names their directory."""
    if not config_path.is_file():
        return VariantLibrary()
    try:
        return VariantLibrary(load_config(config_path).judge.variants)
    except ConfigError as error:
        click.echo(f"Only the shipped variants can be used. {error}", err=True)
        return VariantLibrary()


def find_variant(library: VariantLibrary, name: str) -> Variant:
    """Load a variant by its ID or its path, or end the command with the reason why it can't be loaded."""
    try:
        return library.by_id_or_path(name)
    except VariantError as error:
        raise click.ClickException(str(error)) from None
