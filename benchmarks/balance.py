"""Play seeded games in which the automatic player has every power, and print how each power fared.

python -m benchmarks.balance standard third-age --games 100
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from benchmarks.games import Player, leader, play_game
from mailgm.autoplay import suggest
from mailgm.language.positions import read_power
from mailgm.parts import is_by_hand
from mailgm.rules.position import Position
from mailgm.rules.tables import VariantError
from mailgm.rules.variant import Variant
from mailgm.variant_library import VariantLibrary

VARIANTS = ("standard", "third-age", "mordor")
GAMES = 20
TURNS = 40


def measure(
    names: Sequence[str] = VARIANTS,
    games: int = GAMES,
    turns: int = TURNS,
    common_foe: str | None = None,
    first_seed: int = 0,
) -> Iterator[str]:
    """Play each variant with consecutive seeds, and yield the lines of its table."""
    seeds = range(first_seed, first_seed + games)
    library = VariantLibrary()
    for variant in [library.by_id_or_path(name) for name in names]:
        if is_by_hand(variant):
            raise VariantError("", f"{variant.id} is judged by its GM, so it can't be played automatically.")
        players = _players(variant, common_foe)
        ends = [play_game(variant, players, str(seed), turns) for seed in seeds]
        yield from _table(variant, ends)


def _players(variant: Variant, common_foe: str | None) -> dict[str, Player]:
    """Have each power play for itself, or all the others combine against one."""
    if common_foe is None:
        return dict.fromkeys(variant.played_powers, suggest)
    foe = read_power(common_foe, variant)
    allies = [power for power in variant.played_powers if power != foe]
    return dict.fromkeys(allies, partial(suggest, allies=allies)) | {foe: suggest}


def _table(variant: Variant, ends: Sequence[Position]) -> Iterator[str]:
    yield f"| {variant.name} | Wins | Wins or leads | Survives | Mean centres at the end |"
    yield "|---|---|---|---|---|"
    games = len(ends)
    for power in variant.played_powers:
        led = [end for end in ends if leader(variant, end) == power]
        wins = sum(end.ending is not None for end in led)
        centres = [len(end.centers_of(power)) for end in ends]
        survivals = sum(count > 0 for count in centres)
        shares = " | ".join(f"{count / games:.0%}" for count in (wins, len(led), survivals))
        yield f"| {variant.powers[power].name} | {shares} | {sum(centres) / games:.1f} |"
    endings = Counter(type(end.ending).__name__ if end.ending else "unfinished" for end in ends)
    yield ", ".join(f"{name} {count}" for name, count in endings.most_common())
    yield ""


def main() -> None:
    """Print the table of each variant that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("variants", nargs="+", metavar="VARIANT", help="an ID or a folder")
    parser.add_argument("--games", type=int, default=GAMES, help=f"for each variant (default: {GAMES})")
    parser.add_argument("--turns", type=int, default=TURNS, help=f"the most seasons of moves (default: {TURNS})")
    parser.add_argument("--first-seed", type=int, default=0, metavar="N", help="the first game's seed (default: 0)")
    parser.add_argument("--against", metavar="POWER", help="ally all the other powers against this one")
    arguments = parser.parse_args()
    if arguments.games < 1 or arguments.turns < 1:
        parser.error("--games and --turns must be at least 1")
    try:
        lines = measure(arguments.variants, arguments.games, arguments.turns, arguments.against, arguments.first_seed)
        for line in lines:
            print(line, flush=True)
    except ValueError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
