"""The plain questions that the judge can answer by itself, each as the command that answers it.

A pattern must match the whole question, so one that asks anything more, such as "can the deadline be later?", is left
for the GM.
"""

import re
from typing import NamedTuple

from mailgm.language.everyday import bare, without_politeness

_LONGEST_QUESTION = 200
_LEAD = re.compile(
    r"(?:(?:sorry|btw|by the way|(?:just )?(?:a |one )?(?:quick )?question|just (?:checking|to check|wondering)|but"
    r"|i(?: was|'m| am)(?: just)? wondering|i wonder|i forg[eo]t|do you know|(?:i'd like |i want )?(?:to )?know"
    r"|(?:tell|remind|show|send|give)(?: me)?(?: of)?|let me know|confirm|check|list|ask|see|please|judge|gm)[,:]?"
    r"(?: -)? +)+(?:(?:if|whether|that) )?",
    re.I,
)
_TRAIL = re.compile(
    r"(?:,? (?:again|now|right now|yet|exactly|then|already|ok(?:ay)?|all ?right|safely|so far|here|legally|next"
    r"|(?:for |in )?(?:this|the next|the current|next) (?:turn|phase|season|move|round|game)"
    r"|(?:for |in |this )(?:the )?(?:spring|fall|autumn|winter)(?: \d{2,4})?"
    r"|yesterday|today|earlier|last night|this morning|in my time ?zone))+$",
    re.I,
)
_JOINT = re.compile(r",? and |, ", re.I)

_IS = r"(?:'?s| is| are)"
_KIND = r"(?:(?:fleet|army|armies|unit|piece|ship|boat|corps|plane|task force|force|stack)s?|\*?\d?[sdt]?[af]|\d?[ctp])"
_UNITS = rf"(?:i|we|(?:each of |all )?(?:my|our) {_KIND})"
_THE_UNIT = rf"(?:(?:my|our|the|\w+'s) )?(?:{_KIND} (?:(?:in|at|on) )?)?(?P<place>.+?)(?: {_KIND})?"
_ACT = (
    r"(?:legally )?(?:do|go|move|retreat|reach|sail|attack|support|convoy|build|remove|disband|order|make|give|play)"
    r"(?: (?:to|in|into))?"
)
_WHICH = r"(?:what|where|who|whom|which|(?:what|which) (?:moves|orders|provinces|places|spaces|units))"
_OPTIONS = r"(?:(?:legal|possible|valid|available) (?:moves|orders|retreats|builds)|moves|options|choices)"
_DEADLINE = r"(?:(?:the|my|our|this turn's) )?(?:(?:next|current|orders?|spring|fall|winter) )?dead ?line"
_WHEN = r"(?:(?:by )?when|what|what (?:time|day|date))"
_ORDERS = r"(?:(?:my|our|the) )?(?:(?:last|latest|new|spring|fall|winter) )?(?:orders?|moves?|builds?|retreats?)"
_SENT = rf"(?:{_ORDERS}|my (?:last )?(?:e-?mail|mail|letter|message))(?: (?:that )?i sent)?"
_GOT = r"(?:get|got|gotten|receive|received|have|see|seen|record|recorded|accept|accepted)"
_IN_GAME = r"(?: (?:for|in|of) (?P<game>[\w-]+))?"

_QUESTIONS = (
    ("MOVES", rf"{_WHICH} (?:(?:can|could|may) {_UNITS}|{_UNITS} can|(?:am i|(?:is|are) {_UNITS}) \w+ to) {_ACT}"),
    ("MOVES", rf"(?:what{_IS} )?(?:all )?(?:my|our|the) {_OPTIONS}(?<!my moves)(?<!the moves)(?<!our moves)"),
    ("MOVES", rf"what{_IS} my moves|(?:legal|possible) moves"),
    ("MOVES", rf"(?:what|which) (?:{_OPTIONS}|orders) (?:do i have|are (?:there|legal|possible|available|allowed))"),
    ("MOVES", rf"{_WHICH} (?:can|could|may) (?:i|we) {_ACT} (?:(?:with|from) )?{_THE_UNIT}(?: to)?"),
    ("MOVES", rf"{_WHICH} (?:can|could|may) {_THE_UNIT} {_ACT}"),
    ("MOVES", rf"{_WHICH} {_THE_UNIT} can {_ACT}"),
    ("MOVES", rf"{_WHICH} (?:is|are) {_THE_UNIT} (?:allowed|able) to {_ACT}"),
    ("MOVES", rf"(?:what|which) {_OPTIONS} (?:does|do) {_THE_UNIT} have"),
    ("MOVES", rf"(?:what|which) {_OPTIONS} (?:are (?:\w+ )?(?:for|to|from)|do i have (?:for|with|in)) {_THE_UNIT}"),
    ("MOVES", rf"(?:what{_IS} )?(?:(?:my|the) )?{_OPTIONS} (?:for|of|from|in|with) {_THE_UNIT}"),
    ("MOVES", rf"moves:? (?!to )(?:{_UNITS}|{_THE_UNIT})"),
    ("DEADLINE", rf"(?:{_WHEN}{_IS} )?{_DEADLINE}{_IN_GAME}(?: is| due)?"),
    ("DEADLINE", rf"{_WHEN} {_DEADLINE}{_IN_GAME} is"),
    ("DEADLINE", rf"{_WHEN}{_IS} (?:{_ORDERS}|it|the (?:next )?turn) due{_IN_GAME}(?: by| in)?"),
    ("DEADLINE", rf"{_WHEN} {_ORDERS} (?:are|is) due"),
    (
        "DEADLINE",
        rf"(?:by )?when (?:do (?:i|we) (?:need|have) to|must i|should i) (?:send|submit|get|order|move|have)"
        rf"(?: in)?(?: {_ORDERS})?(?: in)?(?: by)?|(?:by )?when do you (?:need|want) {_ORDERS}(?: by)?",
    ),
    (
        "DEADLINE",
        rf"how (?:long|much (?:time|longer)|many (?:days|hours)) (?:(?:do (?:i|we) have|have (?:i|we) got|is|are)"
        rf"(?: there| it)?(?: left)?|left)? ?(?:(?:until|till|before|to) {_DEADLINE}|to (?:send|submit) {_ORDERS})?",
    ),
    ("DEADLINE", r"when(?:'s| is| does| will) (?:the|this) (?:next )?(?:turn|phase|adjudication)(?: run| end)?"),
    ("ORDERS", rf"(?:(?:did|have|do) you|(?:did|has) the judge|you|you've|you have) {_GOT} {_SENT}{_IN_GAME}"),
    ("ORDERS", rf"(?:(?:did|have|has) )?{_SENT} (?:arrived?|reached? you|(?:get|got|go|gone|went|come|came) through)"),
    ("ORDERS", rf"(?:are|is|were|was|have|has) {_SENT} (?:been )?(?:in|on file|received|recorded|filed|accepted)"),
    ("ORDERS", rf"did {_SENT} (?:reach you|count|make it|get to you)"),
    ("ORDERS", r"what (?:did i|have i) (?:order|ordered|send|sent|submit|submitted)"),
    ("ORDERS", r"(?:what|which) orders (?:do (?:you|i) have|have you got|are|did i send)(?: on file)?(?: for me)?"),
    ("ORDERS", rf"(?:have|did) i (?:already )?(?:ordered|(?:sent|send|submit|submitted)(?: in)? {_ORDERS})"),
    ("STATUS", r"(?:who|what|(?:what|which) (?:power|country)) (?:am i(?: playing)?|do i (?:play|have))"),
    ("STATUS", r"where are my units|(?:what|which) units do i have|how many (?:units|cent(?:re|er)s) do i have"),
    ("STATUS", r"who(?:'s| is| else is) (?:playing|waiting|in the game)|who (?:are the (?:other )?players|has joined)"),
    ("STATUS", r"what are my (?:units|cent(?:re|er)s)|when (?:does|will) it (?:start|begin)"),
    ("STATUS", r"who(?:(?:'s| is)(?: playing)?| plays| has) (?P<power>[\w -]+)"),
    ("STATUS", r"(?:what|which) (?:turn|phase|season|year) is (?:it|this)|how many (?:more )?players do we need"),
    ("STATUS", r"has the game (?:started|begun)|when (?:does|will|do) (?:the game|we) (?:start|begin)"),
    ("HELP", r"how do(?:es)? (?:i (?:play|(?:send|write|submit|give) (?:my )?orders)|(?:this|it) work)"),
    ("HELP", r"what (?:can i (?:say|write)|(?:are the commands|commands are there))"),
    (
        "HELP PRESS TO",
        r"how (?:do|can) i (?:(?:talk|write|speak|send (?:an? )?(?:message|letter|press|e?mail)s?) to|negotiate with"
        r"|contact|message|e?mail) (?:the other |other |another |a )?\w+|how (?:do|can) i (?:send press|negotiate)",
    ),
    ("HELP ORDERS", r"how do i (?:(?:write|order|do|give) an? )?(?:move|support|convoy|build|retreat)(?: an? \w+)?"),
    ("OPENINGS", r"(?:can|could|may) i (?:play|join)(?: in)?(?: (?:a game(?: of diplomacy)?|diplomacy))?"),
    ("OPENINGS", r"how (?:do|can) i (?:join(?: a game)?|sign up)"),
)
_COMPILED = tuple((verb, re.compile(pattern, re.I)) for verb, pattern in _QUESTIONS)
_MAY_IT = re.compile(
    rf"(?:can|could|may|is) {_THE_UNIT}"
    rf"(?:(?: (?:allowed|able) to)? {_ACT} [^,.?]+| ?(?:-+>?|to |[sc] )[^,.?]+ (?:legal|allowed|possible))\?",
    re.I,
)
"""A question such as "Can A Paris move to Burgundy?" or "Is A Par-Bur legal?", which the unit's moves answer."""
_WISH = re.compile(r"\b(?:please|pls|instead|you|i|we)\b", re.I)
"""With one of these, such a question may be a polite order."""
_ABOUT_A_UNIT = re.compile(rf"\b(?:my|our) {_KIND} (?:in|at|on) ", re.I)
_UNIT = re.compile(_THE_UNIT, re.I)


class PlainQuestion(NamedTuple):
    """A question as a command's verb, with the words that may name its province, its game or a power."""

    verb: str
    place: str = ""
    game: str = ""
    is_about_a_unit: bool = False
    """It surely asks about one of the sender's units, even if `place` is misspelt."""
    power: str = ""


def read_questions(sentence: str) -> list[PlainQuestion]:
    """Read a sentence as one plain question, or as several joined by "and". The list is empty for anything else."""
    if len(sentence) > _LONGEST_QUESTION or sentence.rstrip().endswith(":"):
        return []
    if sentence.startswith(("the ", "my ", "our ")):
        return []  # It is the end of a sentence that a mail program has wrapped, such as "Can you move/the deadline?"
    if sentence.strip().lower() == "moves?":
        return [PlainQuestion("MOVES")]
    may_it = _MAY_IT.fullmatch(_LEAD.sub("", sentence.strip(), count=1))
    if may_it and not _WISH.search(sentence):
        return [PlainQuestion("MOVES", may_it["place"])]
    parts = _JOINT.split(without_politeness(sentence))
    if len(parts) > 1:
        questions = [question for question in map(_read_question, parts) if question]
        if len(questions) == len(parts):
            return questions
    question = _read_question(sentence)
    return [question] if question else []


def place_of_unit(words: str) -> str:
    """Take the unit's type and the like off words such as "my fleet in London", and leave the place."""
    found = _UNIT.fullmatch(bare(words))
    return found["place"] if found else words


def _read_question(sentence: str) -> PlainQuestion | None:
    request = without_politeness(sentence)
    lead = _LEAD.match(request)
    if lead:
        request = without_politeness(request[lead.end() :])
    # Politeness can be the question itself, as in "Can I play?", so the sentence is also tried with "can I" put back.
    wordings = [_TRAIL.sub("", request)]
    if re.search(r"\b(?:can|could|may) i\b|\b(?:like|love|want) to\b", sentence, re.I):
        wordings.append(f"can I {wordings[0]}")
    for verb, pattern in _COMPILED:
        for wording in wordings:
            found = pattern.fullmatch(wording)
            if found:
                blanks = found.groupdict("")
                is_about_a_unit = _ABOUT_A_UNIT.search(wording) is not None and wording.lower().startswith("wh")
                place, game, power = (blanks.get(name, "") for name in ("place", "game", "power"))
                return PlainQuestion(verb, place, game, is_about_a_unit, power)
    return None
