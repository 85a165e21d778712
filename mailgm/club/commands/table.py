"""The table of every command, by the name of its grammar rule.

To add a command, write its rule in `grammar/commands/` and a `@command` function of the same name in one of these
modules. A new module must be added here.
"""

from collections.abc import Iterable, Mapping
from types import MappingProxyType, ModuleType

from mailgm.club.commands.gm import (
    adjudication,
    by_hand,
    declarations,
    edits,
    game_settings,
    moving_in,
    rollback,
    seats,
    time,
)
from mailgm.club.commands.player import (
    dice,
    help,
    house_rules,
    identity,
    joining,
    membership,
    orders,
    practice,
    press,
    questions,
    views,
    votes,
)
from mailgm.club.commands.spec import CommandSpec
from mailgm.club.commands.zine import accounts, editor, readers, readership, schedule

# When HELP or a piece of advice shows several commands, they come in this order.
_MODULES = (
    accounts,
    dice,
    by_hand,
    adjudication,
    declarations,
    edits,
    moving_in,
    rollback,
    seats,
    time,
    game_settings,
    help,
    joining,
    membership,
    practice,
    identity,
    press,
    orders,
    questions,
    house_rules,
    views,
    votes,
    editor,
    schedule,
    readers,
    readership,
)


def _table_of(modules: Iterable[ModuleType]) -> Mapping[str, CommandSpec]:
    table: dict[str, CommandSpec] = {}
    for module in modules:
        specs = [value for value in vars(module).values() if isinstance(value, CommandSpec)]
        for spec in specs:
            if spec.name in table:
                raise ValueError(f"Two commands are called {spec.name}.")
            table[spec.name] = spec
    return MappingProxyType(table)


COMMANDS = _table_of(_MODULES)
