"""The one table of resolvers and rule parts, and `load_variant`, which is the one way to make a `Variant`.

Each folder here holds one feature's rules, the reader of its orders, its words and its drawing. A module of words or
drawing adds cases to the generic functions of `reports`, such as `explain`. It takes effect by being named in this
table, and since every variant comes from `load_variant`, no variant can be met before its words.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any

from mailgm.autoplay.tactics import Tactics
from mailgm.language.orders import regular as regular_reader
from mailgm.language.orders.grammar import check_package_grammar
from mailgm.language.orders.reader import Reader
from mailgm.parts import boarding_text
from mailgm.parts.army_fleets import drawing as army_fleets_drawing
from mailgm.parts.army_fleets import reader as army_fleets_reader
from mailgm.parts.army_fleets import words as army_fleets_words
from mailgm.parts.army_fleets import writing as army_fleets_writing
from mailgm.parts.army_fleets.rules.part import ArmyFleets
from mailgm.parts.army_fleets.tactics import ArmyFleetsTactics
from mailgm.parts.build_sites import words as build_sites_words
from mailgm.parts.build_sites.rules import BuildAnywhere, BuildSites
from mailgm.parts.by_hand import words as by_hand_words
from mailgm.parts.by_hand.rules import ByHand, NamedTurns, Sealed, is_by_hand, mover, waits_for_its_move
from mailgm.parts.canals.rules import OptionalCanals
from mailgm.parts.carried_armies import reader as carried_armies_reader
from mailgm.parts.carried_armies import words as carried_armies_words
from mailgm.parts.carried_armies.rules import CarriedArmies
from mailgm.parts.carried_armies.tactics import CarriedArmiesTactics
from mailgm.parts.coastal_crawl.rules import CoastalCrawl
from mailgm.parts.conversion import reader as conversion_reader
from mailgm.parts.conversion import words as conversion_words
from mailgm.parts.conversion.rules import Conversion
from mailgm.parts.conversion.tactics import ConversionTactics
from mailgm.parts.ferries import words as ferries_words
from mailgm.parts.ferries.rules import OneSeaFerries
from mailgm.parts.fleet_limits import words as fleet_limits_words
from mailgm.parts.fleet_limits.rules import FleetLimits, NoConvoys
from mailgm.parts.garrison import drawing as garrison_drawing
from mailgm.parts.garrison import reader as garrison_reader
from mailgm.parts.garrison import words as garrison_words
from mailgm.parts.garrison.rules import CityGarrison
from mailgm.parts.homes import reader as homes_reader
from mailgm.parts.homes import words as homes_words
from mailgm.parts.homes.rules.deal import Deal
from mailgm.parts.homes.rules.declared import DeclaredHomes
from mailgm.parts.homes.rules.last_home import OutWithoutHomes
from mailgm.parts.homes.rules.opening_armies import OpeningArmies
from mailgm.parts.homes.rules.spare import SpareHome
from mailgm.parts.homes.tactics import DeclaredHomesTactics
from mailgm.parts.ice import drawing as ice_drawing
from mailgm.parts.ice import words as ice_words
from mailgm.parts.ice.rules import Ice
from mailgm.parts.militarism import drawing as militarism_drawing
from mailgm.parts.militarism import reader as militarism_reader
from mailgm.parts.militarism.rules.part import Holdings
from mailgm.parts.militarism.rules.resolver import StackedResolver
from mailgm.parts.militarism.tactics import MilitarismTactics
from mailgm.parts.militarism.words import briefing as militarism_briefing_words
from mailgm.parts.militarism.words import bulletin as militarism_bulletin_words
from mailgm.parts.militarism.words import legal_moves as militarism_move_words
from mailgm.parts.militarism.words import outcomes as militarism_outcome_words
from mailgm.parts.moving_capital import drawing as moving_capital_drawing
from mailgm.parts.moving_capital import reader as moving_capital_reader
from mailgm.parts.moving_capital import words as moving_capital_words
from mailgm.parts.moving_capital.rules import MovingCapital
from mailgm.parts.neutrals import words as neutrals_words
from mailgm.parts.neutrals.rules import NeutralUnits
from mailgm.parts.off_board import words as off_board_words
from mailgm.parts.off_board.rules.centres import OffBoardCentres
from mailgm.parts.off_board.rules.reinforcements import Reinforcements
from mailgm.parts.removals.rules import CarefulRemovals
from mailgm.parts.right_hand import words as right_hand_words
from mailgm.parts.right_hand.rules import RightHandRetreat
from mailgm.parts.ring import drawing as ring_drawing
from mailgm.parts.ring import reader as ring_reader
from mailgm.parts.ring.rules import ArtefactDelivered, ArtefactReclaimed, ChampionFalls, HiddenArtefact
from mailgm.parts.ring.tactics import RingTactics
from mailgm.parts.ring.words import conditions as ring_condition_words
from mailgm.parts.ring.words import outcomes as ring_outcome_words
from mailgm.parts.ring.words import whereabouts as ring_whereabouts_words
from mailgm.parts.shared_provinces import drawing as shared_provinces_drawing
from mailgm.parts.shared_provinces import reader as shared_provinces_reader
from mailgm.parts.shared_provinces import words as shared_provinces_words
from mailgm.parts.shared_provinces.rules.parts import Boarding, Piles
from mailgm.parts.shared_provinces.tactics import BoardingTactics, PilesTactics
from mailgm.parts.sides import words as sides_words
from mailgm.parts.sides.rules import Sides
from mailgm.parts.stalemate import words as stalemate_words
from mailgm.parts.stalemate.rules import StalemateDraw
from mailgm.parts.strengths.rules import Strengths
from mailgm.parts.victory import words as victory_words
from mailgm.parts.victory.rules.centres import CentreVictory
from mailgm.parts.victory.rules.goals import PowerVictory
from mailgm.parts.victory.rules.last_turn import LastTurn
from mailgm.parts.victory.rules.units import UnitVictory
from mailgm.parts.victory.rules.winter import WinterVictory
from mailgm.plugins import Plugins, load_plugins
from mailgm.reports import regular_words
from mailgm.rules.catalogue import Catalogue
from mailgm.rules.classic.resolver import ClassicResolver
from mailgm.rules.part import Part, Resolver
from mailgm.rules.tables import VariantError
from mailgm.rules.variant import Variant

__all__ = [
    "FEATURES",
    "CentreVictory",
    "InstalledVariant",
    "NamedTurns",
    "Sealed",
    "catalogue",
    "is_by_hand",
    "load_variant",
    "mover",
    "plugins",
    "waits_for_its_move",
]


@dataclass(frozen=True)
class Feature:
    """Lists all that one folder adds to the judge."""

    resolvers: tuple[type[Resolver], ...] = ()
    parts: tuple[type[Part], ...] = ()
    readers: tuple[Reader, ...] = ()
    words: tuple[ModuleType, ...] = ()
    """The modules that put its orders, reasons and events into words."""
    drawing: tuple[ModuleType, ...] = ()
    """The modules that put it on the map."""
    tactics: tuple[type[Tactics], ...] = ()
    """What the automatic player needs to be told, to play it well."""


FEATURES = {
    "regular": Feature(
        resolvers=(ClassicResolver,),
        readers=(regular_reader.reader,),
        words=(regular_words,),
    ),
    "army_fleets": Feature(
        parts=(ArmyFleets,),
        readers=(army_fleets_reader.reader,),
        words=(army_fleets_words, army_fleets_writing, boarding_text),
        drawing=(army_fleets_drawing,),
        tactics=(ArmyFleetsTactics,),
    ),
    "build_sites": Feature(
        parts=(BuildSites, BuildAnywhere),
        words=(build_sites_words,),
    ),
    "by_hand": Feature(
        resolvers=(ByHand,),
        parts=(NamedTurns,),
        words=(by_hand_words,),
    ),
    "canals": Feature(
        parts=(OptionalCanals,),
    ),
    "carried_armies": Feature(
        parts=(CarriedArmies,),
        readers=(carried_armies_reader.reader,),
        words=(carried_armies_words,),
        tactics=(CarriedArmiesTactics,),
    ),
    "coastal_crawl": Feature(
        parts=(CoastalCrawl,),
    ),
    "conversion": Feature(
        parts=(Conversion,),
        readers=(conversion_reader.reader,),
        words=(conversion_words,),
        tactics=(ConversionTactics,),
    ),
    "ferries": Feature(
        parts=(OneSeaFerries,),
        words=(ferries_words,),
    ),
    "fleet_limits": Feature(
        parts=(FleetLimits, NoConvoys),
        words=(fleet_limits_words,),
    ),
    "garrison": Feature(
        parts=(CityGarrison,),
        readers=(garrison_reader.reader,),
        words=(garrison_words,),
        drawing=(garrison_drawing,),
    ),
    "homes": Feature(
        parts=(Deal, DeclaredHomes, OpeningArmies, OutWithoutHomes, SpareHome),
        readers=(homes_reader.reader,),
        words=(homes_words,),
        tactics=(DeclaredHomesTactics,),
    ),
    "ice": Feature(
        parts=(Ice,),
        words=(ice_words,),
        drawing=(ice_drawing,),
    ),
    "militarism": Feature(
        resolvers=(StackedResolver,),
        parts=(Holdings,),
        readers=(militarism_reader.reader,),
        words=(militarism_outcome_words, militarism_briefing_words, militarism_bulletin_words, militarism_move_words),
        drawing=(militarism_drawing,),
        tactics=(MilitarismTactics,),
    ),
    "moving_capital": Feature(
        parts=(MovingCapital,),
        readers=(moving_capital_reader.reader,),
        words=(moving_capital_words,),
        drawing=(moving_capital_drawing,),
    ),
    "neutrals": Feature(
        parts=(NeutralUnits,),
        words=(neutrals_words,),
    ),
    "removals": Feature(
        parts=(CarefulRemovals,),
    ),
    "right_hand": Feature(
        parts=(RightHandRetreat,),
        words=(right_hand_words,),
    ),
    "off_board": Feature(
        parts=(OffBoardCentres, Reinforcements),
        words=(off_board_words,),
    ),
    "ring": Feature(
        parts=(HiddenArtefact, ArtefactDelivered, ArtefactReclaimed, ChampionFalls),
        readers=(ring_reader.reader,),
        words=(ring_outcome_words, ring_condition_words, ring_whereabouts_words),
        drawing=(ring_drawing,),
        tactics=(RingTactics,),
    ),
    "shared_provinces": Feature(
        parts=(Piles, Boarding),
        readers=(shared_provinces_reader.reader,),
        words=(shared_provinces_words, boarding_text),
        drawing=(shared_provinces_drawing,),
        tactics=(PilesTactics, BoardingTactics),
    ),
    "sides": Feature(
        parts=(Sides,),
        words=(sides_words,),
    ),
    "stalemate": Feature(
        parts=(StalemateDraw,),
        words=(stalemate_words,),
    ),
    "strengths": Feature(
        parts=(Strengths,),
    ),
    "victory": Feature(
        parts=(CentreVictory, LastTurn, PowerVictory, UnitVictory, WinterVictory),
        words=(victory_words,),
    ),
}

_RESOLVERS = {resolver.name: resolver for feature in FEATURES.values() for resolver in feature.resolvers}
_PARTS = {part.name: part for feature in FEATURES.values() for part in feature.parts}
_READERS = {reader.name: reader for feature in FEATURES.values() for reader in feature.readers}
_TACTICS = {tactics.name: tactics for feature in FEATURES.values() for tactics in feature.tactics}


@cache
def plugins() -> Plugins:
    """Load the parts that installed packages offer."""
    return load_plugins(_PARTS)


@cache
def catalogue() -> Catalogue:
    """Gather the shipped resolvers and parts, and those of installed packages."""
    installed = plugins().parts
    readers = {name: part.reader for name, part in installed.items() if part.reader}
    return Catalogue(_RESOLVERS, {**_PARTS, **installed}, _READERS | readers, _TACTICS)


class InstalledVariant(Variant):
    """Builds a variant from this installation's catalogue. Packages know it as `mailgm.kit.parts.Variant`."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        super().__init__(data, catalogue())
        for number, part in enumerate(self.parts, start=1):
            if part.grammar:
                try:
                    check_package_grammar(self, part)
                except ValueError as error:
                    raise VariantError(f"parts[{number}].use", f"{part.name} can't be used: {error}") from None


def load_variant(data: Mapping[str, Any]) -> Variant:
    """Build a variant from its data. Raises `VariantError`."""
    return InstalledVariant(data)
