"""The `[accounts]` section, which is the zine's price list."""

from decimal import Decimal
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from mailgm.config.money import read_money
from mailgm.config.values import AnyCase, BadKeyError, ConfigSection, Count, Line

_USUAL_CURRENCY = "$"


def _price(value: object, info: ValidationInfo) -> Decimal:
    if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
        raise ValueError('must be an amount in quotation marks, like "2.25", so that it is read exactly')
    context = info.context or {}
    amount = read_money(str(value), context.get("currency", _USUAL_CURRENCY))
    if amount < 0:
        raise ValueError("can't be less than nothing")
    return amount


Price = Annotated[Decimal, BeforeValidator(_price)]


class Bundle(ConfigSection):
    """A price for several issues bought together."""

    issues: Annotated[Count, Field(le=1000)]
    price: Price


class Membership(ConfigSection):
    """The game fees for members of one club or society."""

    name: Line
    first_game: Price
    further_game: Price | None = None


class SpecialGame(ConfigSection):
    """One game's own fee, in place of the usual ones."""

    name: Annotated[Line, AnyCase]
    fee: Price
    deposit: Price | None = None
    includes_issues: bool = False


class Accounts(ConfigSection):
    """The `[accounts]` section: what issues and games cost."""

    currency: Line = _USUAL_CURRENCY
    per_issue: Price | None = None
    bundle: Bundle | None = None
    per_year: Price | None = None
    first_game: Price = Decimal(0)
    further_game: Price | None = None
    first_game_once: bool = False
    deposit: Price = Decimal(0)
    players_must_subscribe: bool = False
    members: tuple[Membership, ...] = ()
    games: tuple[SpecialGame, ...] = ()

    @field_validator("currency")
    @classmethod
    def _read_the_prices_in_it(cls, currency: str, info: ValidationInfo) -> str:
        currency = currency.strip()
        if len(currency) > 10 or any(mark in "0123456789.,+- " for mark in currency):
            raise ValueError('must be a sign or a short code with no point in it, like "£" or "CHF"')
        # The prices are checked after this field, because they are declared after it, and find the currency here.
        if info.context is not None:
            info.context["currency"] = currency
        return currency

    @model_validator(mode="after")
    def _check(self) -> Self:
        for key, rows in (("members", self.members), ("games", self.games)):
            names = {_comparable(row.name) for row in rows}
            if len(names) < len(rows):
                raise BadKeyError(key, "two of them have the same name")
        if self.membership("none"):
            raise BadKeyError("members", 'none can be called "none", which is the word that ends a membership')
        return self

    def membership(self, name: str) -> Membership | None:
        """Find a membership by its name, whatever the case and spacing."""
        for membership in self.members:
            if _comparable(membership.name) == _comparable(name):
                return membership
        return None

    def special(self, game: str) -> SpecialGame | None:
        """Find a game's own prices, if it has any."""
        for special_game in self.games:
            if special_game.name == game:
                return special_game
        return None


def _comparable(name: str) -> str:
    return " ".join(name.casefold().split())
