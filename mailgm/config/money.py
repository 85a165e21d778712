"""Amounts of money as people write them, read exactly or refused, and written back."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class _CurrencyNames:
    """What people call a currency, and its hundredth part, in lower case."""

    whole: tuple[str, ...]
    hundredth: tuple[str, ...] = ()


_LARGEST = Decimal(1_000_000)
_LONGEST_TEXT = 59
_CENTS = ("¢", "c", "ct", "cent", "cents")
_CURRENCIES = (
    _CurrencyNames(("$", "usd", "us$", "dollar", "dollars"), _CENTS),
    _CurrencyNames(("€", "eur", "euro", "euros"), _CENTS),
    _CurrencyNames(("£", "gbp", "pound", "pounds"), ("p", "penny", "pence")),
)
# A dash with a space after it may be only punctuation, so it is refused.
_AMOUNT = re.compile(
    r"(?P<outer_sign>[+-]?)(?! )(?P<unit_before>[^\d.,+-]*?) ?"
    r"(?P<inner_sign>[+-]?)(?P<figures>[0-9.,]*[0-9]) ?(?P<unit_after>[^\d.,+-]*)"
)
_PLAIN_NUMBER = re.compile(r"([0-9]*)(?:[.,]([0-9]{1,2}))?")
# "1,000" could be one or a thousand. A mark between thousands is safe only with the other mark before two decimals.
_GROUPED_NUMBER = re.compile(r"([1-9][0-9]{0,2})([.,])([0-9]{3})(?!\2)[.,]([0-9]{2})")


def read_money(text: str, currency: str) -> Decimal:
    """Read an amount in the given currency. Raises ValueError with a message for the writer."""
    found = _match_amount(text)
    if found is None:
        raise ValueError(f"That isn't an amount of money. Write it like {write_money(Decimal('2.25'), currency)}")
    unit = unicodedata.normalize("NFKC", found["unit_before"] or found["unit_after"])
    figures = found["figures"]
    names = _names_of(currency)
    if found["unit_after"] and unit in names.hundredth:
        if not figures.isdigit():
            raise ValueError(f"Write a whole number before {unit}, as in 50{names.hundredth[0]}")
        amount = Decimal(figures).scaleb(-2)
    elif not unit or unit in names.whole:
        amount = _read_number(figures)
    else:
        raise ValueError(f"The accounts are kept in {currency}, and that amount is in something else")
    if amount >= _LARGEST:
        raise ValueError("An amount must be less than a million")
    if "-" in (found["outer_sign"], found["inner_sign"]):
        return -amount
    return amount


def write_money(amount: Decimal, currency: str) -> str:
    """Write an amount with a currency's sign before it, or its code after it."""
    sign = "-" if amount < 0 else ""
    figures = f"{abs(amount):.2f}"
    if currency[-1].isalpha():
        return f"{sign}{figures} {currency}"
    return f"{sign}{currency}{figures}"


def _match_amount(text: str) -> re.Match[str] | None:
    """Split an amount into its pieces. It may have one sign and one unit at most."""
    text = text.replace("−", "-").replace("–", "-")
    text = " ".join(text.split()).lower().rstrip(".!")
    if len(text) > _LONGEST_TEXT:
        return None
    found = _AMOUNT.fullmatch(text)
    if found is None:
        return None
    has_two_signs = found["outer_sign"] and found["inner_sign"]
    has_two_units = found["unit_before"] and found["unit_after"]
    if has_two_signs or has_two_units:
        return None
    return found


def _names_of(currency: str) -> _CurrencyNames:
    name = unicodedata.normalize("NFKC", currency).lower()
    for names in _CURRENCIES:
        if name in names.whole:
            return names
    return _CurrencyNames((name,))


def _read_number(figures: str) -> Decimal:
    plain = _PLAIN_NUMBER.fullmatch(figures)
    if plain:
        units, decimals = plain.groups()
        return Decimal(f"{units or 0}.{decimals or 0}")
    grouped = _GROUPED_NUMBER.fullmatch(figures)
    if grouped:
        thousands, _mark, units, decimals = grouped.groups()
        return Decimal(f"{thousands}{units}.{decimals}")
    raise ValueError("That number could be misread. Use no mark between thousands, and two decimal places at most")
