"""The everyday words by which unread text is weighed. They are written as `split_words` gives them.

No word here makes the judge obey anything that the grammar hasn't read. A word that is missing costs an offer, or
makes the judge ask where it needn't have.
"""


def word_set(text: str) -> frozenset[str]:
    """Make a set of the words in a text."""
    return frozenset(text.split())


ORDER_VERBS = word_set(
    """hold holds holding support supports supporting supported convoy convoys convoying convoyed build builds
    building retreat retreats retreating disband disbands disbanding remove removes waive waives move moves moving
    attack attacks"""
)
"""The verbs that raise a doubt by themselves."""

VERBS = {
    "H": word_set(
        "stay stays staying sit sits leave keep keeps remain dig digs put halt halten tient reste tiene blijft"
        " bleibt steht resta ferma mantiene queda nothing"
    ),
    "S": word_set(
        """supported backing backed backs help helps helping helped assist assists assisting aid aids cover covers
        behind unterstutzt soutient appoggia supporta sostiene apoya steunt prop props propped propping shore shores
        bolster bolsters reinforce reinforces defend lends apoyo supporto steun soutien lend"""
    ),
    "C": word_set(
        "convoyed ferry ferries ferrying carry carrying shipping transporting lift convoie convoglia geleitet"
    ),
    "-": word_set("take takes taking towards toward nach vers naar hit hits bounce grab try"),
    "B": word_set("building launch raise baue construis costruisco construyo bouw"),
    "D": word_set(
        "disbanding rid scuttle sink sinks scrap lose drop kill die dies farewell goodbye sacrifice off blow otb"
    ),
    "WAIVE": word_set("pass skip unused forgo decline save"),
}
"""What people say besides the grammar's own verbs, under the sign with which `write_order` writes the verb."""

FOLLOWING = word_set("follow follows fill fills backfill backfills vacated vacates leaves left space gap place")
"""These send a unit to the province that another is leaving."""
STANDING_FOR_A_UNIT = word_set("it him her them that this")

FLEETS = word_set("boat boats ships hull navies flotte flotta flota vloot")
ARMIES = word_set("soldiers lads garrison infantry armee armata esercito ejercito leger")
PLURALS = word_set("armies fleets units boats ships navies")
EVERY_UNIT = word_set(
    "all everyone everybody everything rest others both them nobody other lot bunch pieces forces men"
)
TOWARDS = word_set(
    "- to into onto towards toward on against for nach vers naar take attack attacks attaque ataca attacca greift"
)
MOVING = word_set("move moves moving go going send sending")
AWAY = word_set("from")
CLAUSE_BREAKS = word_set(", ; and & while but so with then except")
NEGATIONS = word_set("not no never dont doesnt shouldnt mustnt wont nor without isnt arent neither none")

CANCELLING = word_set(
    """cancel cancels cancelled canceled cancelling scratch scrap scrub strike ignore disregard forget withdraw
    withdrawn retract rescind revoke undo delete discard void erase wipe bin ditch belay nevermind kidding joking joke
    jk scrapped scratched deleted rejected abandoned"""
)
CANCELLING_PHRASES = (
    r"(?:throw|toss|cross|chuck|rub|leave)\w* (?:\w+ ){0,2}(?:out|away)|take (?:\w+ ){1,4}back|take back|never mind"
    r"|no longer|start(?:ing)? (?:over|again|afresh)|changed? (?:of|my) (?:mind|heart)"
    r"|decided against|clear (?:my|all)"
    r"|(?:dont|do not|not to) (?:\w+ )?(?:file|enter|use|send|submit|do|count|process|want|take)|hold off"
)
CORRECTING = word_set(
    "actually instead mean meant oops whoops wait correction typo mistake wrong rather better reflection swap switch"
    " nah"
)
CORRECTING_PHRASES = (
    r"make (?:that|it)|second thoughts?|should (?:be|read|have|go)|ought to (?:be|read|go)|change|changed to|after all"
    r"|(?:was|were) going to|ignoring"
)
HESITATIONS = word_set("oops whoops wait actually no nope er um hmm correction")
"""These may take back an order with no other word."""
EARLIER = word_set("before earlier previous previously prior yesterday sent old file far letter email mail message")
"""These point to the orders of earlier letters."""
THE_ORDERS = word_set("that this these those it them above following below lot all everything orders order moves set")
"""These point to orders without naming them."""

HEDGES = word_set(
    """? ~ if unless whether or but except not no never dont wont cant didnt doesnt isnt shouldnt wouldnt maybe
    perhaps probably possibly might may could should would think thought guess expect suspect suppose wonder fear hope
    hoping hopefully wish consider considered considering suggest suggests suggested said says told asked promised
    wants wanted was were had did last previous previously earlier next later he she they his her their him them you
    your youll youd hell theyll cancel ignore scratch forget"""
)
"""Words that make an order beside them something less than an order."""
TENTATIVE = word_set(
    """option alternative alternatively plan idea suggestion proposal old original example scenario assuming thinking
    nearly almost tempted legal allowed against arent say predict prediction id itll backup fallback wrong"""
)
"""More such words, which count only in a line that introduces orders."""
_ABOUT_PEOPLE = word_set("he she they his her their him them you your")
_DENYING = word_set("not no never dont wont cant didnt doesnt isnt but")
_REPORTING = word_set("according apparently supposedly ideally theory hypothetically imagine reckons thinks expects")
_GUESSING = word_set("reckon bet hunch prediction")
SUPPOSING = (HEDGES - _ABOUT_PEOPLE - _DENYING) | TENTATIVE | CANCELLING | CORRECTING | _REPORTING | _GUESSING
"""After any of these, an order in the same sentence may be only supposed, reported or taken back."""
MISGIVINGS = word_set(
    """someday sometime tomorrow eventually soon once when until till after nah bad risky silly stupid daft unlikely
    out off anyone"""
)
"""More such words, which count only straight after an order."""
NOT_ORDERS = (
    r"\b(?:draft|hypothetical\w*|aloud|rules? (?:question|query)|ruling|forwarded|original message"
    r"|(?:just|only) testing|(?:some|my|the|as|for|is) press|(?<!no )press (?:for|follows|release)"
    r"|(?:not|arent) (?:\w+ ){0,2}orders|(?:dont|do not) (?:file|enter|submit|process)"
    r"|(?:havent|not|cant|yet to) (?:yet )?(?:pick|cho[os]|decid)\w*(?: yet| which| between|$)"
    r"|(?:still|am|im) undecided|torn between)\b"
)
"""This says outright that what follows isn't to be filed."""
CONDITIONS = (
    r"^(?:(?:but|and|ps|that|this|all|these|those|is|are) )*"
    r"(?:only|unless|provided|providing|assuming|as long as|subject to)\b"
)
DANGLING = word_set(
    """of with that about to not will is was were be either or against want order ordered play plays played try do did
    go went like say said says suggests suggested proposed proposes considering if printed wrote recommends
    recommended advises advised"""
)
"""Words on which a sentence doesn't end, so that it runs on into the next line."""

GREETINGS = word_set(
    "hi hello hey yo hiya howdy dear morning afternoon evening greetings bonjour salut hallo guten ciao hola beste"
)
SIGN_OFFS = word_set(
    """thanks thank thx ty ta cheers regards best yours sincerely bye ciao ttfn love wishes luck gl cordially
    lol tks kthx kthxbye tia tyvm tnx xx fingers merci danke grazie gracias
    salutations cordialement amities gruss grusse saludos saluti groeten groetjes"""
)
NEWS = word_set(
    """late ill sick unwell hospital away holiday help urgent lost missing missed delayed ignored rejected problem
    problems extend extension deadline resign resigning quitting paid"""
)
"""Beside a word such as "orders", these still tell the reader something."""
FINALITY = word_set("locked lock locking confirmed definitive definitely sealed")
"""These say that orders are meant."""
OPENINGS = word_set(
    "hedgehog lepanto maginot churchill blitzkrieg octopus juggernaut sealion anschluss gambit variation crimean"
)
"""The hobby's names for openings, under which a player may send one."""
PROCLAIMING = word_set(
    """command commands decree decrees decreed edict proclamation proclaims ordains directs directive dispatch despatch
    dispatches communique hereby behold headquarters hq admiralty majesty imperial forces troops republic empire
    marches"""
)
"""With these a player announces orders in character."""
RULERS = {
    "sultan": ("turkey",),
    "porte": ("turkey",),
    "tsar": ("russia",),
    "czar": ("russia",),
    "kremlin": ("russia",),
    "kaiser": ("germany", "austria"),
    "archduke": ("austria",),
    "king": ("england", "italy"),
    "queen": ("england",),
    "president": ("france",),
    "pope": ("italy",),
    "doge": ("italy",),
}
"""The powers for which each title may stand, on a board that has them."""
FOOTERS = r"^(?:sent (?:from|with|via|using)|get outlook)\b|\bintended recipient\b|^on .*\d.* wrote$"
DIVISIONS = word_set(
    """north south east west northern southern eastern western front army armies fleet fleets land sea centre center
    central middle home flank wing theatre theater sector defence defense balkans scandinavia iberia mediterranean med
    abroad overseas elsewhere"""
)
"""The words of a heading over one part of a set, such as "Northern front"."""
INTRODUCING = DIVISIONS | word_set(
    """good ok okay right well so sorry oops actually correction corrected change changed changes of plans mind update
    updated revised amended new final real actual provisional preliminary here they are is my our mine the a one more
    order orders move moves for this turn season year phase as follows follow following below please gm judge all
    there i we ive have made make submit submitting enter these go goes going thank you and also then now instead unit
    units am im late delay first second third thought thoughts on wait use file accept find attached just anyway what
    want set in to it its with game will be ill do time spring summer autumn fall winter build builds retreat retreats
    adjustments removals from me kindly put down two three four meanwhile herewith again official latest current edit
    ps amendment erratum decided hence therefore starting over opening usual same ever always simple re fancy quick oh
    ah finally at resending resend deliberation really doing such anyhow sadly far"""
)
"""The words of a plain introduction, such as "Here are my revised orders for this turn"."""
