"""What a GM can set for one game. Lengths of time are in seconds."""

from enum import StrEnum

from mailgm.language.dates import DAY, Schedule
from mailgm.rules.records import record


class Seasons(StrEnum):
    """Says whether retreats and builds are ordered along with the moves, or have deadlines of their own."""

    AUTO = "auto"
    POSTAL = "postal"
    SEPARATE = "separate"
    COMBINED = "combined"


class PressColour(StrEnum):
    """Names the colours of press. Each allows those before it."""

    NONE = "none"
    WHITE = "white"
    GREY = "grey"
    BLACK = "black"


class Silence(StrEnum):
    """Says what a player who doesn't vote on a proposal is counted as."""

    NO = "no"
    YES = "yes"
    ABSTAIN = "abstain"


class Disorder(StrEnum):
    """Says what a power does while it has no player."""

    HOLD = "hold"
    AUTO = "auto"


@record("settings")
class Settings:
    """Holds one game's settings."""

    schedule: Schedule
    seasons: Seasons = Seasons.AUTO
    short_deadline: int = 2 * DAY
    """The time allowed for retreats and builds."""
    grace: int = DAY
    reminders: tuple[int, ...] = (DAY,)
    press: PressColour = PressColour.WHITE
    early_runs: bool = False
    review: bool = False
    approval: bool = False
    named_countries: bool = False
    anonymous: bool = False
    dias: bool = False
    """A draw must include all survivors."""
    silence: Silence = Silence.NO
    disorder: Disorder = Disorder.HOLD
    last_year: int | None = None
    separation_requests: int = 2
    combines_first_winter: bool = False
    standing_orders: bool = False
    proxies: bool = False
    open_addresses: bool = False
