"""Commands as people say them: the politeness round a request, and the everyday ways of making one.

Nothing here knows of any game. A wording is only a candidate, which the club checks against its games and powers.
"""

import re
from collections.abc import Iterator

_GREETING = (
    r"(?:hi|hello|hey|dear)(?: \w+)?[,!:]|hi|hello|ok(?:ay)?|oh|oops|whoops|sorry|actually|and|also|so|then|p\.?s\b\.?"
)
_ASKING = (
    r"please|pls|plz|kindly|(?:can|could|would|will) you|(?:can|could|may) i|let me"
    r"|i(?:'d| would)(?: really)? (?:like|love)(?: to)?|i (?:want|wish|need|have)(?= to ) to|i hereby"
)
_LEAD = re.compile(rf"(?:(?:{_GREETING}|{_ASKING})[,:]? +){{1,5}}", re.I)
_TRAIL = re.compile(r"(?:[ ,]+(?:please|pls|plz|thanks|thank you|thx|cheers|for me|if possible)){1,3}$", re.I)
_ASSENT = re.compile(
    r"(?:(?:yes|yeah|yep|sure|great|cool|please|thanks|thank you|(?:that )?sounds \w+)(?:[ ,.!-]+|$))+", re.I
)
_WISH_TO_JOIN = re.compile(
    r"(?:sign|count|deal|put) me (?:up|in|down)|i'm in|i am in|(?:i'll |i will )?join(?: (?:it|in|(?:the|that) game))?",
    re.I,
)
_ADOPTING = re.compile(
    r"\b(?:these|those|them|above|below|same|ditto|use|go with|agreed?|confirm\w*|my orders)\b|^\W*(?:yes|ok|fine)\b",
    re.I,
)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?]) +(?=[A-Z]|wh(?:at|en|ere)|did |how )")

_THE_DRAW = r"(?:the |a |this |that |any )?(?:proposed |[\w/-]+ )?draw(?: proposal| vote| offer)?"
_I_VOTE = r"(?:(?:i|we) (?:will )?vote|vote|(?:i'm |i am )?voting|my vote is|my vote):?"
_ON = r",? (?:on|to|for|in|re)"
_VIEW = r"status|map|summary|history|rules|ratings|rulings|openings|orders|account|balance|help|commands"
_SEND_ME = r"(?:(?:send|show|give)(?: me)? |see |have |get )?(?:the |an? )?(?:current |latest )?"
_NAMED = r"(?:(?: (?:of|for|in|on))? (?P<name>.+))?"

# Each pattern must match a whole request. The first column is the command that it may mean.
_WORDINGS = (
    ("SET NODRAW", rf"{_I_VOTE} (?:(?:no|nay){_ON}|against|no) {_THE_DRAW}"),
    ("SET NODRAW", rf"(?:i )?(?:reject|veto|refuse|oppose|decline|(?:don't|do not) (?:want|accept)) {_THE_DRAW}"),
    ("SET NODRAW", rf"no to {_THE_DRAW}|draw(?: vote)?: ?no|(?:i )?(?:withdraw|cancel|retract) my draw vote"),
    ("SET DRAW", rf"{_I_VOTE} (?:(?:yes|aye){_ON}|for|in favou?r of) (?:the|a|this) draw(?: proposal)?"),
    ("SET DRAW", r"(?:i )?(?:accept|agree to) (?:the|a|this) draw|yes to the draw|draw(?: vote)?: ?yes"),
    ("SET DRAW", rf"{_I_VOTE} (?:to |for )?draw"),
    ("PROPOSE DRAW", r"(?:i )?propose (?:the|a) draw"),
    ("PROPOSE DRAW {powers}", r"(?:i )?propose an? (?P<powers>.+) draw"),
    ("SET DRAW {powers}", rf"{_I_VOTE} (?:yes{_ON}|for) (?:the|an?) (?P<powers>.+) draw"),
    ("SET DRAW {powers}", rf"{_I_VOTE} for a draw (?:between|among|of) (?P<powers>.+)"),
    ("SET CONCEDE {powers}", rf"(?:i |{_I_VOTE} to )?concede(?: the game)? to (?P<powers>.+)"),
    ("VOTE {answer}", rf"{_I_VOTE} (?P<answer>yes|no)(?:{_ON} (?:the|your|this|that)(?: \S+){{1,4}})?"),
    (
        "SET PREFERENCE {powers}",
        r"(?:set )?(?:my )?(?:\w+ )?pref(?:erence)?s?(?: list)?(?::| are:?| is:?| to)? (?P<powers>.+)",
    ),
    ("SET PREFERENCE {powers}", r"(?:i(?:'d| would)? prefer(?: to play)?|play(?: as)?|be) (?P<powers>.+)"),
    ("SET TIMEZONE {zone}", r"(?:set |change )?(?:my )?time ?zone(?::| is| to) (?P<zone>.+)"),
    ("SET ABSENCE {dates}", r"i(?:'m| am|'ll be| will be) (?:away|on holiday|on vacation) (?:from )?(?P<dates>.+)"),
    ("SET ABSENCE {dates}", r"(?:absence|away|holiday|vacation): (?:from )?(?P<dates>.+)"),
    ("SET NAME {who}", r"(?:set|change) my name to (?P<who>.+)"),
    ("SET ADDRESS {to}", r"(?:(?:set|change) )?my (?:new )?(?:e-?mail|(?:e-?mail )?address)(?: to| is|:) (?P<to>\S+)"),
    ("SET PASSWORD {secret}", r"(?:set|change) my password to (?P<secret>\S+)"),
    ("SET WAIT", r"wait (?:for|until|till) the deadline|(?:don't|do not) (?:run|process)(?: the turn| it)? early"),
    (
        "REQUEST SEPARATION",
        r"(?:(?:i )?(?:request|ask for|want|vote for) )?(?:a )?(?:seasons? )?separation(?: of (?:the )?seasons)?"
        r"|(?:separate|split) (?:the )?seasons",
    ),
    ("UNDO", r"(?:undo|revert) (?:that|it|(?:my|the|that) (?:last |latest )?(?:change|letter|e-?mail|message))"),
    ("UNDO", r"(?:(?:go back|revert) to|bring back|restore) my (?:previous|earlier|old) (?:orders|set)"),
    ("RESIGN", r"(?:i (?:must |am going to )?)?(?:resign|quit|drop out)(?: (?:from |of )?(?:the|this) game)?"),
    ("RESIGN", r"stop playing(?: (?:the|this) game)?|leave (?:the|this) game"),
    ("SET MAPS OFF", r"(?:no(?: more)?|stop(?: sending)?(?: me)?|turn off)(?: the)? maps|(?:turn (?:the )?)?maps off"),
    ("SET FORMAT TEXT", r"(?:send(?: me)? |use )?(?:plain text(?: only)?|text only)|no html"),
    (
        "PRACTICE {power}",
        r"(?:(?:(?:try|play|start|have|do|give me) )?(?:an? |the |some )?practi[cs]e(?: game)?"
        r"|(?:play|try)(?: a game)? against (?:the computer|the bots?|bots))(?: first| now)?(?: as (?P<power>.+))?",
    ),
    ("JOIN {name}", r"(?:i(?:'ll| will) )?join(?::| in)? (?P<name>.+)"),
    (
        "JOIN {name}",
        r"(?:(?:sign (?:me )?up|put me down|count me in|register(?: me)?) for|add me to|play(?: in)?) (?P<name>.+)",
    ),
    ("OBSERVE {name}", r"(?:observe|watch|follow):? (?P<name>.+)"),
    ("STANDBY {name}", rf"(?:be an? |put me down as an? )?stand[- ]?by{_NAMED}"),
    ("WITHDRAW {name}", r"(?:withdraw(?: me)?(?: from)?|stop (?:observing|watching)):? (?P<name>.+)"),
    ("SUBSCRIBE", r"subscribe(?: me)?(?: to (?:the|your) zine)?|(?:add me to|put me on) the (?:zine's |mailing )?list"),
    (
        "UNSUBSCRIBE",
        r"(?:unsubscribe(?: me)? from|take me off|remove me from|stop sending(?: me)?) "
        r"(?:the|your) (?:zine|mailing list|list)",
    ),
    ("{view} {name}", rf"{_SEND_ME}(?P<view>{_VIEW}):?{_NAMED}"),
    ("{view} {name}", rf"what(?:'s| is| are) (?:the|my) (?:current )?(?P<view>{_VIEW}){_NAMED}"),
    ("{view}", r"(?:send|show)(?: me)? my (?P<view>orders|status|account|balance)"),
    (
        "OPENINGS",
        r"(?:what|which|are there any) games (?:are )?(?:open|forming)|(?:are there )?any (?:openings|open games)",
    ),
    ("LIST", r"(?:list|(?:send|show)(?: me)? (?:the|a) list of) (?:the )?(?:games|variants)"),
    ("RESEND", r"(?:resend|re-send)(?: me)? the (?:last |latest )?results|send(?: me)? the (?:last )?results again"),
    (
        "CREATE {game} {name}",
        r"create:? (?:an? )?(?:new )?(?:game )?(?:called |named )?(?P<game>[\w-]+)[,:]? "
        r"(?:(?:as|with|using|of) )?(?:variant:? )?(?P<name>.+)",
    ),
    (
        "CREATE {game} {name}",
        r"create an? (?:new )?(?:game of )?(?P<name>.+?)(?: game)? (?:called|named) (?P<game>[\w-]+)",
    ),
    (
        "{verb}",
        r"(?P<verb>start|pause|resume|terminate|process|publish) (?:the|this) (?:game|turn|phase|issue)(?: now)?",
    ),
    ("DELETE GAME {name}", r"delete (?:the )?game:? (?P<name>.+)"),
    ("GAME {name}", r"game:? (?P<name>.+)"),
    ("EXTEND {time}", r"(?:extend|postpone|move|put back) the deadline (?:by|for) (?P<time>.+)"),
    ("SET DEADLINE {time}", r"(?:extend|postpone|move|set|change) the deadline (?:to|until) (?P<time>.+)"),
)
_COMPILED = tuple((command, re.compile(pattern, re.I)) for command, pattern in _WORDINGS)

_PLEASANTRY_TEXT = """
    a afternoon again all best bye cheers dear evening fine for gm good got great hello hey hi it judge kind lot luck
    many morning much noted ok okay perfect received regards sincerely so ta thank thanks that the thx very wishes you
    yours
"""
_PLEASANTRIES = frozenset(_PLEASANTRY_TEXT.split())
_MOST_WORDS_IN_A_NAME = 3


def sentences(line: str) -> list[str]:
    """Cut a line into its sentences."""
    return _SENTENCE_BREAK.split(line)


def bare(sentence: str) -> str:
    """Tidy a sentence's spaces and apostrophes, and take off the marks round it."""
    return " ".join(sentence.replace("’", "'").split()).strip('.!?,*"“” ')


def without_politeness(sentence: str) -> str:
    """Take the greeting, the "could you" and the "please" off a request."""
    request = _TRAIL.sub("", bare(sentence))
    lead = _LEAD.match(request)
    if lead:
        request = request[lead.end() :]
    return bare(request)


def without_assent(sentence: str) -> str:
    """Take a "yes please" or the like off the start of a sentence."""
    assent = _ASSENT.match(sentence)
    return sentence[assent.end() :] if assent else sentence


def is_wish_to_join(request: str) -> bool:
    """Say whether a request asks to join without naming a game, as "sign me up" does."""
    return _WISH_TO_JOIN.fullmatch(request) is not None


def adopts_quotation(line: str) -> bool:
    """Say whether a line may make the orders that its letter quotes the writer's own, as "Please use those" does."""
    return _ADOPTING.search(line) is not None


def wordings(request: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each command that a request may mean, as a form for `fill` and the words that go in its blanks."""
    for form, pattern in _COMPILED:
        found = pattern.fullmatch(request)
        if found:
            yield form, found.groupdict("")


def fill(form: str, blanks: dict[str, str]) -> str:
    """Write a command out, with its first word in capitals."""
    verb, _, rest = form.format_map(blanks).partition(" ")
    return f"{verb.upper()} {rest}".strip()


def says_something(lines: list[str]) -> bool:
    """Say whether the lines hold more than greetings, thanks and the name that is signed under them."""
    written = [line for line in lines if any(character.isalnum() for character in line)]
    for number, line in enumerate(written):
        words = re.findall(r"[\w$£€?']+", line)
        others = [word for word in words if word.lower() not in _PLEASANTRIES]
        is_name = len(others) <= _MOST_WORDS_IN_A_NAME and all(word.isalpha() and word.istitle() for word in others)
        has_place_for_name = words[0].lower() in _PLEASANTRIES or 0 < number == len(written) - 1
        if others and not (is_name and has_place_for_name):
            return True
    return False
